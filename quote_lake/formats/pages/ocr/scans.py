"""OCR of a page raster, with detection of its orientation and language."""

from dataclasses import dataclass

import cv2
import numpy as np

from quote_lake.formats.pages.boxes import ruled
from quote_lake.formats.pages.boxes.detection import find_shapes
from quote_lake.formats.pages.boxes.shape import BoxShape
from quote_lake.formats.pages.ocr import engines, labels, tesseract
from quote_lake.formats.pages.pixels import PageRaster, crop_pixels, find_component_boxes
from quote_lake.formats.pages.tokens import PageToken
from quote_lake.languages.loader import detect_language

MIN_UPRIGHT_CONFIDENCE = {"tesseract": 0.6, "rapidocr": 0.85}
"""Below this mean confidence, the page may be upside down."""
MIN_SAMPLE_SIZE = 20
"""Detecting the orientation needs more glyphs than this, and detecting the language more words."""
CLOCKWISE_TURNS = 3


@dataclass(frozen=True)
class PageScan:
    """The words and shapes of the upright raster."""

    words: list[PageToken]
    shapes: list[BoxShape]
    turns: int
    engine: str

    @property
    def confidence(self) -> float:
        word_lengths = [len(word.text) for word in self.words]
        return (
            float(np.average([word.confidence for word in self.words], weights=word_lengths)) if word_lengths else 0.0
        )


def scan_page(raster: PageRaster, is_record: bool, turns: int | None = None) -> PageScan:
    """Recognise `raster`. Pass `turns` if the text layer determines the orientation; otherwise it is detected."""
    language = get_default_language(is_record)
    scan = _scan_best_orientation(raster, language) if turns is None else _scan_at_rotation(raster, turns, language)
    # The Dutch model is adequate for English in a dossier, but the Danish model is not for Dutch news.
    if not is_record and scan.engine == "tesseract" and len(scan.words) > MIN_SAMPLE_SIZE:
        detected_language = detect_language(" ".join(word.text for word in scan.words))
        if detected_language != language and detected_language in tesseract.TESSERACT_LANGUAGES:
            return _scan_at_rotation(raster, scan.turns, detected_language)
    return scan


def get_default_language(is_record: bool) -> str:
    return "nl" if is_record else "da"


def _scan_best_orientation(raster: PageRaster, language: str) -> PageScan:
    if len(raster.glyph_boxes) <= MIN_SAMPLE_SIZE:
        return _scan_at_rotation(raster, 0, language)
    scan = _scan_at_rotation(raster, CLOCKWISE_TURNS if _is_sideways(raster) else 0, language)
    if scan.confidence >= MIN_UPRIGHT_CONFIDENCE[scan.engine]:
        return scan
    flipped_scan = _scan_at_rotation(raster, (scan.turns + 2) % 4, language)
    return flipped_scan if flipped_scan.confidence > scan.confidence + 0.05 else scan


def _scan_at_rotation(raster: PageRaster, turns: int, language: str) -> PageScan:
    upright = raster.rotate(turns)
    shapes = find_shapes(upright)
    words = engines.recognize_words(_erase_boxes(upright, shapes), language) + labels.recognize_labels(shapes, language)
    return PageScan([word for word in words if not _is_noise(word)], shapes, turns, engines.get_engine_name(language))


def _erase_boxes(raster: PageRaster, shapes: list[BoxShape]) -> PageRaster:
    """Return `raster` without `shapes` and table rules, and with dark boxes inverted.

    OCR misrecognises text that touches a box or a rule, and white text on black.
    """
    grey = raster.grey.copy()
    grey[ruled.compute_grid_mask(raster)] = raster.background_level
    labelled_boxes = {label.shape.box for label in labels.find_labels(shapes)}
    for shape in sorted(shapes, key=lambda shape: -shape.box.area):
        if shape.box in labelled_boxes or not shape.content_box:
            crop_pixels(grey, shape.box.expand_by(0.5), raster.scale)[:] = raster.background_level
        elif shape.is_dark:
            crop_pixels(grey, shape.box, raster.scale)[:] = shape.content
    return PageRaster(grey, raster.scale)


def _is_noise(word: PageToken) -> bool:
    return word.confidence < 0.5 and not any(char.isalnum() for char in word.text)


def _is_sideways(raster: PageRaster) -> bool:
    """Return True if the text lines are vertical.

    Letters are closer together than lines, so dilation along the lines merges more components.
    """
    glyph_mask = np.zeros((np.array(raster.grey.shape) + 1) // 2, np.uint8)
    for x0, y0, x1, y1 in (raster.glyph_boxes * raster.scale / 2).round().astype(int):
        glyph_mask[y0:y1, x0:x1] = 1
    kernel = np.ones((1, raster.to_pixels(1.2)), np.uint8)
    horizontal_count, vertical_count = (
        len(find_component_boxes(cv2.dilate(glyph_mask, oriented_kernel))) for oriented_kernel in (kernel, kernel.T)
    )
    return vertical_count < 0.8 * horizontal_count
