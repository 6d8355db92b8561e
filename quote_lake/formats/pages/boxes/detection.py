"""Detect filled and outlined boxes in a page raster. `redactions` classifies them."""

from quote_lake.formats.pages.boxes import filled, ruled
from quote_lake.formats.pages.boxes.masks import MIN_TINT_CONTRAST
from quote_lake.formats.pages.boxes.shape import BoxShape
from quote_lake.formats.pages.pixels import PageRaster
from quote_lake.schemas.pages import Box


def find_shapes(raster: PageRaster) -> list[BoxShape]:
    if not raster.compute_tint_mask(MIN_TINT_CONTRAST).any():
        return []
    rule_mask = ruled.compute_rule_mask(raster)
    filled_shapes = list(filled.find_filled_shapes(raster, rule_mask))
    frames = [frame for frame in ruled.find_frames(raster, rule_mask) if not _is_filled(frame.box, filled_shapes)]
    return [shape for shape in filled_shapes + frames if not _is_at_edge(shape.box, raster)]


def _is_filled(frame: Box, filled_shapes: list[BoxShape]) -> bool:
    return any(frame.compute_overlap_share(shape.box) > 0.6 for shape in filled_shapes)


def _is_at_edge(box: Box, raster: PageRaster) -> bool:
    """Return True if `box` touches the page edge, like a scanner shadow, a banner or a background."""
    width, height = raster.size
    return min(box.x0, box.y0, width - box.x1, height - box.y1) < 1
