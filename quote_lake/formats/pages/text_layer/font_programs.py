"""Decode a glyph of an embedded font from the font's tables or, if those were stripped, from its shape."""

import unicodedata
from functools import cached_property
from io import BytesIO
from typing import Any

import cv2
import numpy as np
from fontTools import agl
from fontTools.cffLib import CFFFontSet
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

from quote_lake.formats.pages.text_layer.actual_text import LIGATURES

MIN_SHAPE_SIMILARITY = 0.75
RASTER_SIZE_PIXELS = 64
type Contours = list[np.ndarray]


class FontProgram:
    def __init__(self, program: bytes) -> None:
        self._tables: Any = {}
        if program[0] == 1:  # A bare Compact Font Format program, without OpenType tables.
            font_set = CFFFontSet()
            font_set.decompile(BytesIO(program), None)
            self._glyphs, self._glyph_order, self._units_per_em = (
                font_set[0].CharStrings,
                font_set[0].charset,
                1 / font_set[0].FontMatrix[0],
            )
        else:
            font = self._tables = TTFont(BytesIO(program))
            self._glyphs, self._glyph_order, self._units_per_em = (
                font.getGlyphSet(),
                font.getGlyphOrder(),
                font["head"].unitsPerEm,
            )
        self._outlines: dict[str, Contours] = {}

    def map_composite_codes(self, glyph_ids: list[int] | None) -> dict[int, str]:
        """Return the glyph names of a composite font by character code."""
        if self._glyph_order[-1].startswith("cid"):
            return {int(name[3:]): name for name in self._glyph_order[1:]}
        glyph_indices = range(len(self._glyph_order)) if glyph_ids is None else glyph_ids
        return {
            code: self._glyph_order[glyph]
            for code, glyph in enumerate(glyph_indices)
            if 0 < glyph < len(self._glyph_order)
        }

    def map_simple_codes(self) -> dict[int, str]:
        """Return the glyph names of a simple font by character code."""
        cmap_tables = self._tables["cmap"].tables if "cmap" in self._tables else []
        return {
            code % 0xF000: name for table in cmap_tables for code, name in table.cmap.items() if code % 0xF000 < 256
        }

    def compute_bounds(self, name: str) -> tuple[float, ...] | None:
        if not (contours := self._get_contours(name)):
            return None
        points = np.vstack(contours)
        return *points.min(axis=0).tolist(), *points.max(axis=0).tolist()

    def render_glyph(self, name: str) -> np.ndarray:
        """Return a bitmap of the glyph `name`, scaled to fill a square."""
        contours = self._get_contours(name)
        heights = np.vstack(contours)[:, 1]
        return cv2.resize(
            _rasterize_contours(contours, heights.min(), heights.max()), (32, 32), interpolation=cv2.INTER_AREA
        )

    def decode_glyph(self, name: str, letters: dict[str, str]) -> str | None:
        """Return the text of the glyph `name`, or None. `letters` has the PDF's Unicode mappings by glyph name."""
        letters = self._text_by_glyph | letters
        decoded = self._decode_by_tables(name, letters, depth=4) or self._decode_by_shape(name, letters)
        return decoded and unicodedata.normalize("NFKC", decoded)

    @cached_property
    def _text_by_glyph(self) -> dict[str, str]:
        mapped = (self._tables["cmap"].getBestCmap() if "cmap" in self._tables else None) or {}
        letters = {name: agl.toUnicode(name) for name in self._glyph_order} | {
            name: chr(c) for c, name in mapped.items()
        }
        return {name: text for name, text in letters.items() if text and text.isprintable()}

    @cached_property
    def _components_by_glyph(self) -> dict[str, list[str]]:
        """The glyphs that each ligature and alternate replaces, from the GSUB table."""
        lookups = self._tables["GSUB"].table.LookupList if "GSUB" in self._tables else None
        components: dict[str, list[str]] = {}
        for lookup in lookups.Lookup if lookups else ():
            for table in (getattr(subtable, "ExtSubTable", subtable) for subtable in lookup.SubTable):
                for first, ligatures in getattr(table, "ligatures", {}).items():
                    components |= {ligature.LigGlyph: [first, *ligature.Component] for ligature in ligatures}
                for base_glyph, substitute in getattr(table, "mapping", {}).items():
                    if isinstance(substitute, str):
                        components.setdefault(substitute, [base_glyph])
        return components

    def _decode_by_tables(self, name: str, letters: dict[str, str], depth: int) -> str:
        if name in letters or not depth:
            return letters.get(name, "")
        parts = [self._decode_by_tables(part, letters, depth - 1) for part in self._components_by_glyph.get(name, ())]
        return "".join(parts) if all(parts) else ""

    def _decode_by_shape(self, name: str, letters: dict[str, str]) -> str | None:
        """Return the ligature whose concatenated letters are most similar to the glyph `name`, or None."""
        names = {text: name for name, text in letters.items() if len(text) == 1}
        contours, scores = self._get_contours(name), {}
        for ligature in LIGATURES:
            if all(letter in names and self._get_contours(names[letter]) for letter in ligature):
                similarity = _compute_shape_similarity(
                    contours, self._concatenate_glyphs([names[letter] for letter in ligature])
                )
                # Penalise these rare ligatures, because fh resembles ffi.
                scores[ligature] = similarity - 0.03 * (ligature[-1] in "bhjk")
        return max(scores, key=scores.__getitem__) if max(scores.values(), default=0) > MIN_SHAPE_SIMILARITY else None

    def _concatenate_glyphs(self, names: list[str]) -> Contours:
        contours: Contours = []
        advance = 0.0
        for name in names:
            contours += [contour + np.array([advance, 0]) for contour in self._get_contours(name)]
            advance += self._glyphs[name].width / self._units_per_em
        return contours

    def _get_contours(self, name: str) -> Contours:
        if name not in self._outlines:
            pen = _PolygonPen(self._glyphs)
            self._glyphs[name].draw(pen)
            self._outlines[name] = [np.array(points) / self._units_per_em for points in pen.contours if len(points) > 2]
        return self._outlines[name]


