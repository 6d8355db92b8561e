"""Detection of long horizontal and vertical lines on a page, which may form a table grid."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import render_page
from quote_lake.schemas.pages import Page

if TYPE_CHECKING:
    import numpy as np

RENDER_SCALE = 2
MIN_EDGE_CONTRAST = 25
"""On a scale of 0 to 255."""
MIN_LINE_LENGTH_PIXELS = 30
"""Longer than any stroke of a glyph."""
MAX_SKEW_PIXELS = 5
MIN_SHARE_OF_LONGEST_LINE, MIN_SHARE_OF_PAGE = 0.55, 0.03
"""A grid line must exceed both lengths."""
MIN_COLUMN_LINES = 4
"""Fewer vertical lines are a frame or a margin."""
MIN_ROW_LINES = 5
"""In a table without vertical lines, fewer horizontal lines only delimit the header."""


@dataclass(frozen=True)
class GridLines:
    horizontal: list[float]
    vertical: list[float]

    @property
    def has_columns(self) -> bool:
        return len(self.vertical) >= MIN_COLUMN_LINES

    @property
    def has_rows(self) -> bool:
        return len(self.horizontal) > 1 if self.has_columns else len(self.horizontal) >= MIN_ROW_LINES


def detect_grid_lines(file: File, page: Page) -> GridLines:
    import numpy as np

    grey = np.rot90(np.asarray(render_page(file, page.number, RENDER_SCALE).convert("L")), page.turns)
    return GridLines(_detect_horizontal_lines(grey), _detect_horizontal_lines(grey.T))


def _detect_horizontal_lines(grey: np.ndarray) -> list[float]:
    import cv2
    import numpy as np

    image = np.ascontiguousarray(grey)
    edges = (cv2.absdiff(image[2:], image[:-2]) > MIN_EDGE_CONTRAST).astype(np.uint8)
    strokes = cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones((1, MIN_LINE_LENGTH_PIXELS), np.uint8))
    lengths = cv2.dilate(strokes, np.ones((MAX_SKEW_PIXELS, 1), np.uint8)).mean(axis=1)
    is_line = lengths > max(MIN_SHARE_OF_LONGEST_LINE * lengths.max(), MIN_SHARE_OF_PAGE)
    starts_and_ends = np.flatnonzero(np.diff(np.r_[0, is_line, 0])).reshape(-1, 2)
    return [float((start + end) / 2 / len(image)) for start, end in starts_and_ends]
