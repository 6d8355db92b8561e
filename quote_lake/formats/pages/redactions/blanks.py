"""Detect unlabelled white redactions, which appear only as a blank span in a sentence."""

from itertools import pairwise
from typing import NamedTuple

from quote_lake.formats.pages.tokens import PageToken, TokenRow
from quote_lake.schemas.pages import REDACTION_MARKER, Box

MAX_SPACE_LINE_HEIGHTS, MIN_BLANK_LINE_HEIGHTS = 0.6, 2
"""The maximum word spacing of prose and the minimum width of a blank span, in line heights."""
MIN_SENTENCE_WORDS = 6


class BlankSpan(NamedTuple):
    row_index: int
    before: PageToken
    after: PageToken

    @property
    def box(self) -> Box:
        return self.before.box._replace(x0=self.before.box.x1, x1=self.after.box.x0)


def find_blank_redactions(rows: list[TokenRow]) -> list[tuple[TokenRow, Box]]:
    blanks = [
        BlankSpan(row_index, before, after)
        for row_index, row in enumerate(rows)
        for before, after in pairwise(row)
        if after.box.x0 - before.box.x1 > MIN_BLANK_LINE_HEIGHTS * max(before.box.height, before.size, after.size)
    ]
    return [
        (rows[blank.row_index], blank.box)
        for blank in blanks
        if _is_in_prose(blank, rows[blank.row_index])
        and (_is_spanned_by_adjacent_row(blank, rows) or _interrupts_sentence(blank, rows[blank.row_index], blanks))
    ]


def _is_in_prose(blank: BlankSpan, row: TokenRow) -> bool:
    """Return True if `blank` is in prose: not after a list marker or field name, nor next to a redaction marker."""
    before, after = blank.before.text, blank.after.text
    is_list_marker = blank.before is row[0] and not (before.isalpha() and len(before) > 1)
    if is_list_marker or before.endswith(":") or REDACTION_MARKER in (before, after):
        return False
    return blank.box.is_on_same_line(blank.after.box) and _has_prose_spacing(row)


def _has_prose_spacing(row: TokenRow) -> bool:
    """Return True if `row` has the word spacing of prose, unlike a table row or a sparse justified line."""
    is_space = [
        after.box.x0 - before.box.x1 < MAX_SPACE_LINE_HEIGHTS * before.box.height for before, after in pairwise(row)
    ]
    return sum(is_space) >= max(3, 0.7 * len(is_space))


def _is_spanned_by_adjacent_row(blank: BlankSpan, rows: list[TokenRow]) -> bool:
    """Return True if the row above or below spans `blank`, which is then not a column gutter."""
    is_mid_sentence = blank.before.text.islower() or blank.after.text.islower()
    return is_mid_sentence and any(
        _spans_box(row, blank.box) for row in rows[max(0, blank.row_index - 1) : blank.row_index + 2]
    )


def _interrupts_sentence(blank: BlankSpan, row: TokenRow, blanks: list[BlankSpan]) -> bool:
    """Return True if `blank` interrupts a sentence and the word after it does not start a column."""
    before, after = blank.before.text, blank.after.text
    is_interrupted = before.isalpha() and before.islower() and not after[0].isupper() and len(row) >= MIN_SENTENCE_WORDS
    return is_interrupted and not any(
        other is not blank and _are_aligned(other.after.box, blank.after.box) for other in blanks
    )


def _are_aligned(one: Box, other: Box) -> bool:
    return min(abs(one.x0 - other.x0), abs(one.x1 - other.x1)) < 3


def _spans_box(row: TokenRow, blank: Box) -> bool:
    overlapping = [
        word.box for word in row if word.box.x1 > blank.x0 - blank.height and word.box.x0 < blank.x1 + blank.height
    ]
    if not overlapping or abs(overlapping[0].y0 - blank.y0) > 1.8 * blank.height:
        return False
    is_continuous = all(
        after.x0 - before.x1 < MAX_SPACE_LINE_HEIGHTS * blank.height for before, after in pairwise(overlapping)
    )
    return is_continuous and overlapping[0].x0 < blank.x0 and overlapping[-1].x1 > blank.x1
