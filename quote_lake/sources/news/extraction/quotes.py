"""The extraction pipeline from an article's text to quotes and indirect statements with speaker attributes."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from quote_lake.schemas.documents import Quote
from quote_lake.sources.news.extraction.attribution import analyse_sentences
from quote_lake.sources.news.extraction.entities import NewsEntity
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.ranker import (
    FeatureWeights,
    SpeakerRanking,
    load_default_weights,
    rank_speakers,
)
from quote_lake.sources.news.extraction.reported_speech import find_statements
from quote_lake.sources.news.extraction.sentences import NewsSentence, parse_sentences
from quote_lake.sources.news.extraction.spans import parse_paragraphs
from quote_lake.sources.news.extraction.speaker_options import SpeakerOption, build_speaker_options
from quote_lake.sources.news.extraction.speech import NewsUtterance, find_utterances

PROBABILITY_DECIMALS = 3

# An acute accent used as an apostrophe, and Windows-1252 punctuation that was decoded as Latin-1.
_CHARACTER_REPLACEMENTS = dict(zip("´\x91\x92\x93\x94\x96\x97", "’‘’“”–—", strict=True))
_REPLACED_CHARACTER_PATTERN = re.compile(f"[{''.join(_CHARACTER_REPLACEMENTS)}]")


@dataclass(frozen=True, slots=True)
class ParsedArticle:
    """An article before its speakers are ranked. It does not depend on the ranker's weights."""

    text: str
    sentences: Sequence[NewsSentence]
    utterances: Sequence[NewsUtterance]
    """The quotes in text order, followed by the indirect statements in text order."""
    option_lists: Sequence[Sequence[SpeakerOption]]
    quote_count: int


@dataclass(frozen=True, slots=True)
class ArticleSpeech:
    quotes: list[Quote]
    statements: list[Quote]
    """Indirect speech. `text` is the reporter's wording."""


def find_speech(text: str, lexicon: NewsLexicon) -> ArticleSpeech:
    """Return the direct and indirect speech in `text`, attributed with the shipped weights."""
    return attribute_speech(parse_article(text, lexicon), load_default_weights())


def parse_article(text: str, lexicon: NewsLexicon) -> ParsedArticle:
    normalized_text = _REPLACED_CHARACTER_PATTERN.sub(lambda match: _CHARACTER_REPLACEMENTS[match[0]], text)
    paragraphs = parse_paragraphs(normalized_text, lexicon)
    sentences = list(parse_sentences(normalized_text, paragraphs, lexicon))
    analyses = analyse_sentences(sentences, lexicon)
    quotes = find_utterances(normalized_text, analyses, lexicon)
    utterances = [*quotes, *find_statements(analyses, quotes, lexicon)]
    option_lists = build_speaker_options(normalized_text, analyses, utterances, lexicon)
    return ParsedArticle(text, sentences, utterances, option_lists, len(quotes))


def attribute_speech(article: ParsedArticle, weights: FeatureWeights) -> ArticleSpeech:
    rankings = rank_speakers(article.option_lists, weights)
    genders = _collect_pronoun_genders(article.utterances, rankings)
    records, passage = [], 0
    for index, (utterance, ranking) in enumerate(zip(article.utterances, rankings, strict=True)):
        passage += not (
            index and _is_same_passage(article.utterances[index - 1 : index + 1], rankings[index - 1 : index + 1])
        )
        records.append(_build_quote(article.text, utterance, ranking, genders, passage))
    return ArticleSpeech(records[: article.quote_count], records[article.quote_count :])


def _collect_pronoun_genders(
    utterances: Sequence[NewsUtterance], rankings: Sequence[SpeakerRanking]
) -> dict[NewsEntity, str]:
    """Return the gender of each speaker who is attributed through `he` or `she`, unless any mention contradicts it."""
    genders: defaultdict[NewsEntity, set[str]] = defaultdict(set)
    for utterance, ranking in zip(utterances, rankings, strict=True):
        subject = utterance.cue and utterance.cue.subject
        if subject and subject.is_pronoun and subject.gender and (speaker := ranking.speaker):
            genders[speaker].add(subject.gender)
    return {speaker: min(values) for speaker, values in genders.items() if len(values | speaker.genders) == 1}


def _is_same_passage(utterances: Sequence[NewsUtterance], rankings: Sequence[SpeakerRanking]) -> bool:
    """Return True if the two consecutive `utterances` are parts of one statement."""
    (first, second), (first_speaker, second_speaker) = utterances, (ranking.speaker for ranking in rankings)
    if first.run_index != second.run_index:
        return False
    return first_speaker is second_speaker if first_speaker and second_speaker else first.span.is_open


def _build_quote(
    text: str, utterance: NewsUtterance, ranking: SpeakerRanking, genders: Mapping[NewsEntity, str], passage: int
) -> Quote:
    span, cue, attribution = utterance.span, utterance.cue, utterance.explicit_attribution
    quote = Quote(
        text[span.start : span.end],
        span.start,
        span.end,
        medium=cue.medium if cue else None,
        speech_verb=cue.verb if cue else None,
        passage=passage,
    )
    if not (speaker := ranking.speaker):
        names = (" ".join(entity.name) for entity in ranking.probabilities if entity.name)
        return replace(quote, speaker_candidates=tuple(names))
    own_title = attribution.title if attribution and attribution.speaker is speaker else None
    titles = [own_title, *speaker.titles] if own_title else speaker.titles
    title = next((candidate for candidate in titles if candidate.role), None)
    # If the speaker has several titles, do not combine the role of one with the employer of another.
    employers = [
        candidate.employer for candidate in titles if not title or not candidate.role or candidate.head == title.head
    ]
    return replace(
        quote,
        speaker_name=" ".join(speaker.name) or None,
        speaker_probability=round(ranking.probabilities[speaker], PROBABILITY_DECIMALS) if speaker.name else None,
        gender=genders.get(speaker),
        party=speaker.party,
        role=title.role if title else None,
        employer=next(filter(None, employers), speaker.party),
        attribution=ranking.method if speaker.name else None,
    )
