"""Detect black, grey or coloured regions that consist of rectangles."""

from collections.abc import Iterator
from itertools import count, pairwise

import cv2
import numpy as np

from quote_lake.formats.pages.boxes import masks, ruled
from quote_lake.formats.pages.boxes.masks import MIN_BOX_POINTS, MIN_TINT_CONTRAST, Contour
from quote_lake.formats.pages.boxes.shape import BoxFill, BoxShape
from quote_lake.formats.pages.pixels import PageRaster, Pixels, crop_pixels
from quote_lake.schemas.pages import Box

MAX_DARK_LEVEL, COLOUR_TOLERANCE = 70, 30
"""In 8-bit levels: the lightest grey that counts as black, and the variation of one colour in a scan."""
MIN_FILL_SHARE = 0.9
"""A patch that fills more than this share of its bounding box is a single rectangle."""
MAX_SKEW_DEGREES = 3
MIN_RECTANGULAR_SHARE = 0.7
"""Rectangles cover at least this share of a redaction, and less of a photograph, a logo or a highlighter stroke."""


def find_filled_shapes(raster: PageRaster, rule_mask: Pixels) -> Iterator[BoxShape]:
    """Yield the filled boxes of `raster`.

    Dark boxes are detected first, so that one on a shaded cell is not merged with the shading.
    """
    # Blurring and downsampling convert dithered grey to a uniform tint.
    blurred = raster.blur() if raster.is_high_resolution else raster
    coarse = blurred.downsample() if raster.is_high_resolution else raster
    covered, group_ids = np.zeros_like(coarse.grey), count()
    for fill, mask in (
        (BoxFill.DARK, (coarse.grey < MAX_DARK_LEVEL).view(np.uint8)),
        (BoxFill.TINTED, coarse.compute_tint_mask(MIN_TINT_CONTRAST)),
    ):
        solid_mask = _compute_solid_mask(mask & ~covered, coarse)
        for contour in masks.find_outer_contours(solid_mask):
            patch_box, group_id = masks.compute_contour_box(contour, coarse), next(group_ids)
            patch = _extract_patch(contour, solid_mask)
            is_bar = _is_skewed_bar(contour, patch, coarse)
            for box in [patch_box] if is_bar else _split_into_boxes(patch, patch_box, fill, blurred, coarse):
                yield BoxShape(box, fill, ruled.is_between_rules(patch_box, raster, rule_mask), group_id, raster)
                crop_pixels(covered, box, coarse.scale)[:] = 1


def _compute_solid_mask(mask: Pixels, raster: PageRaster) -> Pixels:
    """Return the regions of `mask` that are thicker than text strokes, with letter-shaped holes filled in."""
    for hole, _ in masks.find_hole_contours(mask):
        _, _, width, height = cv2.boundingRect(hole)
        is_letter = width < height < 5 * MIN_BOX_POINTS * raster.scale
        is_stroke = cv2.contourArea(hole) < 1.2 * raster.scale * cv2.arcLength(hole, True)
        if is_letter or is_stroke:
            cv2.drawContours(mask, [hole], 0, (1,), cv2.FILLED)
    return masks.apply_opening(mask, raster, MIN_BOX_POINTS, MIN_BOX_POINTS)


def _extract_patch(contour: Contour, solid_mask: Pixels) -> Pixels:
    """Crop the component `contour` from `solid_mask`.

    If it is a rectangle with a large label, the label is filled in.
    """
    left, top, width, height = cv2.boundingRect(contour)
    filled = np.zeros((height, width), np.uint8)
    cv2.drawContours(filled, [contour], 0, (1,), cv2.FILLED, offset=(-left, -top))
    solid_part = filled & solid_mask[top : top + height, left : left + width]
    return filled if filled.mean() > MIN_FILL_SHARE and solid_part.sum() > 0.6 * filled.sum() else solid_part


def _is_skewed_bar(contour: Contour, patch: Pixels, raster: PageRaster) -> bool:
    """Return True for a long bar on a skewed scan, which fills its rotated rectangle but not its axis-aligned one."""
    _, sides, degrees = cv2.minAreaRect(contour)
    is_tilted = 0 < abs((degrees + 45) % 90 - 45) < MAX_SKEW_DEGREES
    is_long = patch.shape[1] > raster.to_pixels(10 * MIN_BOX_POINTS) and min(sides) > raster.to_pixels(MIN_BOX_POINTS)
    if not (is_tilted and is_long and patch.sum() > MIN_FILL_SHARE * sides[0] * sides[1]):
        return False
    return _is_uniform_tint(
        crop_pixels(raster.darkest_channel, masks.compute_contour_box(contour, raster), raster.scale)[patch > 0],
        raster,
    )


