"""A box detected in a page raster, and its content."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import cv2
import numpy as np

from quote_lake.formats.pages.boxes import masks
from quote_lake.formats.pages.pixels import PageRaster, Pixels, crop_pixels, find_component_boxes
from quote_lake.schemas.pages import Box

BORDER_WIDTH_POINTS, MIN_LETTER_HEIGHT_POINTS = 1.3, 2.2
"""The width of a box's border, and the height below which a component is noise, not a letter."""
MIN_CONTENT_CONTRAST = 30
"""The minimum contrast between a box's content and its fill colour, in 8-bit levels."""


class BoxFill(Enum):
    DARK = auto()
    TINTED = auto()
    NONE = auto()


@dataclass(frozen=True)
class BoxShape:
    box: Box
    fill: BoxFill
    is_cell: bool
    """Whether the box is part of a table grid."""
    group_id: int
    """Equal for boxes that were sliced from one patch or that share their lines."""
    raster: PageRaster

    @property
    def is_dark(self) -> bool:
        return self.fill is BoxFill.DARK

    @property
    def is_plain_cell(self) -> bool:
        """Whether the box is an unfilled or shaded table cell. A black cell is a redaction."""
        return self.is_cell and not self.is_dark

    @cached_property
    def content(self) -> Pixels:
        """The content of the box, normalised to black on white, without the border."""
        grey = crop_pixels(self.raster.grey, self.box, self.raster.scale)
        colour = np.full_like(grey, np.median(grey[::2, ::2]))
        lighter = self._mask_difference(cv2.subtract(grey, colour), is_light=True)
        darker = self._mask_difference(cv2.subtract(colour, grey), is_light=False)
        content = max(
            lighter, darker, key=lambda candidate: (self._crop_border(candidate) > MIN_CONTENT_CONTRAST + 5).sum()
        )
        return 255 - cv2.convertScaleAbs(content, alpha=255 / self._crop_border(content).max(initial=1))

    @cached_property
    def content_box(self) -> Box | None:
        """The bounding box of `content` on the page, ignoring noise. None if the box is empty."""
        letter_boxes = [
            component
            for component in self._component_boxes
            if component.height >= max(MIN_LETTER_HEIGHT_POINTS, 0.55 * self.max_component_height)
        ]
        return Box.from_boxes(letter_boxes).translate_by(self.box.x0, self.box.y0) if letter_boxes else None

    @cached_property
    def max_component_height(self) -> float:
        return max((component.height for component in self._component_boxes), default=0.0)

    @cached_property
    def _component_boxes(self) -> list[Box]:
        boxes = find_component_boxes((self.content < 140).view(np.uint8)) / self.raster.scale
        return list(map(Box._make, boxes.tolist()))

    def _mask_difference(self, difference: Pixels, is_light: bool) -> Pixels:
        """Return `difference` from the fill colour, set to zero outside the content."""
        mask = difference > max(MIN_CONTENT_CONTRAST, 0.45 * self._crop_border(difference).max(initial=0))
        masked: Pixels = difference * masks.dilate_mask(self._remove_border_components(mask, is_light))
        return masked

    def _crop_border(self, pixels: Pixels) -> Pixels:
        border = self.raster.to_pixels(BORDER_WIDTH_POINTS)
        return pixels[border:-border, border:-border]

    def _remove_border_components(self, mask: Pixels, is_light: bool) -> Pixels:
        """Remove from `mask` the frame of the box, and the rules and background that extend into its sides."""
        _, component_labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        (rows, columns), to_pixels = mask.shape, self.raster.to_pixels
        left, top, width, height, area = stats.T
        is_at_side = (left == 0) | (top == 0) | (left + width == columns) | (top + height == rows)
        is_rule = np.minimum(width, height) < to_pixels(2.5)
        is_background = (width > to_pixels(12)) & is_light
        is_corner = (width + height > to_pixels(30)) & (area < to_pixels(1.5) * (width + height))
        is_frame = (width > 0.9 * columns) & (height > 0.8 * rows)
        is_content = ~(is_at_side & (is_rule | is_background | is_corner) | is_frame)
        is_content[0] = False  # Label 0 is the background.
        content_mask: Pixels = is_content[component_labels].view(np.uint8)
        return content_mask
