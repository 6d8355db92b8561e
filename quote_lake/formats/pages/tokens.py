"""The intermediate representation of the words of a page. Boxes are in points."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from quote_lake.schemas.pages import REDACTION_MARKER, Box

LINE_HEIGHT_POINTS = 13.0
MAX_OCR_CONFIDENCE = 0.99


class PageToken(NamedTuple):
    text: str
    box: Box
    size: float
    is_bold: bool = False
    confidence: float = 1.0

    @property
    def is_from_text_layer(self) -> bool:
        return self.confidence > MAX_OCR_CONFIDENCE


type TokenRow = list[PageToken]


def create_gap_token(box: Box) -> PageToken:
    """Return the redaction marker for `box`. That of a multi-line box is placed on its first line."""
    bottom = box.y1 if box.height < 2 * LINE_HEIGHT_POINTS else box.y0 + LINE_HEIGHT_POINTS
    return PageToken(REDACTION_MARKER, box._replace(y1=bottom), 0.0)


def select_words_inside(
    words: Sequence[PageToken], boxes: Iterable[Box], min_share: float = 0.5
) -> list[list[PageToken]]:
    """Return, for each of `boxes`, the `words` that have more than `min_share` of their area inside it."""
    x0, y0, x1, y1 = np.array([word.box for word in words]).reshape(-1, 4).T
    min_overlap, words_per_box = (x1 - x0) * (y1 - y0) * min_share, []
    for box in boxes:
        overlap_x = np.maximum(np.minimum(x1, box.x1) - np.maximum(x0, box.x0), 0)
        overlap_y = np.minimum(y1, box.y1) - np.maximum(y0, box.y0)
        words_per_box.append([words[index] for index in np.flatnonzero(overlap_x * overlap_y > min_overlap).tolist()])
    return words_per_box


def select_words_outside(words: Sequence[PageToken], boxes: Sequence[Box], min_share: float = 0.5) -> list[PageToken]:
    """Return the `words` that have no more than `min_share` of their area inside any one of `boxes`."""
    if not (words and boxes):
        return list(words)
    covered = {word for box_words in select_words_inside(words, boxes, min_share) for word in box_words}
    return [word for word in words if word not in covered]
