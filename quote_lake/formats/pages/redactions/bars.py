"""Mark black bars in lines of news, which is otherwise not searched for redactions."""

import numpy as np

from quote_lake.formats.pages.boxes import masks
from quote_lake.formats.pages.boxes.filled import MAX_DARK_LEVEL
from quote_lake.formats.pages.boxes.masks import MIN_BOX_POINTS
from quote_lake.formats.pages.pixels import PageRaster
from quote_lake.formats.pages.tokens import PageToken
from quote_lake.schemas.pages import REDACTION_MARKER, Box


def insert_bar_gaps(runs: list[PageToken], background: PageRaster) -> list[PageToken]:
    """Return `runs` with a redaction marker attached to each run that adjoins a bar of similar height."""
    runs = list(runs)
    solid_mask = masks.apply_opening(
        (background.grey < MAX_DARK_LEVEL).view(np.uint8), background, 10, MIN_BOX_POINTS - 1
    )
    for contour in masks.find_outer_contours(solid_mask):
        bar = masks.compute_contour_box(contour, background)
        for index, run in enumerate(runs):
            if joined := _attach_gap(run, bar):
                runs[index] = joined
                break
    return runs


def _attach_gap(run: PageToken, bar: Box) -> PageToken | None:
    if not run.box.is_on_same_line(bar) or bar.height >= 2 * run.box.height:
        return None
    if abs(bar.x0 - run.box.x1) < run.size:
        return run._replace(text=f"{run.text} {REDACTION_MARKER}", box=run.box._replace(x1=bar.x1))
    if abs(run.box.x0 - bar.x1) < run.size:
        return run._replace(text=f"{REDACTION_MARKER} {run.text}", box=run.box._replace(x0=bar.x0))
    return None
