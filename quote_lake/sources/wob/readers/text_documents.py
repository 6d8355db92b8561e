"""Reader for files without pages: e-mail, Word documents, saved web pages and plain text."""

import re
from collections.abc import Iterable, Iterator

from quote_lake.core.errors import NoContentError
from quote_lake.formats.email import EMAIL_PARSERS, ParsedEmail, parse_email
from quote_lake.formats.email_html import StyledLine, extract_visible_lines, split_plain_lines
from quote_lake.formats.file import File
from quote_lake.formats.word import read_docx_paragraphs
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.pages import REDACTION_MARKER
from quote_lake.sources.base import Reader
from quote_lake.sources.wob.documents import DocumentRows, build_wob_documents
from quote_lake.sources.wob.patterns import get_dossier_keys, get_dossier_terms
from quote_lake.sources.wob.rows import TextRow
from quote_lake.sources.wob.segmentation import front_matter

HIDDEN_TEXT_MESSAGE = "failed redactions or other hidden text; that text was left out"
QUOTE_PREFIX_PATTERN = re.compile(r"^(?:> ?)+")
WRAPPED_LINE_LENGTH_RANGE = range(55, 101)
"""Mail clients wrap plain text at 72 to 78 characters, so a line outside this range ends in a hard line break."""
MIN_CONCATENATED_FIELDS = 3


def read_text_document(file: File) -> ParseResult:
    if file.suffix in EMAIL_PARSERS:
        return _read_email(parse_email(file.suffix, file.data))
    if not (rows := list(_build_rows(_read_lines(file)))):
        raise NoContentError(f"the {file.suffix} file contains no text")
    has_hidden_text = file.suffix != ".txt" and any(REDACTION_MARKER in row.text for row in rows)
    return ParseResult(
        build_wob_documents([DocumentRows(rows, front_matter.detect_front_matter_kind(rows))]),
        message=HIDDEN_TEXT_MESSAGE if has_hidden_text else None,
    )


def _read_lines(file: File) -> list[StyledLine]:
    if file.suffix == ".docx":
        return split_plain_lines("\n\n".join(read_docx_paragraphs(file.data)))
    return split_plain_lines(file.text) if file.suffix == ".txt" else extract_visible_lines(file.text)


def _read_email(message: ParsedEmail) -> ParseResult:
    # Bcc is omitted, because no recipient saw it.
    copy_field = {"Cc": message.cc} if message.cc else {}
    fields = {"From": message.sender, "Sent": message.sent, "To": message.to, **copy_field, "Subject": message.subject}
    header = [TextRow(" ".join(f"{label}: {value}".split())) for label, value in fields.items()]
    notices = [HIDDEN_TEXT_MESSAGE] if any(REDACTION_MARKER in line.text for line in message.body) else []
    if unread_count := sum(not content for _, content in message.attachments):
        notices.append(f"{unread_count} attachment(s) are links, embedded objects or empty, and were not read")
    document_rows = DocumentRows([*header, *_build_rows(message.body)], kind="email")
    return ParseResult(build_wob_documents([document_rows]), message="; ".join(notices) or None)


def _build_rows(lines: Iterable[StyledLine]) -> Iterator[TextRow]:
    has_space_above = True
    for line in lines:
        for text in map(str.strip, _split_concatenated_fields(line.text)):
            unquoted = QUOTE_PREFIX_PATTERN.sub("", text)
            if words := " ".join(unquoted.split()):
                depth = text.removesuffix(unquoted).count(">")
                is_full_width = len(text) in WRAPPED_LINE_LENGTH_RANGE
                yield TextRow(
                    words,
                    has_space_above=has_space_above,
                    is_full_width=is_full_width,
                    quote_depth=depth,
                    styles=line.styles,
                )
            has_space_above = not words


def _split_concatenated_fields(line: str) -> list[str]:
    """Split `line` into header fields. Yahoo writes a header on one line, with no space before the next label."""
    if line.count(": ") < MIN_CONCATENATED_FIELDS:
        return [line]
    labels = (
        re.escape(term.capitalize())
        for name in get_dossier_keys("headers")
        for term in get_dossier_terms(f"headers.{name}")
    )
    pieces = re.split(f"(?=(?:{'|'.join(labels)}): )", line)
    return pieces if len(pieces) > MIN_CONCATENATED_FIELDS else [line]


READER = Reader((*EMAIL_PARSERS, ".docx", ".txt", ".htm", ".html"), read_text_document)
