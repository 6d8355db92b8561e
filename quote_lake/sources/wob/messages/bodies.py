"""Removal of signatures and disclaimers from a message body. Rows are identified by their index in the document."""

import re
from collections.abc import Sequence

from quote_lake.sources.wob.messages.greetings import is_closing, is_salutation
from quote_lake.sources.wob.patterns import compile_term_pattern
from quote_lake.sources.wob.rows import SENTENCE_END_PATTERN, TextRow, is_line_continuation

MAX_PARAGRAPH_CHARS = 600
MAX_ONE_LINE_DISCLAIMER_CHARS = 60
"""The limit for one-liners such as "Verstuurd vanaf mijn iPhone". A longer disclaimer may span paragraphs."""
MIN_PROSE_LOWERCASE_WORDS, MIN_PROSE_LOWERCASE_SHARE = 5, 0.6
"""The minimum count and share of lowercase words in prose."""
CONTACT_DETAILS_PATTERN = re.compile(
    r"\b\d{4} ?[A-Z]{2}\b|^(?:[TMEF]|Tel|Mob\w*|E-?mail)[.:]? [\d+(█]|\w@\w|^www\.|^[._]{20}"
)


def split_message_body(
    rows: Sequence[TextRow], row_indices: list[int], sender: str | None
) -> tuple[list[int], list[int]]:
    """Split `row_indices` into the rows that `sender` wrote and the rows of unattributed prose.

    Prose below the signature or below a redacted header is unattributed, because it may have another author.
    """
    body: list[int] = []
    unattributed: list[int] = []
    destination: list[int] | None = body
    is_in_disclaimer = False
    for paragraph in _group_paragraphs(rows, row_indices):
        first_row, text = rows[paragraph[0]], _join_paragraph_text(rows, paragraph)
        if is_closing(first_row):
            destination = None
        elif compile_term_pattern("mail.disclaimers").search(text) and (destination is None or not _is_personal(text)):
            destination, is_in_disclaimer = None, destination is None or len(text) > MAX_ONE_LINE_DISCLAIMER_CHARS
        elif is_salutation(first_row) and (destination is None or _is_after_redacted_header(rows, destination)):
            destination, is_in_disclaimer = unattributed, False
            destination += paragraph
        elif destination is not None:
            destination += paragraph
        elif compile_term_pattern("mail.postscripts").match(text) and not unattributed:
            body += paragraph
        elif not is_in_disclaimer and _is_prose(text):
            unattributed += paragraph
    return _strip_contact_details(rows, body, sender), unattributed


def _strip_contact_details(rows: Sequence[TextRow], row_indices: list[int], sender: str | None) -> list[int]:
    """Return `row_indices` without a trailing signature that has no closing above it.

    The trailing non-sentence paragraphs are a signature if one of them is an address or the name of `sender`.
    """
    paragraphs, is_signature = _group_paragraphs(rows, row_indices), False
    while paragraphs and not _is_sentence(text := _join_paragraph_text(rows, paragraphs[-1])):
        is_signature |= text == sender or bool(CONTACT_DETAILS_PATTERN.search(text))
        paragraphs.pop()
    return [index for paragraph in paragraphs for index in paragraph] if is_signature else row_indices


def _group_paragraphs(rows: Sequence[TextRow], row_indices: list[int]) -> list[list[int]]:
    paragraphs: list[list[int]] = []
    for index in row_indices:
        if paragraphs and _is_same_paragraph(rows[paragraphs[-1][-1]], rows[index]):
            paragraphs[-1].append(index)
        else:
            paragraphs.append([index])
    return paragraphs


def _is_same_paragraph(above: TextRow, row: TextRow) -> bool:
    is_standalone = is_closing(row) or compile_term_pattern("mail.disclaimers").match(row.text)
    return not is_standalone and not is_closing(above) and is_line_continuation(above, row)


def _join_paragraph_text(rows: Sequence[TextRow], paragraph: list[int]) -> str:
    return " ".join(rows[index].text for index in paragraph)[:MAX_PARAGRAPH_CHARS]


def _is_after_redacted_header(rows: Sequence[TextRow], preceding_indices: list[int]) -> bool:
    return (
        bool(preceding_indices)
        and rows[preceding_indices[-1]].is_gap
        and not all(rows[index].is_gap for index in preceding_indices)
    )


def _is_personal(text: str) -> bool:
    """Return True if `text` is personal, not boilerplate: "Deze mail is vertrouwelijk, ik deel hem alleen met jou"."""
    return bool(compile_term_pattern("mail.personal").search(text))


def _is_sentence(text: str) -> bool:
    if compile_term_pattern("mail.small_print").search(text) and not _is_personal(text):
        return False
    words = [word for word in text.split() if word.isalpha()]
    return bool(words and (SENTENCE_END_PATTERN.search(text) or sum(map(str.islower, words)) >= len(words) / 2))


def _is_prose(text: str) -> bool:
    """Return True if `text` is prose. Stricter than `_is_sentence`, because `text` lies among signature lines."""
    words = text.split()
    lowercase_count = sum(word.strip(",.?!").isalpha() and word.islower() for word in words)
    return lowercase_count >= max(
        MIN_PROSE_LOWERCASE_WORDS, MIN_PROSE_LOWERCASE_SHARE * len(words)
    ) and not compile_term_pattern("mail.small_print").search(text)
