"""The parsed content of a PDF page or scan. Box coordinates are fractions of the page, from its top left."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from quote_lake.schemas.base import declare_table

REDACTION_MARKER = "█"
"""Replaces redacted words in the text, so that the words on either side are never joined."""
UNKNOWN_GLYPH = "\ufffd"
"""Replaces a glyph that could not be decoded."""


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def from_boxes(cls, boxes: Iterable[Box]) -> Box:
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return self.width * self.height

    def scale_by(self, x_factor: float, y_factor: float) -> Box:
        return Box(self.x0 * x_factor, self.y0 * y_factor, self.x1 * x_factor, self.y1 * y_factor)

    def translate_by(self, x_offset: float, y_offset: float) -> Box:
        return Box(self.x0 + x_offset, self.y0 + y_offset, self.x1 + x_offset, self.y1 + y_offset)

    def expand_by(self, margin: float) -> Box:
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def rotate_by(self, turns: int, width: float = 1, height: float = 1) -> Box:
        """Return the box after its `width` by `height` page is rotated anticlockwise by `turns` quarter turns."""
        if turns % 4 == 0:
            return self
        return Box(self.y0, width - self.x1, self.y1, width - self.x0).rotate_by(turns - 1, height, width)

    def compute_overlap_share(self, other: Box) -> float:
        """Return the fraction of this box's area that lies inside `other`."""
        overlap_width = min(self.x1, other.x1) - max(self.x0, other.x0)
        overlap_height = min(self.y1, other.y1) - max(self.y0, other.y0)
        return overlap_width * overlap_height / self.area if overlap_width > 0 and overlap_height > 0 else 0.0

    def is_on_same_line(self, other: Box, min_overlap_share: float = 0.5) -> bool:
        """Return True if the vertical overlap exceeds `min_overlap_share` of the shorter box's height."""
        overlap_height = min(self.y1, other.y1) - max(self.y0, other.y0)
        return overlap_height > min_overlap_share * min(self.y1 - self.y0, other.y1 - other.y0)


class Word(NamedTuple):
    text: str
    box: Box


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    box: Box
    size: float = 0.0
    """The font size in points."""
    is_bold: bool = False
    words: tuple[Word, ...] = ()
    """Filled in for Wob files, where `text` is the words joined by single spaces."""


@declare_table("read.redactions")
@dataclass(frozen=True, slots=True)
class Redaction:
    page: int
    ground: str | None
    x0: float
    y0: float
    x1: float
    y1: float
    law: str | None = None
    evidence: str = "box"


@declare_table("read.pages")
@dataclass(frozen=True, slots=True)
class PageRow:
    page: int
    engine: str
    has_hidden_text: bool


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    """The 1-based page number."""
    lines: tuple[Line, ...]
    """The visible lines only, in reading order, with the page rotated so that its text is upright."""
    engine: str = "pdfium"
    """`pdfium` for a text layer, or else the OCR engine: `tesseract` or `rapidocr`."""
    redactions: tuple[Redaction, ...] = ()
    has_hidden_text: bool = False
    width: float = 595.0
    height: float = 842.0
    """The size of the upright page, in points."""
    turns: int = 0
    """The number of anticlockwise quarter turns that make the page upright."""

    def to_file_orientation(self, box: Box) -> Box:
        """Convert `box` from the coordinates of the upright page to those of the page as stored in its file."""
        return box.rotate_by(-self.turns)
