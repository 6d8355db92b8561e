"""Page layout analysis: body rows, sidebar and margin marks. Lengths are fractions of the page size."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from quote_lake.schemas.pages import REDACTION_MARKER, Line, Page, Word
from quote_lake.sources.wob.messages.headers import parse_header_field
from quote_lake.sources.wob.patterns import normalize_words
from quote_lake.sources.wob.rows import NO_STYLES, TextRow
from quote_lake.sources.wob.segmentation.stamps import (
    BOTTOM_MARGIN_MIN_Y,
    TOP_MARGIN_MAX_Y,
    MarginMarks,
    parse_margin_marks,
)
from quote_lake.sources.wob.word_geometry import compute_centre_y, compute_text_height, group_into_lines, join_words

RUNNING_HEAD_CANDIDATE_ROWS = 3
HEADER_MAX_Y, FOOTER_MIN_Y = 0.15, 0.88
"""Running heads lie above the first or below the second of these positions."""
VERTICAL_BAND_COUNT = 30
"""The page is divided into this many bands; rows in the same band count as vertically aligned."""
SIDEBAR_MIN_X = 0.68
MIN_GUTTER_WIDTH = 0.015
PARAGRAPH_SPACING_RATIO = 1.4
"""A row has space above it if its distance to the previous row exceeds this multiple of the line pitch."""
MAX_LINE_PITCH_RATIO = 2.2
"""A multiple of the text height. Rows that are further apart are separate paragraphs."""
MAX_NON_PROSE_WORDS, MAX_SHORT_ROW_WORDS = 5, 7
MIN_RIGHT_MARGIN_X, MIN_COLUMN_WIDTH, DEEP_INDENT_MIN_X = 0.6, 0.3, 0.3
RAGGED_EDGE_WIDTH = 0.04
REDACTED_WORD_WIDTH = 0.1
"""The assumed width of the first word under a redaction."""


@dataclass(frozen=True)
class PageLayout:
    """A dossier page as rows, ordered from top to bottom."""

    page: Page
    body: Sequence[TextRow]
    sidebar: Sequence[TextRow]
    """The column of addresses and references beside the body of a government letter."""
    marks: MarginMarks

    @property
    def number(self) -> int:
        return self.page.number

    @property
    def text(self) -> str:
        return " ".join(row.text for row in self.body)


def build_page_layout(page: Page) -> PageLayout:
    words = [word for line in page.lines for word in line.words]
    sidebar_edge = _find_sidebar_edge(words)
    body = _build_rows(
        page, [word for word in words if word.box.x0 < sidebar_edge or word.box.y1 >= BOTTOM_MARGIN_MIN_Y]
    )
    sidebar = _build_rows(
        page, [word for word in words if word.box.x0 >= sidebar_edge and word.box.y1 < BOTTOM_MARGIN_MIN_Y]
    )
    marks = parse_margin_marks(body, sidebar)
    body, sidebar = ([row for row in rows if row not in marks.rows] for rows in (body, sidebar))
    return PageLayout(page, _annotate_row_geometry(body), sidebar, marks)


def find_running_heads(layouts: Sequence[PageLayout]) -> set[TextRow]:
    """Return the rows that recur, ignoring digits, at the same position near the top or bottom of `layouts`."""
    key_by_row = {
        row: (
            re.sub(r"[\d ]+", "", normalize_words(row.text)),
            round(compute_centre_y(row.words) * VERTICAL_BAND_COUNT),
        )
        for layout in layouts
        for row in (*layout.body[:RUNNING_HEAD_CANDIDATE_ROWS], *layout.body[-RUNNING_HEAD_CANDIDATE_ROWS:])
        if not (row.is_gap or HEADER_MAX_Y < compute_centre_y(row.words) < FOOTER_MIN_Y or parse_header_field(row.text))
    }
    page_counts = Counter(key for key, _ in {(key, row.page) for row, key in key_by_row.items()})
    return {row for row, key in key_by_row.items() if page_counts[key] > max(1, len(layouts) / 3)}


def _build_rows(page: Page, words: list[Word]) -> list[TextRow]:
    styles = {line.words[0]: _get_line_styles(line) for line in page.lines if line.words and page.engine == "pdfium"}
    return [
        TextRow(join_words(line), page.number, tuple(line), styles=styles.get(line[0], NO_STYLES))
        for line in group_into_lines(words)
    ]


def _get_line_styles(line: Line) -> frozenset[str]:
    """Return the font size and weight of `line` if it ends a sentence.

    Other lines are ignored, because headings and tables have their own style whoever wrote them.
    """
    is_sentence = line.text.endswith((".", "!", "?")) and sum(word.text != REDACTION_MARKER for word in line.words) > 1
    return frozenset([f"{round(line.size)} {'bold' if line.is_bold else 'regular'}"]) if is_sentence else NO_STYLES


def _find_sidebar_edge(words: list[Word]) -> float:
    """Return the left edge of a narrow column in a smaller font that no body line overlaps, or 1.0 if none exists."""
    inner_words = sorted(
        (word for word in words if TOP_MARGIN_MAX_Y < word.box.y0 < BOTTOM_MARGIN_MIN_Y), key=lambda word: word.box.x0
    )
    max_x = 0.0
    for index, word in enumerate(inner_words):
        has_gutter = word.box.x0 > max(SIDEBAR_MIN_X, max_x + MIN_GUTTER_WIDTH)
        if (
            has_gutter
            and 0 < index < len(inner_words) - 2
            and compute_text_height(inner_words[index:]) < compute_text_height(inner_words[:index])
        ):
            return word.box.x0 - MIN_GUTTER_WIDTH / 2
        max_x = max(max_x, word.box.x1)
    return 1.0


def _annotate_row_geometry(rows: list[TextRow]) -> list[TextRow]:
    """Return `rows` with `has_space_above` and `is_full_width` set."""
    if not rows:
        return []
    distances = [1.0, *(below - above for above, below in pairwise(compute_centre_y(row.words) for row in rows))]
    lower_quartile = sorted(distances)[len(distances) // 4]
    pitch = min(
        lower_quartile, MAX_LINE_PITCH_RATIO * compute_text_height([word for row in rows for word in row.words])
    )
    # Ignore the longest 10% of the rows: a table or a link may exceed the margin.
    right_edges = sorted(row.right for row in rows if len(row.words) > MAX_NON_PROSE_WORDS)
    page_margin = max([MIN_RIGHT_MARGIN_X, *right_edges[: len(right_edges) * 9 // 10 + 1]])
    return [
        replace(
            row,
            has_space_above=distances[index] > PARAGRAPH_SPACING_RATIO * pitch,
            is_full_width=_is_full_width(rows, index, page_margin),
        )
        for index, row in enumerate(rows)
    ]


def _is_full_width(rows: list[TextRow], index: int, page_margin: float) -> bool:
    """Return True if the first word of the next row would not have fitted on `rows[index]`."""
    row, next_row = rows[index], rows[min(index + 1, len(rows) - 1)]
    next_word = next_row.words[0]
    required_x = row.right + (REDACTED_WORD_WIDTH if next_word.text == REDACTION_MARKER else next_word.box.width)
    nearby_rows = rows[max(index - 2, 0) : index + 3]
    if row.left > DEEP_INDENT_MIN_X and abs(next_row.left - row.left) < MIN_GUTTER_WIDTH:
        # Each quote level narrows a printed thread, down to two words per row.
        return required_x + MIN_GUTTER_WIDTH > max(
            neighbour.right for neighbour in nearby_rows if abs(neighbour.left - row.left) < MIN_GUTTER_WIDTH
        )
    # An indented passage has its own margin, so nearby rows take precedence over the page margin.
    margin = max(neighbour.right for neighbour in nearby_rows) if len(row.words) > MAX_SHORT_ROW_WORDS else page_margin
    return required_x + RAGGED_EDGE_WIDTH > margin and row.right - row.left > MIN_COLUMN_WIDTH
