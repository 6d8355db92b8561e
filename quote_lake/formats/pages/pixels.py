"""Page rasters as NumPy arrays. A `scale` is in pixels per point."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

import cv2
import numpy as np

from quote_lake.core import limits
from quote_lake.core.errors import UnreadableFileError
from quote_lake.schemas.pages import Box

type Pixels = np.ndarray
SCAN_SCALE = 200 / 72
MAX_RASTER_PIXELS = 24_000_000
MAX_STROKE_POINTS, MAX_GLYPH_POINTS = 4, 40
MIN_INK_CONTRAST = 60
"""In 8-bit grey levels."""
cv2.setNumThreads(1)  # Pages are already processed in parallel.


@dataclass(frozen=True)
class PageRaster:
    """A page rendered without its text layer, in grey or RGB."""

    pixels: Pixels
    scale: float

    @cached_property
    def grey(self) -> Pixels:
        return self.pixels if self.pixels.ndim == 2 else cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)

    @cached_property
    def darkest_channel(self) -> Pixels:
        """The minimum over the colour channels, in which yellow has the same contrast as black."""
        return self.pixels if self.pixels.ndim == 2 else reduce(cv2.min, cv2.split(self.pixels))

    @cached_property
    def background_level(self) -> int:
        """The grey level of the background, which is assumed to cover at least a fifth of the page."""
        sample = np.sort(self.darkest_channel[::8, ::8], axis=None)
        return int(sample[len(sample) * 4 // 5])

    @cached_property
    def ink_mask(self) -> Pixels:
        """A mask of the strokes that are darker than their surroundings and thin enough to be text."""
        kernel = np.ones((self.to_pixels(MAX_STROKE_POINTS) | 1,) * 2, np.uint8)
        return (cv2.morphologyEx(self.grey, cv2.MORPH_BLACKHAT, kernel) > MIN_INK_CONTRAST).view(np.uint8)

    @cached_property
    def glyph_boxes(self) -> np.ndarray:
        """The bounding boxes, in points, of the connected components that have the size of a letter or a word."""
        boxes = find_component_boxes(self.ink_mask) / self.scale
        widths, heights = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
        is_noise = (widths <= 1) | (heights <= 2.5)
        glyph_boxes: np.ndarray = boxes[~is_noise & (np.maximum(widths, heights) < MAX_GLYPH_POINTS)]
        return glyph_boxes

    @property
    def size(self) -> tuple[float, float]:
        return self.pixels.shape[1] / self.scale, self.pixels.shape[0] / self.scale

    @property
    def is_high_resolution(self) -> bool:
        """Whether the raster has the resolution for OCR, not that of the low-resolution first pass."""
        return self.scale > 2

    def to_points(self, box: Box) -> Box:
        return box.scale_by(1 / self.scale, 1 / self.scale)

    def to_pixels(self, points: float) -> int:
        return max(1, round(points * self.scale))

    def compute_tint_mask(self, min_contrast: int) -> Pixels:
        """Return a mask of the pixels that are more than `min_contrast` darker than the background."""
        return (self.darkest_channel < max(self.background_level - min_contrast, 0)).view(np.uint8)

    def count_glyphs_outside(self, boxes: Iterable[Box]) -> int:
        covered = np.zeros(np.ceil(self.size[::-1]).astype(int) + 1, bool)
        for box in boxes:
            crop_pixels(covered, box.expand_by(2), 1)[:] = True
        centre_x, centre_y = ((self.glyph_boxes[:, :2] + self.glyph_boxes[:, 2:]) / 2).astype(int).T
        return int(np.count_nonzero(~covered[centre_y, centre_x]))

    def blur(self) -> PageRaster:
        return PageRaster(cv2.GaussianBlur(self.pixels, (3, 3), 0.7), self.scale)

    def downsample(self) -> PageRaster:
        return PageRaster(cv2.resize(self.pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), self.scale / 2)

    def rotate(self, turns: int) -> PageRaster:
        return PageRaster(np.ascontiguousarray(np.rot90(self.pixels, turns)), self.scale) if turns else self


def crop_pixels(pixels: Pixels, box: Box, scale: float) -> Pixels:
    x0, y0, x1, y1 = (max(0, round(edge * scale)) for edge in box)
    return pixels[y0:y1, x0:x1]


def find_component_boxes(mask: Pixels) -> np.ndarray:
    """Return the bounding box, in pixels, of each connected component of `mask`."""
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return np.empty((0, 4))
    stats = cv2.connectedComponentsWithStats(mask[top : top + height, left : left + width])[2][1:]
    corners = stats[:, :2] + (left, top)
    return np.hstack([corners, corners + stats[:, 2:4]])


def compute_box_means(pixels: Pixels, scale: float, *box_sets: np.ndarray) -> list[np.ndarray]:
    """Return the mean pixel value of each box in each of `box_sets`. Pixels outside the raster count as zero."""
    height, width = pixels.shape
    integral = cv2.integral(pixels).ravel()
    edges = np.fmax(np.fmin(np.vstack(box_sets).T * scale, 1e6), -1e6)  # PDF coordinates may be infinite.
    x0, y0, x1, y1 = np.rint(edges).astype(np.intp, order="C")
    x1, y1 = np.maximum(x1, x0 + 1), np.maximum(y1, y0 + 1)
    left, right = (np.minimum(np.maximum(x, 0), width) for x in (x0, x1))
    top, bottom = (np.minimum(np.maximum(y, 0), height) * (width + 1) for y in (y0, y1))
    totals = integral[bottom + right] - integral[bottom + left] - integral[top + right] + integral[top + left]
    return list((totals / ((x1 - x0) * (y1 - y0))).reshape(len(box_sets), -1))


def merge_box_groups(boxes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return the bounding box of each group of consecutive `boxes`. `starts` has each group's first index."""
    return np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])


def limit_scale(scale: float, width: float, height: float) -> float:
    """Return `scale`, reduced if a page of `width` by `height` points would exceed `MAX_RASTER_PIXELS`."""
    return min(scale, math.sqrt(MAX_RASTER_PIXELS / max(width * height, 1)))


def validate_image_size(width: int, height: int) -> None:
    if width * height > limits.MAX_PIXELS:
        raise UnreadableFileError(
            f"an image of {width:,} by {height:,} is more than the limit of {limits.MAX_PIXELS:,} pixels"
        )
