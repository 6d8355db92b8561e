"""Classify boxes, printed grounds and blank spans as redactions, and insert a marker for each in its line."""

from collections import Counter
from typing import NamedTuple

from quote_lake.formats.pages import grounds, layout
from quote_lake.formats.pages.boxes.shape import BoxShape
from quote_lake.formats.pages.redactions import blanks, boxed
from quote_lake.formats.pages.tokens import (
    LINE_HEIGHT_POINTS,
    PageToken,
    TokenRow,
    create_gap_token,
    select_words_outside,
)
from quote_lake.schemas.pages import Box

MAX_GROUND_TOKENS = 4
"""The maximum number of tokens that OCR splits one ground into, as in `5 1 2 e`."""


def replace_printed_grounds(row: TokenRow) -> list[tuple[Box, str]]:
    """Replace each ground code in `row` with a marker, in place, and return the boxes and codes.

    A ground printed without a box replaces withheld words, unless the line cites it.
    """
    may_have_ground = any(word.text.strip("([<")[:1] in "15" for word in row)
    if not may_have_ground or any(
        word.text.casefold().strip(".,:;()") in grounds.REDACTION_WORDS["citing"] for word in row
    ):
        return []
    replacements = []
    for start, _ in enumerate(row):
        for end in range(start + 1, start + 1 + MAX_GROUND_TOKENS):
            if ground := grounds.parse_exact_ground(" ".join(word.text for word in row[start:end])):
                box = Box.from_boxes(word.box for word in row[start:end])
                row[start:end] = [create_gap_token(box)]
                replacements.append((box, ground))
                break
    return replacements


MIN_INVENTORY_ASSESSMENTS = 3
MIN_ROW_WIDTH_POINTS = 25 * LINE_HEIGHT_POINTS


class DetectedRedaction(NamedTuple):
    box: Box
    grounds: list[str]
    evidence: str


def detect_redactions(words: list[PageToken], shapes: list[BoxShape]) -> tuple[list[TokenRow], list[DetectedRedaction]]:
    """Return the rows of the page, with a marker per redaction, and the redactions.

    An inventory cites grounds and has empty cells, so only boxes count as redactions there.
    """
    is_inventory = _is_inventory(words)
    shapes = [shape for shape in shapes if not (is_inventory and _may_be_cell(shape))]
    redactions = [DetectedRedaction(box, label, "box") for box, label in boxed.find_box_redactions(words, shapes)]
    boxes = [redaction.box for redaction in redactions]
    rows = layout.group_into_rows(select_words_outside(words, boxes) + list(map(create_gap_token, boxes)))
    if is_inventory:
        return rows, redactions
    for row in rows:
        redactions += [DetectedRedaction(box, [ground], "ground") for box, ground in replace_printed_grounds(row)]
    for row, blank_box in blanks.find_blank_redactions(rows):
        row[:] = sorted([*row, create_gap_token(blank_box)], key=lambda word: word.box)
        redactions.append(DetectedRedaction(blank_box, [], "blank"))
    return rows, redactions


def _is_inventory(words: list[PageToken]) -> bool:
    """Return True if assessment terms are aligned in a column, or side by side in a table header."""
    assessment_boxes = [word.box for word in words if word.text.casefold() in grounds.REDACTION_WORDS["assessments"]]
    if len(assessment_boxes) < MIN_INVENTORY_ASSESSMENTS:
        return False
    columns = Counter(round(box.x0 / 4) for box in assessment_boxes)
    lines = Counter(round(box.y0 / 4) for box in assessment_boxes)
    return max(columns.values()) >= MIN_INVENTORY_ASSESSMENTS or 1 < len(lines) < len(assessment_boxes)


def _may_be_cell(shape: BoxShape) -> bool:
    return not shape.is_dark and (shape.is_cell or shape.box.width > MIN_ROW_WIDTH_POINTS)
