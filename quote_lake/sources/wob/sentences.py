"""Sentence splitting for dossier paragraphs."""

import re
from collections.abc import Iterator

from quote_lake.schemas.pages import REDACTION_MARKER
from quote_lake.sources.wob.patterns import get_dossier_terms
from quote_lake.sources.wob.rows import BULLET_PATTERN

TOKEN_PATTERN = re.compile(r"\S+")
CLOSING_PUNCTUATION = "\"'’”»)]"
OPENING_PUNCTUATION = "\"'‘“„«(["
LIST_NUMBER_PATTERN = re.compile(r"\d\d?\.")
DOTTED_ABBREVIATION_PATTERN = re.compile(r"(?:[^\W\d]\.)+")


def iter_sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the spans of the sentences in `text[start:end]` that contain a word, excluding a leading list bullet."""
    if bullet := BULLET_PATTERN.match(text, start, end):
        start = bullet.end()
    tokens = list(TOKEN_PATTERN.finditer(text, start, end))
    first_index = 0
    for index, token in enumerate(tokens):
        if index + 1 == len(tokens) or _is_sentence_end(token[0], tokens[index + 1][0], index - first_index):
            span = tokens[first_index].start(), token.end()
            if re.search(r"[^\W\d_]{2}", text[slice(*span)]):
                yield span
            first_index = index + 1


def _is_sentence_end(token: str, next_token: str, preceding_word_count: int) -> bool:
    token, next_char = token.rstrip(CLOSING_PUNCTUATION), next_token.lstrip(OPENING_PUNCTUATION)[:1]
    if token == REDACTION_MARKER:
        # A redaction often covers the full stop too.
        return next_char.isupper() and next_token.lower() in get_dossier_terms("sentence_openers")
    may_start_sentence = next_char.isupper() or next_char.isdigit() or next_char in (REDACTION_MARKER, "@")
    if not (token.endswith((".", "!", "?", "…")) and may_start_sentence):
        return False
    if not token.endswith("."):
        return True
    word = token.lstrip(OPENING_PUNCTUATION)
    is_numbering = LIST_NUMBER_PATTERN.fullmatch(word) and not preceding_word_count
    return not (
        is_numbering
        or DOTTED_ABBREVIATION_PATTERN.fullmatch(word)
        or word[:-1].lower() in get_dossier_terms("abbreviations")
    )
