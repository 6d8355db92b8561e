"""Check invisible text over a scan. It is never extracted, because the image may have been edited since.

This module only determines whether it is the scan's ordinary OCR layer or contains words that the page does not show.
"""

import re

import numpy as np
from rapidfuzz import fuzz

from quote_lake.formats.pages import grounds
from quote_lake.formats.pages.ocr.scans import PageScan
from quote_lake.formats.pages.pixels import PageRaster, crop_pixels
from quote_lake.formats.pages.tokens import PageToken, select_words_inside, select_words_outside

MIN_TEXT_CONTRAST = 50
"""The minimum contrast of text, in 8-bit levels."""
MIN_REPLACEMENT_CONFIDENCE = 0.85
MIN_SAME_WORD_SIMILARITY = 50
"""Two strings with a lower similarity, on a scale of 0 to 100, are different words."""
_WELL_FORMED_WORD_PATTERN = re.compile(
    r"(?:[^\W\d_]{2,24}|[uaio]|\d[\d.,:]*[a-z]{0,3})(?:[-/'’.@]+\w+)*", re.IGNORECASE
)
_GARBLED_WORD_PATTERN = re.compile(r"[a-z][A-Z]|^[b-df-hj-np-tv-xz]{3,}$")


def has_ocr_layer(raster: PageRaster, invisible_words: list[PageToken]) -> bool:
    """Return True if `raster` has text at the position of any of `invisible_words`."""
    return any(_is_informative(word) and _appears_in_raster(word, raster) for word in invisible_words)


def find_hidden_words(invisible_words: list[PageToken], raster: PageRaster, scan: PageScan) -> list[PageToken]:
    """Return the `invisible_words` at whose position `raster` has no text or different text."""
    if not has_ocr_layer(raster, invisible_words):
        return invisible_words
    informative_words = list(filter(_is_informative, invisible_words))
    empty_boxes = [shape.box for shape in scan.shapes if not shape.content_box and not shape.is_cell]
    uncovered_words = set(select_words_outside(informative_words, empty_boxes))
    ocr_words_per_word = select_words_inside(scan.words, [word.box for word in informative_words])
    replaced_texts = {
        word.text
        for word, ocr_words in zip(informative_words, ocr_words_per_word, strict=True)
        if _is_replaced(word, ocr_words)
    }
    # The words of an inaccurate layer are offset along their line, so OCR finds them at another position.
    replaced_texts -= {word.text for word in scan.words}
    return [
        word
        for word in informative_words
        if word.text in replaced_texts or not (word in uncovered_words and _appears_in_raster(word, raster))
    ]


def _is_informative(word: PageToken) -> bool:
    """Return True if `word` could leak information, unlike the fragments that OCR produces from noise, boxes and
    labels.
    """
    text = word.text.strip(".,:;()<>\"'")
    is_word = (
        bool(_WELL_FORMED_WORD_PATTERN.fullmatch(text))
        and not _GARBLED_WORD_PATTERN.search(text)
        and len(set(text.casefold())) >= 3
    )
    return is_word and not grounds.find_grounds(text)


def _appears_in_raster(word: PageToken, raster: PageRaster) -> bool:
    """Return True if `raster` has, on a plain background, about as many strokes as the letters of `word` need."""
    grey = crop_pixels(raster.grey, word.box.expand_by(1), raster.scale)
    if not grey.size or np.ptp(grey) < MIN_TEXT_CONTRAST:
        return False
    low, high = int(grey.min()), int(grey.max())
    margin = (high - low) // 6
    is_bimodal = ((grey < low + margin) | (grey > high - margin)).mean() > 0.45
    is_edge = np.diff(grey < (low + high) // 2, axis=1)
    has_strokes = is_edge.sum(axis=1).max(initial=0) / 2 >= 0.6 * sum(map(str.isalnum, word.text))
    return bool(is_bimodal and has_strokes and np.ptp(is_edge.nonzero()[1]) > 0.6 * grey.shape[1])


def _is_replaced(word: PageToken, ocr_words: list[PageToken]) -> bool:
    """Return True if `ocr_words` confidently form a different word. Engines often disagree on single letters."""
    is_confident = any(
        ocr_word.confidence >= MIN_REPLACEMENT_CONFIDENCE and _is_informative(ocr_word) for ocr_word in ocr_words
    )
    return (
        is_confident
        and fuzz.partial_ratio(word.text.casefold(), "".join(ocr_word.text for ocr_word in ocr_words).casefold())
        < MIN_SAME_WORD_SIMILARITY
    )
