"""Detect text that overflows its table cell. It is invisible, but it is not a failed redaction."""

import ctypes
from collections.abc import Iterator

import numpy as np
import pypdfium2.raw as pdfium

from quote_lake.formats.pages.text_layer.characters import PdfCharacters


def find_clipped_characters(characters: PdfCharacters, is_visible: np.ndarray) -> np.ndarray:
    """Flag the invisible characters outside a clipping path that contains a visible part of their run."""
    runs, centres = characters.run_numbers, (characters.boxes[:, :2] + characters.boxes[:, 2:]) / 2
    is_clipped = np.zeros(len(characters), bool)
    for run in np.intersect1d(runs[is_visible], runs[~is_visible]):
        rows = np.flatnonzero(runs == run)
        for clip in _iter_clip_bounds(characters.get_text_objects(rows[~is_visible[rows]])[0]):
            [box] = characters.canvas.to_display_boxes(np.array([clip]))
            is_within = ((box[:2] < centres[rows]) & (centres[rows] < box[2:])).all(axis=1)
            is_clipped[rows] |= ~is_within & is_within[is_visible[rows]].any()
    return is_clipped & ~is_visible


def _iter_clip_bounds(text_object: int) -> Iterator[list[float]]:
    """Yield the bounding box of each clipping path of `text_object`."""
    clip = pdfium.FPDFPageObj_GetClipPath(ctypes.cast(text_object, pdfium.FPDF_PAGEOBJECT))
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
        points = [
            (x.value, y.value)
            for index in range(pdfium.FPDFClipPath_CountPathSegments(clip, path))
            if pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
        ]
        if points:
            yield [*np.min(points, axis=0), *np.max(points, axis=0)]
