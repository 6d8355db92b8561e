"""Detect the horizontal and vertical lines of a page, and the frames and tables that they form."""

from collections import Counter

import cv2
import numpy as np

from quote_lake.formats.pages.boxes import masks
from quote_lake.formats.pages.boxes.masks import MIN_BOX_POINTS, MIN_TINT_CONTRAST, Contour
from quote_lake.formats.pages.boxes.shape import BoxFill, BoxShape
from quote_lake.formats.pages.pixels import PageRaster, Pixels, crop_pixels
from quote_lake.schemas.pages import Box

MIN_FRAME_WIDTH_POINTS = 10
"""A frame is wider than any letter of the body text."""
MIN_RULE_LENGTH_POINTS = 24
"""Longer than any stroke of a letter in a heading."""
MAX_INK_SHARE = 0.42
"""The maximum share of a frame that its label covers."""


def compute_rule_mask(raster: PageRaster) -> Pixels:
    """Return a mask of the horizontal and vertical lines, joined at their corners."""
    ink = raster.compute_tint_mask(3 * MIN_TINT_CONTRAST)
    horizontal, vertical = (
        masks.apply_opening(ink, raster, MIN_FRAME_WIDTH_POINTS + 1, 0),
        masks.apply_opening(ink, raster, 0, MIN_BOX_POINTS),
    )
    if raster.is_high_resolution:
        horizontal |= _join_line_fragments(masks.apply_opening(horizontal, raster, 16, 0), ink, raster, max_gap=70)
        vertical |= _join_line_fragments(vertical.T, ink.T, raster, max_gap=3).T
    return masks.apply_closing(horizontal | vertical, raster, 1.5, 1.5)


def find_frames(raster: PageRaster, rule_mask: Pixels) -> list[BoxShape]:
    """Return the outlined boxes in `rule_mask`. Frames that share lines are marked as table cells."""
    frame_holes = [(hole, parent) for hole, parent in masks.find_hole_contours(rule_mask) if _is_frame(hole, raster)]
    cell_counts = Counter(parent for _, parent in frame_holes)
    return [
        BoxShape(
            masks.compute_contour_box(hole, raster).expand_by(0.5),
            BoxFill.NONE,
            cell_counts[parent] > 1,
            -1 - parent,
            raster,
        )
        for hole, parent in frame_holes
    ]


def is_between_rules(box: Box, raster: PageRaster, rule_mask: Pixels) -> bool:
    """Return True if vertical rules continue from both sides of `box`, above or below it."""
    rule_length = 2 * MIN_BOX_POINTS

    def has_rule(x: float, top: float) -> bool:
        band = crop_pixels(rule_mask, Box(x - 2, top, x + 2, top + rule_length), raster.scale)
        return bool(band.size and band.any(axis=1).mean() > 0.8 and band.mean() < 0.4)

    return any(has_rule(box.x0, top) and has_rule(box.x1, top) for top in (box.y0 - rule_length, box.y1))


def compute_grid_mask(raster: PageRaster) -> Pixels:
    """Return a mask of the table rules.

    Underlines, which have no vertical part, are excluded: erasing them would erase descenders.
    """
    vertical = masks.apply_opening(raster.ink_mask, raster, 0, MIN_RULE_LENGTH_POINTS)
    if not vertical.any():
        return vertical.view(bool)
    lines = masks.dilate_mask(vertical | masks.apply_opening(raster.ink_mask, raster, MIN_RULE_LENGTH_POINTS, 0))
    _, component_labels = cv2.connectedComponents(lines)
    return np.isin(component_labels, np.unique(component_labels[vertical.view(bool)]), kind="table")


def _join_line_fragments(lines: Pixels, ink: Pixels, raster: PageRaster, max_gap: float) -> Pixels:
    """Join the parts of `lines` that have `ink` fragments between them, because scanning breaks up thin lines."""
    dilated = masks.dilate_mask(lines)
    fragments = masks.apply_closing(masks.dilate_mask(ink), raster, 2, 0)
    return masks.dilate_mask(masks.apply_closing(dilated, raster, max_gap, 0) & fragments & ~dilated)


def _is_frame(hole: Contour, raster: PageRaster) -> bool:
    box = masks.compute_contour_box(hole, raster)
    if box.height < MIN_BOX_POINTS - 1 or box.width < MIN_FRAME_WIDTH_POINTS:
        return False
    # Overlapping frames are not exactly rectangular, but a small non-rectangular hole is a gap between bold letters.
    rectangularity = cv2.contourArea(hole) / (box.area * raster.scale**2)
    is_rectangular = rectangularity > (0.65 if box.width > 3 * MIN_FRAME_WIDTH_POINTS else 0.8)
    is_ink = crop_pixels(raster.grey, box, raster.scale) < raster.background_level / 2
    return bool(is_rectangular and is_ink.mean() < MAX_INK_SHARE)
