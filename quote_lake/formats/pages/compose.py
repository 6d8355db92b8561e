"""Build a `Page` from the words and shapes of an upright page."""

from collections.abc import Sequence
from statistics import median

from quote_lake.formats.pages import grounds
from quote_lake.formats.pages.ocr.scans import PageScan
from quote_lake.formats.pages.redactions.detection import detect_redactions
from quote_lake.formats.pages.tokens import TokenRow
from quote_lake.schemas.pages import REDACTION_MARKER, Box, Line, Page, Redaction, Word


def build_page(number: int, size: tuple[float, float], scan: PageScan, has_hidden_text: bool = False) -> Page:
    """Build the page from `scan`. `size` is the displayed size in points, before the page is rotated upright."""
    width, height = size[::-1] if scan.turns % 2 else size
    rows, detections = detect_redactions(scan.words, scan.shapes)
    redactions = []
    for detection in detections:
        box = normalize_box(detection.box, width, height).rotate_by(-scan.turns)
        # One row per ground, or one row with a null ground for an unlabelled redaction.
        ground_codes: Sequence[str | None] = detection.grounds or [None]
        redactions += [Redaction(number, ground, *box, _get_law(ground), detection.evidence) for ground in ground_codes]
    lines = tuple(_build_line(row, width, height) for row in rows)
    return Page(number, lines, scan.engine, tuple(redactions), has_hidden_text, width, height, scan.turns)


def normalize_box(box: Box, width: float, height: float) -> Box:
    x0, y0, x1, y1 = box
    return Box(max(x0 / width, 0.0), max(y0 / height, 0.0), min(x1 / width, 1.0), min(y1 / height, 1.0))


def _build_line(row: TokenRow, width: float, height: float) -> Line:
    words: list[Word] = []
    for text, box, *_ in row:
        word_box = normalize_box(box, width, height)
        # Merge adjacent markers, so that the number of hidden words is not revealed.
        if (
            text == REDACTION_MARKER
            and words
            and words[-1].text == REDACTION_MARKER
            and box.x0 - words[-1].box.x1 * width < box.height
        ):
            word_box = Box.from_boxes([words.pop().box, word_box])
        words.append(Word(text, word_box))
    text = " ".join([word.text for word in words])
    size = round(median([word.size for word in row if word.size] or [0.0]), 1)
    is_bold = all(word.is_bold for word in row)
    return Line(text, Box.from_boxes([word.box for word in words]), size, is_bold, tuple(words))


def _get_law(ground: str | None) -> str | None:
    return grounds.GROUNDS[ground].law if ground in grounds.GROUNDS else None
