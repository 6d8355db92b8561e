"""Morphological and contour operations on binary masks. Sizes are in points."""

import cv2
import numpy as np

from quote_lake.formats.pages.pixels import PageRaster, Pixels
from quote_lake.schemas.pages import Box

MIN_BOX_POINTS = 6.0
"""A redaction covers at least one small letter."""
MIN_TINT_CONTRAST = 16
"""The minimum contrast of a box with the background, in 8-bit levels."""
type Contour = np.ndarray


def apply_opening(mask: Pixels, raster: PageRaster, width: float, height: float) -> Pixels:
    """Return the regions of `mask` that can contain a rectangle of `width` by `height`."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _create_kernel(raster, width, height))


def apply_closing(mask: Pixels, raster: PageRaster, width: float, height: float) -> Pixels:
    """Return `mask` with the gaps filled that cannot contain a rectangle of `width` by `height`."""
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _create_kernel(raster, width, height))


def dilate_mask(mask: Pixels) -> Pixels:
    """Dilate `mask` by one pixel in every direction."""
    return cv2.dilate(mask, np.ones((3, 3), np.uint8))


def find_outer_contours(mask: Pixels) -> list[Contour]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def find_hole_contours(mask: Pixels) -> list[tuple[Contour, int]]:
    """Return the contour of each hole in `mask`, with the index of its parent contour."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parents = hierarchy[0, :, 3].tolist() if contours else []
    return [(contour, parent) for contour, parent in zip(contours, parents, strict=True) if parent >= 0]


def compute_contour_box(contour: Contour, raster: PageRaster) -> Box:
    left, top, width, height = cv2.boundingRect(contour)
    return raster.to_points(Box(left, top, left + width, top + height))


def _create_kernel(raster: PageRaster, width: float, height: float) -> Pixels:
    return np.ones((raster.to_pixels(height) | 1, raster.to_pixels(width) | 1), np.uint8)
