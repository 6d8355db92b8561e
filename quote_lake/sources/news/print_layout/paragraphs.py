"""Grouping of printed lines into paragraphs, across columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise, product, starmap
from statistics import median
from typing import NamedTuple

from quote_lake.schemas.pages import Line, Page
from quote_lake.sources.news.print_layout.hyphens import SOFT_HYPHEN, Dehyphenator
from quote_lake.sources.news.readers.prose import has_sentence_end

# Font sizes relative to another font size. Sizes measured on scans are less precise.
SMALL_PRINT_SIZE_RATIO, FULL_SIZE_RATIO = 0.92, 0.95
SIZE_TOLERANCE, SCANNED_SIZE_TOLERANCE = 0.05, 0.22
# Distances in multiples of the font size.
BASELINE_TOLERANCE_EM = 0.4
DEFAULT_LEADING_EM = 1.35
PARAGRAPH_GAP_EM, SCANNED_PARAGRAPH_GAP_EM = 0.2, 0.4
MIN_INDENT_EM, MAX_INDENT_EM = 0.5, 4

COLUMN_BIN_POINTS = 30
"""Lines whose left edges are within about this distance belong to one column."""
MIN_INDENTED_LINE_SHARE = 0.05
"""A file marks paragraphs by indentation if more than this share of its lines are indented."""
MAX_CHARACTER_WIDTH_RATIO = 1.15
"""Maximum mean character width of a word, relative to that of its line."""
ANY_PAGE = 0

_DOMAIN_PATTERN = re.compile(r"[\w-]{2,40}\.[a-z]{2,3}\b")


class PositionedLine(NamedTuple):
    """A line with its page number and its coordinates in points."""

    line: Line
    page_number: int
    x0: float
    x1: float
    bottom: float
    is_scanned: bool


@dataclass(frozen=True)
class PrintedParagraph:
    text: str
    lines: Sequence[PositionedLine]
    page_starts: Sequence[tuple[int, int]]

    @cached_property
    def font_size(self) -> float:
        return median(positioned.line.size for positioned in self.lines)

    @cached_property
    def is_bold(self) -> bool:
        return all(positioned.line.is_bold for positioned in self.lines)


def estimate_body_size(pages: Sequence[Page]) -> float:
    character_counts: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            character_counts[round(line.size * 2) / 2] += len(line.text)
    return max(character_counts, key=character_counts.__getitem__, default=0.0)


def is_same_size(first_size: float, second_size: float, is_scanned: bool) -> bool:
    return abs(first_size - second_size) <= (SCANNED_SIZE_TOLERANCE if is_scanned else SIZE_TOLERANCE) * max(
        first_size, second_size
    )


def build_printed_paragraphs(
    pages: Sequence[Page], is_standalone: Callable[[str], bool] = lambda text: False
) -> Iterator[PrintedParagraph]:
    """Yield the paragraphs of `pages`. A line whose text satisfies `is_standalone` is a paragraph of its own."""
    lines = [_position_line(line, page) for page in pages for line in page.lines]
    detector, dehyphenator = ParagraphBreakDetector(lines), Dehyphenator([positioned.line.text for positioned in lines])
    break_indices = [
        index
        for index, pair in enumerate(pairwise(lines), 1)
        if detector.is_paragraph_break(*pair) or any(is_standalone(positioned.line.text) for positioned in pair)
    ]
    for start, end in pairwise([0, *break_indices, len(lines)] if lines else []):
        text = ""
        page_starts: list[tuple[int, int]] = []
        for positioned in lines[start:end]:
            text = dehyphenator.prepare_line_join(text, positioned.line.text)
            if not page_starts or page_starts[-1][1] != positioned.page_number:
                page_starts.append((len(text), positioned.page_number))
            text += positioned.line.text
        yield PrintedParagraph(text.replace(SOFT_HYPHEN, ""), lines[start:end], page_starts)


class ParagraphBreakDetector:
    """Detector of paragraph breaks, calibrated on the leading, column edges and indentation of one file."""

    def __init__(self, lines: Sequence[PositionedLine]) -> None:
        leadings: defaultdict[int, list[float]] = defaultdict(list)
        right_edges: defaultdict[tuple[int, int, int], list[float]] = defaultdict(list)
        for above, below in pairwise(lines):
            # Only a line that continues on the next one is a valid sample of column width and leading.
            if _is_below(above, below) and below.line.text[0].islower():
                leadings[round(above.line.size)].append((below.bottom - above.bottom) / max(above.line.size, 1))
                for page in (above.page_number, ANY_PAGE):
                    right_edges[page, round(below.x0 / COLUMN_BIN_POINTS), _get_size_class(above)].append(above.x1)
        self._uses_indents = sum(starmap(_is_indented, pairwise(lines))) > MIN_INDENTED_LINE_SHARE * len(lines)
        self._left_edges_by_page = {
            page: {positioned.x0 for positioned in page_lines}
            for page, page_lines in groupby(lines, lambda positioned: positioned.page_number)
        }
        self._leading_by_size = {size: median(values) for size, values in leadings.items()}
        # Use the 90th percentile, because a few lines overflow the column.
        self._column_right_edges = {
            key: sorted(values)[len(values) * 9 // 10] for key, values in right_edges.items() if len(values) > 2
        }

    def is_paragraph_break(self, above: PositionedLine, below: PositionedLine) -> bool:
        """Return True if a paragraph ends between the consecutive lines `above` and `below`."""
        text, next_text, size = above.line.text, below.line.text, above.line.size
        if (
            above.page_number == below.page_number
            and abs(below.bottom - above.bottom) < BASELINE_TOLERANCE_EM * size
            and below.x0 > above.x0
        ):
            return False
        continues_sentence = next_text[0].islower() and not has_sentence_end(text)
        if not is_same_size(size, below.line.size, above.is_scanned) and not (above.is_scanned and continues_sentence):
            return True
        is_below = _is_below(above, below)
        leading = self._leading_by_size.get(round(size), DEFAULT_LEADING_EM) * size
        gap = (SCANNED_PARAGRAPH_GAP_EM if above.is_scanned else PARAGRAPH_GAP_EM) * size
        if is_below and below.bottom - above.bottom > leading + gap:
            return not (continues_sentence and self._measure_remaining_width(above, below) < 0)
        if continues_sentence:
            return False
        is_indented, remaining_width = _is_indented(above, below), self._measure_remaining_width(above, below)
        if next_text[0].islower() and not _DOMAIN_PATTERN.match(next_text):
            return remaining_width > 0
        if has_sentence_end(text):
            is_new_weight = above.line.is_bold != below.line.is_bold
            return (
                remaining_width > 0
                or is_indented
                or is_new_weight
                or (not is_below and self._can_start_paragraph(below))
            )
        if above.line.is_bold and below.line.is_bold and is_below:
            return False
        return remaining_width > MAX_INDENT_EM * size or (remaining_width > 0 and (is_indented or above.line.is_bold))

    def _can_start_paragraph(self, first_line: PositionedLine) -> bool:
        """Return True if `first_line` of a column is indented or the file does not use indents.

        Without indents a break is assumed, because truncating a quote is less harmful than extending it into the
        narration.
        """
        return not self._uses_indents or any(
            _is_indent(first_line.x0 - x0, first_line.line.size)
            for x0 in self._left_edges_by_page[first_line.page_number]
        )

    def _measure_remaining_width(self, above: PositionedLine, below: PositionedLine) -> float:
        """Return the width in points that would remain after appending the first word of `below` to `above`."""
        column = round(above.x0 / COLUMN_BIN_POINTS)
        keys = product((above.page_number, ANY_PAGE), (column, column - 1, column + 1), [_get_size_class(above)])
        right_edge = next(
            (self._column_right_edges[key] for key in keys if key in self._column_right_edges), max(above.x1, below.x1)
        )
        character_width = (below.x1 - below.x0) / len(below.line.text)
        return (
            right_edge
            - above.x1
            - MAX_CHARACTER_WIDTH_RATIO * character_width * (len(below.line.text.partition(" ")[0]) + 1)
        )


def _position_line(line: Line, page: Page) -> PositionedLine:
    x0, _, x1, y1 = line.box
    return PositionedLine(
        line, page.number, x0 * page.width, x1 * page.width, y1 * page.height, page.engine != "pdfium"
    )


def _get_size_class(positioned: PositionedLine) -> int:
    """Return the rounded font size, which separates small print that spans columns; 0 for imprecise scans."""
    return 0 if positioned.is_scanned else round(positioned.line.size)


def _is_below(above: PositionedLine, below: PositionedLine) -> bool:
    return above.page_number == below.page_number and below.bottom > above.bottom and below.x0 < above.x1


def _is_indented(above: PositionedLine, below: PositionedLine) -> bool:
    is_centred = abs(above.x0 + above.x1 - below.x0 - below.x1) < 2
    return _is_indent(below.x0 - above.x0, above.line.size) and _is_below(above, below) and not is_centred


def _is_indent(distance: float, size: float) -> bool:
    return MIN_INDENT_EM * size < distance < MAX_INDENT_EM * size
