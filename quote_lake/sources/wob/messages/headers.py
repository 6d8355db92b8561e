"""Parsing of e-mail headers in visible text: printed, quoted in a reply, or garbled by OCR."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from quote_lake.schemas.pages import REDACTION_MARKER
from quote_lake.sources.wob.messages import fields
from quote_lake.sources.wob.patterns import (
    compile_each_term,
    compile_term_pattern,
    get_dossier_keys,
    get_dossier_terms,
    normalize_words,
)
from quote_lake.sources.wob.rows import TextRow

LABEL_PATTERN = re.compile(r"[\W_]{0,3}([^\W\d][\w ()/-]{0,22}?)\*? ?[:;]\*? ?")
FILE_EXTENSION_PATTERN = re.compile(r"[. ](?:docx?|pdf|xlsx?|pptx?|msg|png|jpg)\b", re.IGNORECASE)
MAX_HEADER_ROWS = 40
MAX_ATTRIBUTION_ROWS = 8
MAX_ROWS_BETWEEN_FIELDS = 6
"""The limit on unlabelled rows between two fields: further recipients, or OCR noise from a redaction."""
MAX_ROW_CHARS = 400
MAX_LABEL_WORDS, MAX_LABEL_CHARS = 3, 30
MIN_FUZZY_LABEL_CHARS, MIN_FUZZY_LABEL_SIMILARITY = 7, 0.77
"""A label of at least this length is also matched by edit distance, to tolerate OCR errors."""
MAX_DATE_ONLY_WORDS = 4
"""Weekday, day, month and year. A longer value includes a time of day."""
MAX_NON_PROSE_LOWERCASE_WORDS = 3
MAX_TRAILING_NOISE_CHARS = 3
"""The characters allowed after an attribution line: its colon and OCR noise."""


@dataclass(frozen=True)
class MessageHeader:
    row_count: int
    """The number of rows that the header occupies."""
    sender: str = ""
    sent: str = ""
    subject: str = ""
    is_email: bool = False
    is_quoted: bool = False
    """Whether the format occurs only in replies and forwards, so that the header cannot start a document."""

    @cached_property
    def sender_name(self) -> str | None:
        return fields.parse_sender_name(self.sender)

    @cached_property
    def organisation(self) -> str | None:
        return fields.parse_sender_domain(self.sender)

    @cached_property
    def sent_on(self) -> date | None:
        return fields.parse_sent_date(self.sent)


EMPTY_HEADER = MessageHeader(0)


def parse_message_header(rows: Sequence[TextRow], start_index: int) -> MessageHeader | None:
    """Return the header that starts at `rows[start_index]`, or None."""
    if compile_term_pattern("mail.separators", r"(?:\w{1,5} )?{}(?: \w{1,5})?").fullmatch(
        normalize_words(rows[start_index].text[:MAX_ROW_CHARS])
    ):
        header = _parse_field_block(rows, start_index + 1) or EMPTY_HEADER
        return MessageHeader(
            header.row_count + 1, header.sender, header.sent, header.subject, is_email=True, is_quoted=True
        )
    return _parse_field_block(rows, start_index) or _parse_attribution_line(rows, start_index)


@lru_cache(4 * MAX_HEADER_ROWS)
def parse_header_field(text: str) -> tuple[str, str] | None:
    """Return the field name and value in `text`, or None.

    The colon is optional, because some OCR layers have no punctuation.
    """
    if (label := LABEL_PATTERN.match(text)) and (name := _match_field_name(normalize_words(label[1]))):
        return name, text[label.end() :]
    words = text.split(" ", MAX_LABEL_WORDS)
    for word_count in range(MAX_LABEL_WORDS, 0, -1):
        if text[0].isupper() and (
            name := _match_field_name(normalize_words(" ".join(words[:word_count])[:MAX_LABEL_CHARS]))
        ):
            value = " ".join(words[word_count:])
            return (name, value) if name == "subject" or not _is_prose(value) else None
    return None


@cache
def _load_field_labels() -> dict[str, str]:
    return {
        normalize_words(label): name
        for name in get_dossier_keys("headers")
        for label in get_dossier_terms(f"headers.{name}")
    }


def _match_field_name(label: str) -> str | None:
    labels = _load_field_labels()
    if label in labels or len(label) < MIN_FUZZY_LABEL_CHARS:
        return labels.get(label)
    scorer = Levenshtein.normalized_similarity
    best_match = process.extractOne(label, list(labels), scorer=scorer, score_cutoff=MIN_FUZZY_LABEL_SIMILARITY)
    return labels[best_match[0]] if best_match else None


def _parse_field_block(rows: Sequence[TextRow], start_index: int) -> MessageHeader | None:
    """Parse consecutive fields, such as Van, Verzonden, Aan and Onderwerp, from `rows[start_index]` on."""
    values: dict[str, str] = {}
    end_index, last_field, has_colons = start_index, "", False
    for index in range(start_index, min(start_index + MAX_HEADER_ROWS, len(rows))):
        row = rows[index]
        name, value = parse_header_field(row.text) or ("", "")
        has_colon = bool(name and LABEL_PATTERN.match(row.text))
        # The body starts below the subject, and its first word may be a label such as "Aan" or "Van".
        is_ambiguous = row.has_space_above or (not has_colon and (has_colons or "sender" in values))
        is_body = "subject" in values and name != "other" and is_ambiguous
        if name and (is_body or (name in ("sender", "subject") and name in values)):
            break
        if name:
            last_field, end_index, has_colons = name, index + 1, has_colons or has_colon
            values.setdefault(name, value)
        elif values and index == end_index and _is_field_continuation(last_field, rows[index - 1], row):
            values[last_field], end_index = f"{values[last_field]} {row.text}", index + 1
        elif (
            not values
            or index - end_index >= MAX_ROWS_BETWEEN_FIELDS
            or (last_field == "subject" and not row.is_gap)
            or _is_prose(row.text)
        ):
            break
    return _build_header(end_index - start_index, values) if _has_enough_fields(values, has_colons) else None


def _build_header(row_count: int, values: dict[str, str]) -> MessageHeader:
    sender, sent, subject = (values.get(name, "")[:MAX_ROW_CHARS] for name in ("sender", "date", "subject"))
    # A memo also has a sender, date and subject, but no time of day and no e-mail address.
    is_email = (
        any("@" in value for value in values.values()) or len(normalize_words(sent).split()) > MAX_DATE_ONLY_WORDS
    )
    return MessageHeader(row_count, sender, sent, subject, is_email)


def _has_enough_fields(values: dict[str, str], has_colons: bool) -> bool:
    """Return True if `values` are enough to form a header.

    Fewer fields suffice where the others may be redacted; otherwise the text below would be attributed to the previous
    sender.
    """
    field_count, sender = len(values.keys() - {"other"}), values.get("sender", "")
    if has_colons and ("@" in sender or REDACTION_MARKER in sender):
        return True
    has_strong_signal = has_colons and ("sender" in values or fields.parse_sent_minute(values.get("date", "")))
    return field_count >= (2 if has_strong_signal else 3)


def _is_field_continuation(name: str, above: TextRow, row: TextRow) -> bool:
    """Return True if `row` continues the value of the field `name` in the row `above`."""
    if row.has_space_above:
        return False
    if name == "subject":
        return bool(row.page and above.is_full_width and row.text[0].islower())
    return bool(FILE_EXTENSION_PATTERN.search(row.text)) if name == "other" else "@" in row.text or ";" in row.text


def _is_prose(text: str) -> bool:
    words = text[:MAX_ROW_CHARS].split()
    return sum(word.isalpha() and word.islower() for word in words) > max(MAX_NON_PROSE_LOWERCASE_WORDS, len(words) / 2)


def _parse_attribution_line(rows: Sequence[TextRow], start_index: int) -> MessageHeader | None:
    """Parse an attribution line such as "Op 7 mei 2019 om 15:50 heeft Anna het volgende geschreven:"."""
    lines = [row.text[:MAX_ROW_CHARS] for row in rows[start_index : start_index + MAX_ATTRIBUTION_ROWS]]
    line_ends = list(accumulate(len(line) + 1 for line in lines))
    for path, text in (("mail.introductions", " ".join(lines)), ("mail.short_introductions", lines[0])):
        for match in filter(None, (pattern.match(text) for pattern in compile_each_term(path))):
            last_line_index = bisect(line_ends, match.end())
            trailing_text = text[match.end() : line_ends[last_line_index] - 1]
            if len(trailing_text) <= MAX_TRAILING_NOISE_CHARS and (
                ":" in trailing_text or re.search(r"\d[:.]\d\d\b", match["date"])
            ):
                return MessageHeader(last_line_index + 1, match["sender"], match["date"], is_email=True, is_quoted=True)
    is_attribution_end = compile_term_pattern("mail.introduction_ends", "{} ?:$").search(
        rows[start_index].text[-MAX_ROW_CHARS:]
    )
    return MessageHeader(1, is_email=True, is_quoted=True) if is_attribution_end else None
