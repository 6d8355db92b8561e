"""Decode glyphs that have no Unicode mapping. Most are ligatures, without which `efter` would be read as `eer`.

The glyph's bounding box from PDFium identifies it among the unmapped glyphs of its font. If two have the same bounds,
as fi and fl may, their bitmaps are compared with the rendered glyph.
"""

import ctypes
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from quote_lake.formats.pages.text_layer.characters import PdfCharacters
from quote_lake.schemas.pages import UNKNOWN_GLYPH, Box

if TYPE_CHECKING:
    from quote_lake.formats.pages.text_layer.fonts import UnmappedGlyph

BOUNDS_TOLERANCE_EMS = 0.03
"""PDFium's glyph bounds differ slightly from those in the font program."""
TIE_TOLERANCE_EMS = 0.004


class GlyphObservation(NamedTuple):
    """The properties of a glyph that PDFium exposes."""

    font_name: str
    font_checksum: int
    code: int
    bounds: tuple[float, ...]


def decode_glyphs(content: Path | bytes, page_index: int, characters: PdfCharacters, rows: np.ndarray) -> Iterator[str]:
    boxes = map(Box._make, characters.get_tight_boxes(rows).tolist())
    candidate_cache = _get_candidate_cache(content)
    page_candidates: dict[tuple[float, ...], list[UnmappedGlyph]] = {}
    for row, font, box in zip(rows.tolist(), characters.get_fonts(rows), boxes, strict=True):
        key = font, characters.codes[row], round(box.width, 2), round(box.height, 2)
        if key not in page_candidates:
            observation = _observe_glyph(characters.textpage, int(characters.indices[row]))
            if observation not in candidate_cache:
                candidate_cache[observation] = _find_candidate_glyphs(content, page_index, observation)
            page_candidates[key] = candidate_cache[observation]
        match page_candidates[key]:
            case []:
                yield UNKNOWN_GLYPH
            case [glyph_match]:
                yield glyph_match.text
            case candidates:
                yield _select_most_similar_glyph(candidates, characters, row, box).text


@lru_cache(1)
def _get_candidate_cache(content: Path | bytes) -> dict[GlyphObservation, list[UnmappedGlyph]]:
    """Return the cache for the file `content`. It persists across page ranges, because pdfminer.six is slow."""
    return {}


def _find_candidate_glyphs(content: Path | bytes, page: int, observation: GlyphObservation) -> list[UnmappedGlyph]:
    # Imported on first use, because pdfminer.six and fontTools are slow to import and rarely needed.
    from quote_lake.formats.pages.text_layer import fonts

    matching_fonts = fonts.find_fonts(content, page, observation.font_name)
    if named_texts := [
        font.named_codes[observation.code] for font in matching_fonts if observation.code in font.named_codes
    ]:
        return [fonts.UnmappedGlyph(observation.code, named_texts[0], observation.bounds, np.empty(0))]

    def compute_distance(glyph: UnmappedGlyph) -> float:
        return float(np.abs(np.subtract(glyph.bounds, observation.bounds)) @ (1, 1, 1, 0.2))

    nearby_glyphs = [
        glyph
        for font in matching_fonts
        for glyph in font.unmapped_glyphs
        if compute_distance(glyph) < BOUNDS_TOLERANCE_EMS
    ]
    nearby_glyphs = [glyph for glyph in nearby_glyphs if glyph.code == observation.code] or nearby_glyphs
    min_distance = min(map(compute_distance, nearby_glyphs), default=0)
    return list(
        {
            glyph.text: glyph for glyph in nearby_glyphs if compute_distance(glyph) < min_distance + TIE_TOLERANCE_EMS
        }.values()
    )


def _select_most_similar_glyph(
    glyphs: list[UnmappedGlyph], characters: PdfCharacters, row: int, box: Box
) -> UnmappedGlyph:
    shape = glyphs[0].bitmap.shape
    rendered = characters.canvas.render(2 * shape[0] / max(box.width, box.height), is_grey=True, region=box)
    upright = np.rot90(cv2.resize(rendered, shape, interpolation=cv2.INTER_AREA), characters.directions[row])
    return max(glyphs, key=lambda glyph: abs(np.corrcoef(glyph.bitmap.ravel(), upright.ravel())[0, 1]))


def _observe_glyph(textpage: pypdfium2.PdfTextPage, index: int) -> GlyphObservation:
    font = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(textpage.raw, index))
    name, length = ctypes.create_string_buffer(256), ctypes.c_size_t()
    pdfium.FPDFFont_GetBaseFontName(font, name, len(name))
    pdfium.FPDFFont_GetFontData(font, None, 0, length)
    program = (ctypes.c_uint8 * length.value)()
    pdfium.FPDFFont_GetFontData(font, program, length, length)
    code = pdfium.FPDFText_GetUnicode(textpage.raw, index)
    return GlyphObservation(
        name.value.decode(errors="replace"), zlib.crc32(program), code, _compute_glyph_bounds(textpage, index)
    )


def _compute_glyph_bounds(textpage: pypdfium2.PdfTextPage, index: int) -> tuple[float, ...]:
    """Return the bounds of the character at `index` in ems from its origin, as in the font program."""
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(textpage.raw, index, matrix)
    pdfium.FPDFText_GetCharOrigin(textpage.raw, index, x, y)
    size = pdfium.FPDFText_GetFontSize(textpage.raw, index)
    area = (matrix.a * matrix.d - matrix.b * matrix.c) * size or 1
    left, bottom, right, top = textpage.get_charbox(index)
    corners = (left - x.value, bottom - y.value), (right - x.value, top - y.value)
    xs = sorted((dx * matrix.d - dy * matrix.c) / area for dx, dy in corners)
    ys = sorted((dy * matrix.a - dx * matrix.b) / area for dx, dy in corners)
    return tuple(round(edge, 3) for edge in (xs[0], ys[0], xs[1], ys[1]))
