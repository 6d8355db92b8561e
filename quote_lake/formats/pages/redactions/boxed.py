"""Distinguish redaction boxes from shading, tables, forms and figures."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quote_lake.formats.pages import grounds
from quote_lake.formats.pages.boxes.shape import BoxFill, BoxShape
from quote_lake.formats.pages.tokens import LINE_HEIGHT_POINTS, PageToken, select_words_inside
from quote_lake.schemas.pages import REDACTION_MARKER, Box

MAX_LABEL_WORDS = 8
MIN_WORD_CONFIDENCE = 0.75
"""OCR also recognises words in noise, but rarely with this confidence."""
MIN_FORM_FIELDS = 3
_WORD_PATTERN, _LONG_WORD_PATTERN = re.compile(r"[^\W\d]{3,}"), re.compile(r"[^\W\d]{8,}")


class BoxCandidate(NamedTuple):
    shape: BoxShape
    words: list[PageToken]
    label: list[str] | None
    """The ground codes on the box: an empty list for a partly legible label, None for no label."""


def find_box_redactions(words: list[PageToken], shapes: list[BoxShape]) -> list[tuple[Box, list[str]]]:
    """Return each redaction box among `shapes` with its ground codes."""
    if not shapes:
        return []
    words_per_shape = select_words_inside(
        [word for word in words if word.text != REDACTION_MARKER], [shape.box for shape in shapes]
    )
    candidates = [
        BoxCandidate(shape, shape_words, _parse_label(shape, shape_words))
        for shape, shape_words in zip(shapes, words_per_shape, strict=True)
    ]
    redactions = _select_redactions(
        candidates, layout_shapes=_find_form_fields(words, shapes) + _find_logo_fragments(shapes)
    )
    labelled_boxes = [(candidate.shape.box, candidate.label or []) for candidate in redactions]
    return [
        (box, label)
        for box, label in labelled_boxes
        if not any(_encloses_box(other, box) for other, _ in labelled_boxes)
    ]


def _select_redactions(candidates: list[BoxCandidate], layout_shapes: list[BoxShape]) -> Iterator[BoxCandidate]:
    """Yield the `candidates` that are redactions: labelled boxes, and unlabelled ones depending on their group.

    `layout_shapes` are known to belong to a form or a letterhead.
    """
    labelled_groups = {candidate.shape.group_id for candidate in candidates if candidate.label is not None}
    # Shading, highlighting and logos extend beyond their words, so one box with ordinary text excludes its whole group.
    text_groups = {
        candidate.shape.group_id
        for candidate in candidates
        if candidate.label is None and _has_ordinary_words(candidate)
    }
    figure_groups = {candidate.shape.group_id for candidate in candidates if _is_figure(candidate.shape)} | {
        shape.group_id for shape in layout_shapes
    }
    excluded_groups = text_groups | (figure_groups - labelled_groups)
    for candidate in candidates:
        group_id = candidate.shape.group_id
        if candidate.label is not None or (
            group_id not in excluded_groups and (group_id in labelled_groups or _is_bar(candidate.shape.box))
        ):
            yield candidate


def _parse_label(shape: BoxShape, words: list[PageToken]) -> list[str] | None:
    """Return the ground codes in the `words` on `shape`, or None if they are not a label or only mention a ground."""
    text = " ".join(word.text for word in words)
    if not text or len(_WORD_PATTERN.findall(text)) > MAX_LABEL_WORDS:
        return None
    codes = grounds.find_grounds(text)
    if not codes:
        may_be_amount = shape.is_cell and not text[-1].isalpha()
        return [] if grounds.is_partly_legible(text) and not may_be_amount else None
    is_section_number = set(codes) <= grounds.SECTION_LIKE_CODES and (
        shape.is_plain_cell or _LONG_WORD_PATTERN.search(text)
    )
    return None if is_section_number else codes


def _has_ordinary_words(candidate: BoxCandidate) -> bool:
    is_confident = [
        word.confidence >= MIN_WORD_CONFIDENCE for word in candidate.words for char in word.text if char.isalpha()
    ]
    has_live_text = any(word.is_from_text_layer for word in candidate.words)
    return sum(is_confident) >= max(3, len(is_confident) / 3) or (has_live_text and not candidate.shape.is_dark)


def _is_figure(shape: BoxShape) -> bool:
    """Return True if `shape` is a table cell, a logo, a chart or a photograph."""
    if shape.is_plain_cell:
        return True
    if not shape.content_box:
        return False
    # Some redaction tools scale a label to fill its box, and OCR may fail on it.
    is_line = all(box.width > 2 * box.height for box in (shape.box, shape.content_box))
    may_be_label = shape.fill is BoxFill.TINTED and is_line
    return not _is_oblong(shape.box) or (shape.max_component_height > 1.5 * LINE_HEIGHT_POINTS and not may_be_label)


def _find_logo_fragments(shapes: list[BoxShape]) -> list[BoxShape]:
    """Return the `shapes` at the base of a ministry's ribbon logo, which the emblem separates into a bar."""
    ribbons = [shape.box for shape in shapes if shape.box.height > shape.box.width > 1.5 * LINE_HEIGHT_POINTS]
    base_areas = [box.expand_by(2)._replace(y1=box.y1 + 1.5 * box.width) for box in ribbons if not _is_bar(box)]
    return [shape for shape in shapes if any(shape.box.compute_overlap_share(area) > 0.9 for area in base_areas)]


def _find_form_fields(words: list[PageToken], shapes: list[BoxShape]) -> list[BoxShape]:
    """Return the empty fields of a form.

    They end their lines and have equal widths, whereas a redaction has the width of its words.
    """
    frames = [shape for shape in shapes if _is_empty_frame(shape) and _is_at_line_end(shape.box, words)]
    sides = np.array([(shape.box.x0, shape.box.x1) for shape in frames])
    aligned_counts = [np.count_nonzero(abs(sides - frame_sides).max(axis=1) < 2) for frame_sides in sides]
    return [shape for shape, count in zip(frames, aligned_counts, strict=True) if count >= MIN_FORM_FIELDS]


def _is_empty_frame(shape: BoxShape) -> bool:
    return shape.fill is BoxFill.NONE and not shape.is_cell and not shape.content_box


def _is_at_line_end(box: Box, words: list[PageToken]) -> bool:
    return not any(word.box.x0 > box.x0 and word.box.is_on_same_line(box) for word in words)


def _is_bar(box: Box) -> bool:
    """Return True if `box` is wider than a bullet, a checkbox, an icon or a ministry's ribbon logo."""
    return _is_oblong(box) or box.width > 3.5 * LINE_HEIGHT_POINTS


def _is_oblong(box: Box) -> bool:
    return box.width > 1.2 * box.height


def _encloses_box(outer: Box, inner: Box) -> bool:
    return inner.compute_overlap_share(outer) > 0.8 and outer.area > inner.area
