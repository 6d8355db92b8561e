"""Determine which characters are visible on the rendered page.

One test covers every way of hiding text: a character is visible if removing it changes the rendering.
"""

import ctypes
from errno import ENOENT

import cv2
import numpy as np
import pypdfium2.raw as pdfium

from quote_lake.formats.pages.pixels import PageRaster, compute_box_means, limit_scale, merge_box_groups
from quote_lake.formats.pages.text_layer.characters import PdfCharacters
from quote_lake.schemas.pages import Box

MIN_LETTER_DIFFERENCE, MIN_SYMBOL_DIFFERENCE = 16, 2
"""First pass: the mean 8-bit difference that a letter makes to its middle band, and a symbol to its whole box."""
DETAIL_SCALE, MIN_PIXEL_DIFFERENCE, MIN_CHANGED_SHARE = 3, 32, 0.06
"""Second pass: the scale, the difference at which a pixel counts as changed, and the share that must change."""
MIN_LEGIBLE_POINTS = 1.5
MAX_LAYERS = 8
"""Text that overlaps more runs than this is treated as hidden."""
RUN_BATCH_SIZE = 500
FIRST_SYMBOL_CODE_POINT = 0x2000
FIRST_IDEOGRAPH_CODE_POINT = 0x2E80
"""From this code point on, a letter may have an empty middle band, like こ and 二."""


def compute_visibility(characters: PdfCharacters, background: PageRaster | None) -> np.ndarray:
    """Return a visibility flag per character.

    A low-resolution pass over the page decides most characters, and a high-resolution pass the rest. A `background` of
    None means white.
    """
    if not len(characters):
        return np.zeros(0, bool)
    canvas = characters.canvas
    scale = canvas.limit_scale(1)
    page = canvas.render(scale, is_grey=True)
    difference = cv2.absdiff(page, background.grey) if background else cv2.bitwise_not(page)
    # Test the middle band of a letter, because ascenders and descenders may extend beyond a covering box.
    bands = _compute_middle_bands(characters.boxes, characters.directions, 0.4, 0.7)
    band_means, box_means = compute_box_means(difference, scale, bands, characters.boxes)
    is_letter = _is_letter(characters.codes)
    is_visible = np.where(is_letter, band_means >= MIN_LETTER_DIFFERENCE, box_means >= MIN_SYMBOL_DIFFERENCE)
    layers = _assign_layers(characters, bands)
    # Glyphs extend into adjacent boxes, and a difference within overlapping runs may be due to either run.
    is_uncertain = (_dilate_flags(~is_visible) | (layers >= 0)) & _dilate_flags(box_means > 0)
    is_visible &= ~is_uncertain
    for layer in np.unique(layers[is_uncertain])[:MAX_LAYERS]:
        rows = np.flatnonzero(is_uncertain & (layers == layer))
        is_visible[rows] = _compute_detailed_visibility(characters, rows)
    _require_cjk_font(characters, is_visible)
    # A fallback font may lack a symbol, such as the ○ before a speaker's name.
    is_symbol = (characters.codes >= FIRST_SYMBOL_CODE_POINT) & (characters.codes < FIRST_IDEOGRAPH_CODE_POINT)
    for row in np.flatnonzero(is_symbol & ~is_visible & _dilate_flags(is_visible)).tolist():
        is_visible[row] = _lacks_glyphs(characters, np.array([row]))
    extents = characters.boxes[:, 2:] - characters.boxes[:, :2]
    is_visible &= (np.maximum(extents[:, 0], extents[:, 1]) >= MIN_LEGIBLE_POINTS) | ~is_letter
    return is_visible


def _require_cjk_font(characters: PdfCharacters, is_visible: np.ndarray) -> None:
    """Raise `FileNotFoundError` if a required CJK font is missing.

    PDFium bundles only Latin fonts, and text without a font is indistinguishable from hidden text.
    """
    rows = np.flatnonzero(~is_visible & (characters.codes >= FIRST_IDEOGRAPH_CODE_POINT))
    if len(rows) > len(characters) / 4 and _lacks_glyphs(characters, rows[:20]):
        # An errno marks the failure as transient, so the next run reads the file again.
        raise FileNotFoundError(ENOENT, "the PDF needs a Japanese or Chinese font: install one, such as fonts-noto-cjk")


