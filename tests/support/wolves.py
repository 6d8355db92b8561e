"""English articles on a topic without labels, and an annotator that knows their stances."""

import random

from tests.support.llm_server import build_completion
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote

CUES = {"for": "must shoot the wolves", "against": "will protect our wolves", "neutral": "are counting wolves"}
CUES["unrelated"] = "cheer for the Wolves team"
NOUNS = "heath forest field farm hill river marsh meadow dune fjord summer winter spring autumn morning evening"
TOPIC_TOML = """
[topics.wolves]
search = "wolves"
language = "en"
[topics.wolves.targets.culling]
for_means = "wants wolves shot"
against_means = "wants wolves protected"
"""


def generate_quote_texts(count):
    rng, cues = random.Random(0), list(CUES.values())
    return [f"We {cues[index % 4]} by the {' '.join(rng.sample(NOUNS.split(), 6))}" for index in range(count)]


def build_articles(count):
    quotes = [make_quote(str(index), "Ann Roe", text) for index, text in enumerate(generate_quote_texts(count))]
    return assign_inbox_paths(
        *(
            make_document(
                "2024-05-01", *quotes[start : start + 2], prose="Senator Roe, a Democrat, said:", language="en"
            )
            for start in range(0, count, 2)
        )
    )


def find_label(text):
    return next(label for label, cue in CUES.items() if cue in text)


def answer_by_cue(request):
    label = find_label(request.fields["quote"])
    return build_completion(label, CUES[label]) if label in request.labels else build_completion(request.labels[0])


def format_settings(server, encoder, llm_settings=""):
    endpoint = f"base_url = '{server.base_url}'\nmodel = 'stand-in'\n" if server else ""
    return f"[run]\nworkers = 1\n[models]\nencoder = '{encoder}'\n[llm]\n{endpoint}{llm_settings}\n{TOPIC_TOML}"
