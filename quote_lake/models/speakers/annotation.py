"""The annotator's choice among the ranker's candidates, for the quotes on which the ranker abstains."""

from collections.abc import Mapping
from dataclasses import replace
from string import ascii_uppercase

from quote_lake.core.hashing import compute_content_id
from quote_lake.models.annotator.client import Annotator
from quote_lake.models.annotator.prompts import Question, Request
from quote_lake.schemas.models import SpeakerRow
from quote_lake.warehouse.database import Warehouse

SPEAKER_TASK = "speaker"
UNKNOWN_LABEL = "unknown"
BUDGET_DIVISOR = 4
"""New questions about speakers take at most one in this many of a run's remaining requests."""
PRECEDING_CHARS, FOLLOWING_CHARS = 1500, 400
INSTRUCTIONS = f"""\
The quote is from a news article. The fields "before" and "after" hold the text around it. Who said or wrote the \
quoted words? Answer "{UNKNOWN_LABEL}" unless the text shows that it is one of the listed names."""

ABSTENTIONS_SQL = f"""
select
    q.quote_id, reading_id, document_id, q.char_start,
    if(r.method is null, q.speaker_candidates, r.speaker_candidates) as candidates,
    d.text[q.char_start + 1:q.char_end],
    d.text[greatest(q.char_start - {PRECEDING_CHARS}, 0) + 1:q.char_start],
    d.text[q.char_end + 1:q.char_end + {FOLLOWING_CHARS}]
from stage.quotes q
join read.documents d using (reading_id, document_id)
left join (from model.speakers where method = 'ranker') r using (reading_id, document_id, char_start)
anti join stage.speaker_corrections c on c.quote_id = q.quote_id
where len(candidates) > 0
order by q.said_on desc, q.quote_id
"""


def annotate_abstentions(warehouse: Warehouse, annotator: Annotator) -> list[SpeakerRow]:
    """Return a row for each abstention on which the annotator names a candidate, in this run or an earlier one."""
    settings = annotator.settings
    if not settings.model or (settings.tasks is not None and SPEAKER_TASK not in settings.tasks):
        return []
    histories, new_request_limit = annotator.store.get_histories(), annotator.remaining_budget // BUDGET_DIVISOR
    requests, candidate_rows = [], []
    for quote_id, reading_id, document_id, char_start, candidates, text, before, after in warehouse.fetch_rows(
        ABSTENTIONS_SQL
    ):
        # The names are sorted so that the ranker's order does not bias the answer.
        names = dict(zip(ascii_uppercase, sorted(candidates[: len(ascii_uppercase)]), strict=False))
        request = Request(_build_question(names), quote_id, text, names | {"before": before, "after": after})
        is_answered = request.key in histories and histories[request.key].is_final
        if is_answered or new_request_limit > 0:
            new_request_limit -= not is_answered
            requests.append(request)
            row = SpeakerRow(reading_id, document_id, char_start, "annotator", settings.model, attribution="llm")
            candidate_rows.append({label: replace(row, speaker_name=name) for label, name in names.items()})
    responses = annotator.ask_questions(requests)
    return [
        rows[response.label]
        for rows, response in zip(candidate_rows, responses, strict=True)
        if response and response.label in rows
    ]


def _build_question(names: Mapping[str, str]) -> Question:
    """Return the question for the candidates `names`, by label.

    The names are article text, so they stay out of the system prompt, which is stored. Their hash is the target, so
    that an answer is not reused for other candidates.
    """
    labels = {label: f'the name in the field "{label}"' for label in names}
    labels[UNKNOWN_LABEL] = "someone else, or the text does not show who"
    return Question(SPEAKER_TASK, compute_content_id(*names.values()), INSTRUCTIONS, labels)
