"""Parsing of page margins: document stamps, page numbers and print footers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from quote_lake.schemas.pages import Word
from quote_lake.sources.wob.patterns import compile_each_term, compile_term_pattern
from quote_lake.sources.wob.rows import TextRow
from quote_lake.sources.wob.word_geometry import compute_centre_y, join_words, split_at_gaps

TOP_MARGIN_MAX_Y, BOTTOM_MARGIN_MIN_Y = 0.11, 0.89
"""Stamps and page numbers lie above the first or below the second of these positions."""
CORNER_WIDTH = 0.3
MIN_PHRASE_GAP_WIDTH = 0.06
STAMP_NUMBER_PATTERN = r"(?:[A-Z]\.?)?\d{1,8}(?:[.-]\d{1,3}){0,2}[.-]?[a-z]?"
SHORT_NUMBER_PATTERN = re.compile(r"[1-9]\d{0,2}")
PRINT_FOOTER_PATTERN = re.compile(r"\bfile: ?/.{0,400}|\bhttps?:/.{0,400}\[.{8,25}\]")
PAGE_COUNTER_PATTERNS = (
    re.compile(r"(?P<page>\d{1,3}) ?(?:/|van|of) ?(?P<pages>\d{1,3})"),
    re.compile(r"[-–] ?(?P<page>\d{1,3}) ?[-–]"),
)


@dataclass(frozen=True, order=True)
class StampSlot:
    """The margin region and format of a number. Numbers on different pages are comparable if their slots are equal."""

    region: str
    is_short: bool = False
    """Whether the number has the format of a page number."""


LABELLED_SLOT = StampSlot("labelled")
"""The slot of a labelled stamp such as "Document 12", in any region."""


@dataclass(frozen=True)
class MarginMarks:
    stamps: dict[StampSlot, str]
    """The candidate document numbers."""
    footer: str | None
    """The URL and time that a browser printed."""
    page_number: int | None
    page_count: int | None
    rows: Sequence[TextRow]
    """The rows that contain only margin marks."""

    @property
    def footer_document_number(self) -> str | None:
        match = _get_labelled_stamp_pattern().search(unquote(self.footer or "").rpartition("/")[2])
        return match["number"].rstrip(".") if match else None


def parse_margin_marks(rows: Sequence[TextRow], sidebar: Sequence[TextRow]) -> MarginMarks:
    outermost = (*rows[:1], *rows[-1:], *sidebar[:1], *sidebar[-1:])
    margin_rows = [
        row
        for row in (*rows, *sidebar)
        if not TOP_MARGIN_MAX_Y < compute_centre_y(row.words) < BOTTOM_MARGIN_MIN_Y or row in outermost
    ]
    footers = {row: match[0] for row in margin_rows if (match := PRINT_FOOTER_PATTERN.search(row.text))}
    phrases = {row: list(split_at_gaps(row.words, MIN_PHRASE_GAP_WIDTH)) for row in margin_rows if row not in footers}
    all_phrases = [words for row in phrases.values() for words in row]
    return MarginMarks(
        dict(filter(None, map(_parse_stamp, all_phrases))),
        next(reversed(footers.values()), None),
        *_parse_page_number_and_count(all_phrases),
        rows=[row for row in margin_rows if row in footers or all(map(_is_margin_mark, phrases[row]))],
    )


def _is_margin_mark(words: Sequence[Word]) -> bool:
    text = join_words(words)
    return bool(_match_page_counter(text) or _parse_stamp(words) or SHORT_NUMBER_PATTERN.fullmatch(text))


def _parse_stamp(words: Sequence[Word]) -> tuple[StampSlot, str] | None:
    if _match_page_counter(text := join_words(words)):
        return None
    if labelled_match := _get_labelled_stamp_pattern().fullmatch(text):
        return LABELLED_SLOT, labelled_match["number"]
    if (region := _get_margin_region(words)) and re.fullmatch(rf"{STAMP_NUMBER_PATTERN}\.?", text):
        return StampSlot(region, is_short=bool(SHORT_NUMBER_PATTERN.fullmatch(text))), text.rstrip(".")
    return None


def _parse_page_number_and_count(phrases: Sequence[Sequence[Word]]) -> tuple[int | None, int | None]:
    """Return the page number and page count from the last page counter in `phrases`.

    Without a counter, use the first bare number at the bottom or top centre of the page.
    """
    for counter in filter(None, (_match_page_counter(join_words(words)) for words in reversed(phrases))):
        page_count = counter.groupdict().get("pages")
        return int(counter["page"]), int(page_count) if page_count else None
    candidates = (
        join_words(words)
        for words in phrases
        if compute_centre_y(words) > BOTTOM_MARGIN_MIN_Y or _get_margin_region(words) == "top middle"
    )
    return next(map(int, filter(SHORT_NUMBER_PATTERN.fullmatch, candidates)), None), None


def _get_labelled_stamp_pattern() -> re.Pattern[str]:
    return compile_term_pattern("bundle.stamps", rf"\b{{}} ?(?P<number>{STAMP_NUMBER_PATTERN})\b\.?")


def _match_page_counter(text: str) -> re.Match[str] | None:
    patterns = (*compile_each_term("bundle.page_numbers"), *PAGE_COUNTER_PATTERNS)
    return next((match for pattern in patterns if (match := pattern.fullmatch(text))), None)


def _get_margin_region(words: Sequence[Word]) -> str | None:
    vertical = (
        "top"
        if compute_centre_y(words) < TOP_MARGIN_MAX_Y
        else "bottom"
        if compute_centre_y(words) > BOTTOM_MARGIN_MIN_Y
        else None
    )
    horizontal = (
        "left" if words[-1].box.x1 < CORNER_WIDTH else "right" if words[0].box.x0 > 1 - CORNER_WIDTH else "middle"
    )
    return vertical and f"{vertical} {horizontal}"
