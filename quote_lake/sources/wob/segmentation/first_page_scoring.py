"""Scoring of how likely each page is the first page of a document."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from rapidfuzz.fuzz import ratio

from quote_lake.sources.wob.layout import MAX_NON_PROSE_WORDS, PageLayout, find_running_heads
from quote_lake.sources.wob.messages import fields
from quote_lake.sources.wob.messages.greetings import is_closing
from quote_lake.sources.wob.messages.headers import MessageHeader, parse_header_field, parse_message_header
from quote_lake.sources.wob.patterns import compile_each_term, compile_term_pattern, normalize_words
from quote_lake.sources.wob.rows import SENTENCE_END_PATTERN, TextRow
from quote_lake.sources.wob.segmentation.page_numbers import detect_page_number_signals
from quote_lake.sources.wob.word_geometry import compute_centre_y, compute_text_height

MIN_START_SCORE = 3
"""The score at which a page starts a document."""
SIGNAL_WEIGHTS = {
    # Page numbers and print footers.
    "numbered 1": 5,
    "after the last page": 4,
    "numbers stop": 1,
    "numbers run on for long": -1,
    "numbered as a later page": -3,
    "numbers carry on": -8,
    "printed at another time": 4,
    "footer comes or goes": 2,
    "footer differs": 1,
    "same footer": -8,
    # The previous page.
    "after a short page": 1,
    "after a closing": 1,
    "long, after a finished letter": 1,
    "after half a sentence": -1,
    # The page itself.
    "mail header": 3,
    "heading": 3,
    "letterhead": 2,
    "date under a title": 2,
    "large title": 1,
    "sidebar comes or goes": 1,
    "opens in mid-sentence": -2,
    "running head carries on": -2,
    "blank": -2,
}
TOP_ROW_COUNT, LETTERHEAD_ROW_COUNT, CLOSING_ROW_COUNT = 4, 25, 12
MAX_SIGNATURE_OVERFLOW_ROWS = 8
"""A page with at most this many rows may be the remainder of a signature."""
LOOKBACK_PAGES = 3
MAX_LETTERHEAD_SIGNALS = 3
SHORT_PAGE_MAX_Y = 0.72
LARGE_FONT_RATIO = 1.3
MIN_TAB_WIDTH = 0.03
MAX_HEADING_CHARS, COMPARED_SUBJECT_CHARS = 100, 30
MIN_FILE_NAME_SIMILARITY, MIN_FOOTER_SIMILARITY = 85, 97
"""Similarity percentages, below 100 to tolerate OCR errors."""


def score_first_pages(layouts: Sequence[PageLayout]) -> list[int]:
    return [sum(SIGNAL_WEIGHTS[signal] for signal in signals) for signals in detect_first_page_signals(layouts)]


def detect_first_page_signals(layouts: Sequence[PageLayout]) -> Iterator[list[str]]:
    """Yield, for each page in `layouts`, the keys of `SIGNAL_WEIGHTS` that apply to it."""
    later_indices = range(1, len(layouts))
    content_signals = {
        index: list(_detect_content_signals(layouts[max(index - LOOKBACK_PAGES, 0) : index], layouts[index]))
        for index in later_indices
    }
    email_start_indices = {index for index in later_indices if "mail header" in content_signals[index]}
    yield []
    for index, page_number_signal in enumerate(
        detect_page_number_signals([layout.marks for layout in layouts], email_start_indices), 1
    ):
        footer_signal = _compare_footers(layouts[index - 1].marks.footer, layouts[index].marks.footer)
        yield [*filter(None, (page_number_signal, footer_signal)), *content_signals[index]]


def has_email_header(rows: Sequence[TextRow]) -> bool:
    return any(header.is_email for _, header in _find_headers(rows, TOP_ROW_COUNT))


def has_memo_heading(rows: Sequence[TextRow]) -> bool:
    lines = [row.text for row in rows if not row.is_gap][:TOP_ROW_COUNT]
    headings = (line for line in lines if len(line) < MAX_HEADING_CHARS and not line.endswith((".", ",")))
    return any(map(compile_term_pattern("bundle.headings", r"{}\b").match, headings))


def _find_headers(rows: Sequence[TextRow], max_rows: int) -> list[tuple[int, MessageHeader]]:
    return [
        (index, header) for index in range(min(max_rows, len(rows))) if (header := parse_message_header(rows, index))
    ]


def _compare_footers(previous: str | None, current: str | None) -> str | None:
    if not (previous and current):
        return "footer comes or goes" if previous or current else None
    times = [re.findall(r"\d\d:\d\d:\d\d", footer)[-1:] for footer in (previous, current)]
    if not all(times):
        return "same footer" if ratio(previous, current) > MIN_FOOTER_SIMILARITY else "footer differs"
    # A batch job prints several files in one second, so the file names must match too.
    names = [footer.rpartition("/")[2] for footer in (previous, current)]
    return (
        "same footer"
        if times[0] == times[1] and ratio(*names) > MIN_FILE_NAME_SIMILARITY
        else "printed at another time"
    )


def _detect_content_signals(previous_layouts: Sequence[PageLayout], layout: PageLayout) -> Iterator[str]:
    previous_layout = previous_layouts[-1]
    running_heads = find_running_heads([previous_layout, layout])
    rows, previous_rows = (
        [row for row in page_layout.body if row not in running_heads] for page_layout in (layout, previous_layout)
    )
    if all(row.is_gap for row in rows):
        yield "blank"
        return
    is_short = not previous_rows or compute_centre_y(previous_rows[-1].words) < SHORT_PAGE_MAX_Y
    is_signed = any(map(is_closing, previous_rows[-CLOSING_ROW_COUNT:]))
    yield from _select_true_signals({"after a short page": is_short, "after a closing": is_signed})
    headers = _find_headers(rows, LETTERHEAD_ROW_COUNT)
    if headers and _is_leading_header(*headers[0], rows):
        if is_short or not _is_quoted_header(*headers[0], rows, previous_layouts):
            yield "mail header"
        return
    if not any(header.is_email for _, header in headers):
        if is_short and is_signed and not _is_signature_overflow(rows):
            yield "long, after a finished letter"
        yield from _detect_letterhead_signals(rows, layout.sidebar, has_header=bool(headers))
    yield from _select_true_signals(
        {
            "date under a title": not headers
            and _find_date_at_top(rows) not in (None, _find_date_at_top(previous_layout.body)),
            "large title": _has_large_title(rows),
            "sidebar comes or goes": bool(layout.sidebar) != bool(previous_layout.sidebar),
            "running head carries on": bool(running_heads),
            "after half a sentence": bool(previous_rows)
            and previous_rows[-1].is_full_width
            and not SENTENCE_END_PATTERN.search(previous_rows[-1].text),
            "opens in mid-sentence": rows[0].text[0].islower() and not has_memo_heading(rows),
        }
    )


def _select_true_signals(signals: dict[str, bool]) -> list[str]:
    return [signal for signal, is_present in signals.items() if is_present]


def _detect_letterhead_signals(rows: Sequence[TextRow], sidebar: Sequence[TextRow], has_header: bool) -> list[str]:
    top_lines = [row.text for row in (*rows[:LETTERHEAD_ROW_COUNT], *sidebar)]
    signal_count = has_header + sum(
        any(map(pattern.search, top_lines)) for pattern in compile_each_term("bundle.letterheads")
    )
    return (["heading"] * has_memo_heading(rows) + ["letterhead"] * signal_count)[:MAX_LETTERHEAD_SIGNALS]


def _find_date_at_top(rows: Sequence[TextRow]) -> date | None:
    header_fields = filter(None, (parse_header_field(row.text) for row in rows[:TOP_ROW_COUNT]))
    return next((fields.parse_sent_date(value) for name, value in header_fields if name == "date"), None)


def _has_large_title(rows: Sequence[TextRow]) -> bool:
    median_height = compute_text_height([word for row in rows for word in row.words])
    return any(
        compute_text_height(row.words) > LARGE_FONT_RATIO * median_height
        for row in rows[:TOP_ROW_COUNT]
        if len(normalize_words(row.text)) > 3
    )


def _is_signature_overflow(rows: Sequence[TextRow]) -> bool:
    """Return True if `rows` may be only the end of a signature, or a disclaimer."""
    return len(rows) <= MAX_SIGNATURE_OVERFLOW_ROWS or any(
        compile_term_pattern("mail.disclaimers").search(row.text) for row in rows[:LETTERHEAD_ROW_COUNT]
    )


def _is_leading_header(index: int, header: MessageHeader, rows: Sequence[TextRow]) -> bool:
    """Return True if `header` starts a printed e-mail: at most the mailbox owner's name precedes `rows[index]`."""
    has_text_above = any(is_closing(row) or len(row.words) > MAX_NON_PROSE_WORDS for row in rows[:index])
    return index < TOP_ROW_COUNT and not header.is_quoted and not has_text_above


def _is_quoted_header(
    index: int, header: MessageHeader, rows: Sequence[TextRow], previous_layouts: Sequence[PageLayout]
) -> bool:
    """Return True if `header` has no tab stops and its subject occurs in `previous_layouts`.

    Mail clients print a message's own header in columns, but a quoted header as plain lines.
    """
    lines = [row.words for row in rows[index : index + header.row_count] if len(row.words) > 1]
    is_tabbed = sum(words[1].box.x0 - words[0].box.x1 > MIN_TAB_WIDTH for words in lines) > 1
    subject = normalize_words(header.subject.rpartition(":")[2])[-COMPARED_SUBJECT_CHARS:]
    return not is_tabbed and any(
        subject in normalize_words(row.text) for layout in previous_layouts for row in layout.body
    )
