"""Reader for minutes in a PDF with horizontal text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import format_hidden_text_notice
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.pages import Line, Page
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.dialogue import can_start_turn
from quote_lake.sources.minutes.extraction.patterns import MINUTES_PATTERNS
from quote_lake.sources.minutes.extraction.transcript import parse_transcript
from quote_lake.sources.minutes.extraction.turns import TranscriptBlock

PAGE_NUMBER_PATTERN = re.compile(r"[\W_ー]*\d{1,4}(?:\s?/\s?\d{1,4})?[\W_ー]*")
LATIN_TEXT_PATTERN = re.compile("[\x00-\u024f\u2013\u2018-\u201e]+")
"""Latin script and its punctuation, in which a line break is replaced by a space."""
RIGHT_MARGIN_TOLERANCE = 0.05
"""A fraction of the page width. A line that ends within this distance of the margin is wrapped."""
type RunningHeaderKey = tuple[str, int]
"""A line's text without digits and spaces, and its vertical position as a percentage of the page height."""


def read_minutes_pdf(file: File) -> ParseResult:
    """Parse the pages of `file`, without running headers and page numbers, as a transcript."""
    if not any(page.lines for page in file.pages):
        raise UnreadableFileError("the PDF has no text")
    header_keys = _find_running_headers(file.pages)
    lines = [line for page in file.pages for line in _get_body_lines(page, header_keys)]
    header_text = "\n".join(line.text for line in _find_boilerplate_lines(file.pages[0], header_keys))
    parse_result = parse_transcript(header_text, [TranscriptBlock("".join(_unwrap_lines(lines)))])
    if parse_result.status != "ok" and any(page.engine != "pdfium" for page in file.pages):
        raise UnreadableFileError("no speaker's turn was found in this scan; Japanese OCR is not supported")
    return replace(parse_result, message=parse_result.message or format_hidden_text_notice(file.pages))


def _get_edge_lines(page: Page) -> tuple[Line, ...]:
    return (*page.lines[:2], *page.lines[2:][-2:])


def _get_header_key(line: Line) -> RunningHeaderKey:
    return re.sub(r"[\d\s]+", "", line.text), round(line.box.y0 * 100)


def _find_running_headers(all_pages: Sequence[Page]) -> set[RunningHeaderKey]:
    """Return the keys of edge lines that recur on at least a third of `all_pages`.

    Lines with sentence punctuation are excluded, because speech can also recur.
    """
    edge_lines = (line for page in all_pages for line in _get_edge_lines(page))
    counts = Counter(
        _get_header_key(line) for line in edge_lines if not MINUTES_PATTERNS.sentence_mark.search(line.text)
    )
    return {key for key, count in counts.items() if count >= max(2, len(all_pages) / 3)}


def _find_boilerplate_lines(page: Page, header_keys: set[RunningHeaderKey]) -> list[Line]:
    return [
        line
        for line in _get_edge_lines(page)
        if _get_header_key(line) in header_keys or PAGE_NUMBER_PATTERN.fullmatch(line.text)
    ]


def _get_body_lines(page: Page, header_keys: set[RunningHeaderKey]) -> list[Line]:
    boilerplate_lines = _find_boilerplate_lines(page, header_keys)
    return [line for line in page.lines if line not in boilerplate_lines]


def _unwrap_lines(lines: Sequence[Line]) -> Iterator[str]:
    right_margin = max((line.box.x1 for line in lines), default=0)
    previous_line = None
    for line in lines:
        if (
            previous_line
            and previous_line.box.x1 > right_margin - RIGHT_MARGIN_TOLERANCE
            and _is_continuation(previous_line.text, line.text)
        ):
            yield " " if LATIN_TEXT_PATTERN.fullmatch(previous_line.text[-1] + line.text[0]) else ""
        else:
            yield "\n"
        yield line.text
        previous_line = line


def _is_continuation(previous_line: str, line: str) -> bool:
    if LATIN_TEXT_PATTERN.match(line) and can_start_turn(previous_line, line):
        return False
    is_label = MINUTES_PATTERNS.marked_label.match(line) or MINUTES_PATTERNS.unmarked_label.match(line)
    return not is_label and not MINUTES_PATTERNS.line_ends.search(previous_line)


READER = Reader((".pdf",), read_minutes_pdf)