def _split_into_boxes(
    patch: Pixels, patch_box: Box, fill: BoxFill, raster: PageRaster, coarse: PageRaster
) -> list[Box]:
    """Return the rectangles that make up `patch`, or an empty list if it does not consist of rectangles."""
    slices = [
        coarse.to_points(slice_box).translate_by(patch_box.x0, patch_box.y0)
        for slice_box in _slice_patch(patch, coarse.to_pixels(MIN_BOX_POINTS / 2))
    ]
    # At this resolution, a line of small print also looks like a tint.
    if fill is BoxFill.TINTED and not any(box.height > MIN_BOX_POINTS + 1.5 for box in slices):
        return []
    is_large_letter = len(slices) > 1 and patch_box.width < min(patch_box.height, 5 * MIN_BOX_POINTS)
    if is_large_letter:
        return []
    boxes = [box for box in slices if _has_uniform_colour(box, raster) or _is_noisy_fill(box, coarse)]
    if sum(box.area for box in boxes) * coarse.scale**2 <= MIN_RECTANGULAR_SHARE * patch.sum():
        return []
    if fill is BoxFill.DARK:
        return boxes if _has_light_surroundings(patch_box, raster, max_dark_share=0.25) else []
    return (
        boxes
        if _has_light_surroundings(patch_box, raster, max_dark_share=0.5)
        and not _has_colourful_surroundings(patch_box, coarse)
        else []
    )


def _slice_patch(patch: Pixels, tolerance: int) -> Iterator[Box]:
    """Slice `patch` horizontally wherever its sides shift, as in a redacted paragraph. The boxes are in pixels."""
    if patch.mean() > MIN_FILL_SHARE:
        yield Box(0, 0, patch.shape[1], patch.shape[0])
        return
    steps = np.flatnonzero((patch[1:] != patch[:-1]).sum(axis=1) > tolerance) + 1
    for top, bottom in pairwise([0, *steps.tolist(), len(patch)]):
        ends = np.flatnonzero(np.diff(patch[top:bottom].mean(axis=0) > 0.5, prepend=False, append=False))
        for left, right in ends.reshape(-1, 2).tolist():
            if min(bottom - top, right - left) > tolerance:
                yield Box(left, top, right, bottom)


def _has_uniform_colour(box: Box, raster: PageRaster) -> bool:
    """Return True if `box` or its border has one colour.

    Bold or blurred letters also merge into a patch, but its border is not uniform.
    """
    is_small = box.width < 4 * MIN_BOX_POINTS or box.height < 1.7 * MIN_BOX_POINTS
    pixels = crop_pixels(raster.darkest_channel, box, raster.scale)
    is_pale = (pixels > raster.background_level - 3 * MIN_TINT_CONTRAST).mean() > (0.15 if is_small else 0.3)
    if is_pale:
        # A white label can cover much of a small box, but not its border.
        return _is_uniform_tint(pixels, raster) or _is_uniform_tint(
            _get_border_pixels(box.expand_by(-1), raster), raster, min_share=0.9
        )
    # An adjacent rule merges with the patch, so a large box is also tested at a larger inset.
    depths = (1,) if is_small else (1, 2.5)
    return any(_is_uniform_tint(_get_border_pixels(box.expand_by(-depth), raster), raster) for depth in depths)


def _is_uniform_tint(pixels: Pixels, raster: PageRaster, min_share: float = 0.72) -> bool:
    colour = np.median(pixels) if pixels.size else 255
    return bool(
        colour < raster.background_level - MIN_TINT_CONTRAST
        and (abs(pixels - colour) < COLOUR_TOLERANCE).mean() > min_share
    )


def _is_noisy_fill(box: Box, raster: PageRaster) -> bool:
    """Return True for a box that was printed and rescanned: larger and denser than any word."""
    is_large = box.height > 1.5 * MIN_BOX_POINTS and box.width > 5 * MIN_BOX_POINTS
    return is_large and bool(
        (
            crop_pixels(raster.darkest_channel, box, raster.scale) < raster.background_level - 2 * MIN_TINT_CONTRAST
        ).mean()
        > 0.85
    )


def _has_light_surroundings(box: Box, raster: PageRaster, max_dark_share: float) -> bool:
    """Return True if under `max_dark_share` of the area around `box` is dark, unlike in a photograph or a logo."""
    return bool(np.quantile(_get_border_pixels(box.expand_by(1.5), raster), max_dark_share) > 2 * MAX_DARK_LEVEL)


def _has_colourful_surroundings(box: Box, raster: PageRaster) -> bool:
    """Return True if `box` is surrounded by other saturated colours, like part of a coat of arms."""
    if raster.pixels.ndim == 2 or box.width > 12 * MIN_BOX_POINTS:
        return False
    nearby_pixels = crop_pixels(raster.pixels, box.expand_by(MIN_BOX_POINTS), raster.scale).reshape(-1, 3).astype(int)
    box_colour = np.median(crop_pixels(raster.pixels, box, raster.scale).reshape(-1, 3), axis=0)
    is_saturated, is_different = np.ptp(nearby_pixels, axis=1) > 100, abs(nearby_pixels - box_colour).max(axis=1) > 80
    return bool((is_saturated & is_different).mean() > 0.15)


def _get_border_pixels(box: Box, raster: PageRaster) -> Pixels:
    pixels = crop_pixels(raster.darkest_channel, box, raster.scale)
    return np.r_[pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]] if pixels.size else np.zeros(1)