def _lacks_glyphs(characters: PdfCharacters, rows: np.ndarray) -> bool:
    """Return True if the characters at `rows` are unrendered only because no installed font has their glyphs."""
    text_object = ctypes.cast(characters.get_text_objects(rows[:1])[0], pdfium.FPDF_PAGEOBJECT)
    font = pdfium.FPDFTextObj_GetFont(text_object)
    is_painted = pdfium.FPDFTextObj_GetTextRenderMode(text_object) != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
    has_glyphs = any(pdfium.FPDFFont_GetGlyphPath(font, code, 1) for code in characters.codes[rows].tolist())
    return is_painted and not has_glyphs and not pdfium.FPDFFont_GetIsEmbedded(font)


def _compute_detailed_visibility(characters: PdfCharacters, rows: np.ndarray) -> np.ndarray:
    """Return visibility flags for `rows` by comparing enlarged colour renderings with and without them."""
    canvas, boxes = characters.canvas, characters.get_tight_boxes(rows)
    region = _compute_enclosing_region(boxes, canvas.width, canvas.height)
    scale = limit_scale(DETAIL_SCALE, region.width, region.height)
    excluded_objects = set(characters.get_text_objects(rows))
    difference = cv2.absdiff(canvas.render(scale, region=region), canvas.render(scale, excluded_objects, region=region))
    is_changed = cv2.inRange(difference, np.zeros(3), np.full(3, MIN_PIXEL_DIFFERENCE, float)) == 0
    # Pad by about one pixel, because glyphs are snapped to the pixel grid and an i is about one pixel wide.
    boxes += np.array([-1.3, -1.3, 1.3, 1.3]) / scale - (region.x0, region.y0, region.x0, region.y0)
    bands = _compute_middle_bands(boxes, characters.directions[rows], 0.3, 0.7)
    band_means, box_means = compute_box_means(is_changed.view(np.uint8), scale, bands, boxes)
    codes = characters.codes[rows]
    return (
        np.where(_is_letter(codes) & (codes < FIRST_IDEOGRAPH_CODE_POINT), band_means, box_means) >= MIN_CHANGED_SHARE
    )


def _compute_enclosing_region(boxes: np.ndarray, width: float, height: float, margin: int = 2) -> Box:
    """Return the region of the page that contains `boxes`. It is non-empty even if they are all outside the page."""
    x0, y0 = np.floor(boxes[:, :2].min(axis=0) - margin).clip(0, np.floor([width, height]) - margin).tolist()
    x1, y1 = np.clip(boxes[:, 2:].max(axis=0) + margin, (x0 + margin, y0 + margin), (width, height)).tolist()
    return Box(x0, y0, x1, y1)


def _assign_layers(characters: PdfCharacters, bands: np.ndarray) -> np.ndarray:
    """Return a layer index per character that differs between overlapping runs, or -1 if its run overlaps none."""
    starts = np.flatnonzero(characters.starts_run)
    x0, y0, x1, y1 = merge_box_groups(bands, starts).T
    left, top, right, bottom = merge_box_groups(characters.boxes, starts).T + np.array([[0.5], [0.5], [-0.5], [-0.5]])
    layers = np.full(len(starts), -1)
    for batch_start in range(0, len(starts), RUN_BATCH_SIZE):
        batch = slice(batch_start, batch_start + RUN_BATCH_SIZE), None
        overlaps = (x0[batch] < right) & (x1[batch] > left) & (y0[batch] < bottom) & (y1[batch] > top)
        overlaps |= (left[batch] < x1) & (right[batch] > x0) & (top[batch] < y1) & (bottom[batch] > y0)
        np.fill_diagonal(overlaps[:, batch_start:], False)
        for run in np.flatnonzero(overlaps.any(axis=1)):
            used_layers = set(layers[overlaps[run]].tolist())
            layers[batch_start + run] = min(set(range(len(used_layers) + 1)) - used_layers)
    return np.asarray(layers.take(characters.run_numbers))


def _compute_middle_bands(boxes: np.ndarray, turns: np.ndarray, top: float, bottom: float) -> np.ndarray:
    """Return the band of each box between the fractions `top` and `bottom` of its text height."""
    bottom_inset = 1 - bottom
    insets = np.array(
        [(0, top, 0, -bottom_inset), (bottom_inset, 0, -top, 0), (0, bottom_inset, 0, -top), (top, 0, -bottom_inset, 0)]
    )
    extents = boxes[:, 2:] - boxes[:, :2]
    bands: np.ndarray = boxes + insets.take(turns, axis=0) * np.hstack([extents, extents])
    return bands


def _dilate_flags(flags: np.ndarray) -> np.ndarray:
    """Extend each true flag to the two characters on either side."""
    return np.convolve(flags, np.ones(5, bool))[2:-2]


def _is_letter(codes: np.ndarray) -> np.ndarray:
    return np.strings.isalnum(codes.view("U1"))