class _PolygonPen(BasePen):  # type: ignore[misc]
    def __init__(self, glyphs: Any) -> None:
        super().__init__(glyphs)
        self.contours: list[list[Any]] = []

    def _moveTo(self, point: Any) -> None:  # noqa: N802
        self.contours.append([point])

    def _lineTo(self, point: Any) -> None:  # noqa: N802
        self.contours[-1].append(point)

    def _curveToOne(self, *points: Any) -> None:  # noqa: N802
        controls = np.array([self._getCurrentPoint(), *points])
        self.contours[-1] += [np.array([1, 3, 3, 1]) / 8 @ controls, points[-1]]


def _compute_shape_similarity(one: Contours, other: Contours) -> float:
    first, second = (
        cv2.GaussianBlur(_rasterize_contours(contours, -0.3, 0.9), (0, 0), 1.5).ravel() for contours in (one, other)
    )
    width_ratio = np.ptp(np.vstack(one)[:, 0]) / np.ptp(np.vstack(other)[:, 0])
    return float(np.corrcoef(first, second)[0, 1] - 0.5 * abs(np.log(width_ratio)))


def _rasterize_contours(contours: Contours, bottom: float, top: float) -> np.ndarray:
    x_coordinates = np.vstack(contours)[:, 0]
    extent = max(np.ptp(x_coordinates), 0.01), min(bottom - top, -0.01)
    bitmap = np.zeros((RASTER_SIZE_PIXELS, RASTER_SIZE_PIXELS), np.uint8)
    for contour in contours:
        points = (contour - (x_coordinates.min(), top)) / extent * (RASTER_SIZE_PIXELS - 1)
        cv2.fillPoly(bitmap, [points.round().astype(np.int32)], (255,))
    return bitmap
