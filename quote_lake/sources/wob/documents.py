"""Assembly of rows into a document with its text, its messages and one quote per sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from quote_lake.core.hashing import compute_content_id
from quote_lake.languages.loader import detect_language
from quote_lake.schemas.documents import Document, Quote, QuoteLabel
from quote_lake.schemas.pages import Page
from quote_lake.schemas.sources import MessageRow
from quote_lake.sources.wob.messages import chains, fields
from quote_lake.sources.wob.messages.chains import ThreadPart
from quote_lake.sources.wob.messages.greetings import is_closing
from quote_lake.sources.wob.messages.headers import EMPTY_HEADER, MessageHeader, parse_header_field
from quote_lake.sources.wob.messages.inline_replies import MessageCopyIndex, mark_inline_replies
from quote_lake.sources.wob.opinion_rules import NO_OPINION_LABEL, match_opinion_rules, select_opinion_label
from quote_lake.sources.wob.patterns import normalize_letters
from quote_lake.sources.wob.rows import TextRow
from quote_lake.sources.wob.running_text import ReflowedText
from quote_lake.sources.wob.segmentation.front_matter import FRONT_MATTER_KINDS
from quote_lake.sources.wob.sentences import iter_sentence_spans

OPENING_ROW_COUNT = 30
MAX_ROWS_ABOVE_OWN_HEADER = 3
"""An e-mail header with more rows above it belongs to a quoted message."""
TITLE_CANDIDATE_ROWS, MAX_NON_TITLE_LETTERS, MAX_TITLE_CHARS = 4, 7, 200
MIN_LANGUAGE_DETECTION_CHARS = 40
MAX_SUBJECT_CHARS = 200
REPEAT_KEY_PREFIX_LETTERS = 48
"""Long enough to distinguish the messages of one day, and short enough to pass OCR twice without an error."""


@dataclass(frozen=True)
class DocumentRows:
    rows: Sequence[TextRow]
    kind: str | None = None
    margin_rows: Sequence[TextRow] = ()
    """Stamps, running heads and similar rows. They are appended after the text, so that no sentence includes one."""
    pages: Sequence[Page] = ()


def build_wob_documents(inputs: Sequence[DocumentRows]) -> Iterator[Document]:
    """Build one document per item of `inputs`.

    Pass all documents of a file together: inline replies are detected by comparing the copies of a message.
    """
    threads = [
        [] if document.kind in FRONT_MATTER_KINDS else chains.split_thread(document.rows, document.kind == "email")
        for document in inputs
    ]
    copies = MessageCopyIndex()
    for document_rows, parts in zip(inputs, threads, strict=True):
        for part in parts:
            copies.add(part.header or EMPTY_HEADER, part.get_body_text(document_rows.rows))
    for document_rows, parts in zip(inputs, threads, strict=True):
        yield _build_document(document_rows, list(mark_inline_replies(document_rows.rows, parts, copies)))


def _build_document(document_rows: DocumentRows, parts: Sequence[ThreadPart]) -> Document:
    rows, margin_rows = document_rows.rows, document_rows.margin_rows
    prose_runs = [run for part in parts for run in (part.body_indices, part.unattributed_indices)]
    reflowed = ReflowedText.from_rows([*rows, *margin_rows], prose_runs or [range(len(rows))])
    first_message = next((part for part in parts if part.header and part.row_indices[0] < OPENING_ROW_COUNT), None)
    kind = document_rows.kind or (
        "email" if first_message and first_message.header and first_message.header.is_email else "document"
    )
    messages = [part for part in parts if part.header and (kind == "email" or part.header.is_email)]
    own_header, opening_rows = _get_own_header(first_message), rows[:OPENING_ROW_COUNT]
    return Document(
        reflowed.text,
        kind,
        title=(own_header.subject or _find_title(opening_rows))[:MAX_TITLE_CHARS] or None,
        published_on=fields.parse_sent_date(
            own_header.sent
            if own_header.sent or kind == "email"
            else _find_letterhead_field([*opening_rows, *margin_rows], "date")
        ),
        language=_detect_document_language(reflowed, parts),
        country="NL",
        quotes=list(_extract_quotes(reflowed, parts, messages)),
        facts=[
            *(_build_message_record(reflowed, position, part, own_header) for position, part in enumerate(messages, 1)),
            *reflowed.iter_word_positions(document_rows.pages),
        ],
    )


def _get_own_header(first_message: ThreadPart | None) -> MessageHeader:
    """Return the header of `first_message`, or `EMPTY_HEADER` if that message is only quoted by the document."""
    if not (first_message and first_message.header):
        return EMPTY_HEADER
    is_quoted = first_message.header.is_quoted or (
        first_message.header.is_email and first_message.row_indices[0] > MAX_ROWS_ABOVE_OWN_HEADER
    )
    return EMPTY_HEADER if is_quoted else first_message.header


def _build_message_record(
    reflowed: ReflowedText, position: int, part: ThreadPart, own_header: MessageHeader
) -> MessageRow:
    header = part.header or EMPTY_HEADER
    return MessageRow(
        position,
        char_start=reflowed.row_offsets[part.row_indices[0]],
        char_end=reflowed.get_row_end(part.row_indices[-1]),
        page=reflowed.rows[part.row_indices[0]].page,
        sent_on=header.sent_on,
        subject=header.subject[:MAX_SUBJECT_CHARS] or None,
        sender=header.sender_name,
        organisation=header.organisation,
        repeat_key=_compute_repeat_key(header, normalize_letters(part.get_body_text(reflowed.rows))),
        is_own=header is own_header,
    )


def _compute_repeat_key(header: MessageHeader, body_letters: str) -> str | None:
    """Hash the date, sender and prefix of `body_letters`, or all of `body_letters` if the date is unknown."""
    if len(body_letters) >= REPEAT_KEY_PREFIX_LETTERS:
        return compute_content_id(
            header.sent_on, header.sender_name, body_letters[: REPEAT_KEY_PREFIX_LETTERS if header.sent_on else None]
        )
    # Two people may both reply "Akkoord" on the same day, but rarely in the same minute.
    minute = fields.parse_sent_minute(header.sent)
    return (
        compute_content_id(header.sent_on, minute, header.sender_name, body_letters)
        if header.sent_on and minute
        else None
    )


def _extract_quotes(
    reflowed: ReflowedText, parts: Sequence[ThreadPart], messages: Sequence[ThreadPart]
) -> Iterator[Quote]:
    header_by_first_row = {
        part.row_indices[0]: part.header for part in messages if part.header and not part.has_inline_replies
    }
    header_by_span = {
        span: header
        for part in parts
        for row_indices, header in (
            (part.body_indices, header_by_first_row.get(part.row_indices[0], EMPTY_HEADER)),
            (part.unattributed_indices, EMPTY_HEADER),
        )
        for span in reflowed.iter_paragraph_spans(row_indices)
    }
    for passage_number, (span, header) in enumerate(sorted(header_by_span.items()), 1):
        for start, end in iter_sentence_spans(reflowed.text, *span):
            if is_closing(TextRow(text := reflowed.text[start:end])):
                continue
            label = select_opinion_label(match_opinion_rules(text))
            yield Quote(
                text,
                start,
                end,
                page=reflowed.get_page_number(start),
                said_on=header.sent_on,
                speaker_name=header.sender_name,
                speaker_scope="wob" if header.sender_name else None,
                employer=header.organisation,
                attribution="header" if header.sender_name else None,
                passage=passage_number,
                facts=[QuoteLabel("opinion", label, "rule")] if label != NO_OPINION_LABEL else (),
            )


def _find_letterhead_field(rows: Sequence[TextRow], name: str) -> str:
    """Return the value of the letterhead field `name`, from the row of its label or the next row; "" if absent."""
    for row, next_row in pairwise(rows):
        if (field := parse_header_field(row.text)) and field[0] == name:
            return field[1] or next_row.text
    return ""


def _find_title(rows: Sequence[TextRow]) -> str:
    """Return the subject field, or else the first row that is a phrase."""
    lines = [
        row.text
        for row in rows
        if len(normalize_letters(row.text)) > MAX_NON_TITLE_LETTERS and not parse_header_field(row.text)
    ]
    phrases = [line for line in lines[:TITLE_CANDIDATE_ROWS] if line.count(" ") > 1]
    return _find_letterhead_field(rows, "subject") or next(iter(phrases or lines), "")


def _detect_document_language(reflowed: ReflowedText, parts: Sequence[ThreadPart]) -> str:
    """Return "en" if the text starts in English and has no Dutch paragraph, else "nl".

    A single Dutch remark above an English thread must still be scored.
    """
    spans = (span for part in parts for span in reflowed.iter_paragraph_spans(part.body_indices))
    detected = (
        detect_language(reflowed.text[start:end]) for start, end in spans if end - start > MIN_LANGUAGE_DETECTION_CHARS
    )
    return "en" if next(detected, "nl") == "en" and "nl" not in detected else "nl"
