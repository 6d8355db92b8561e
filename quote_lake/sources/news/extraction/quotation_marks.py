"""Pairing of quotation marks within one paragraph, so that an unmatched mark affects only its own quote."""

import re
from dataclasses import dataclass

type CharRange = tuple[int, int]
type MarkPair = tuple[CharRange, CharRange]

_DOUBLE_MARK_PATTERN = re.compile(r"[\"“”„‟»«]|,,(?=\w)|''|’’|‘‘|``")
# Excludes an apostrophe inside a word and the leading apostrophe of 's ochtends or '90s.
_SINGLE_MARK_PATTERN = re.compile(r"['‘’‚›‹](?<!['‘’]['‘’])(?:(?<!\w.)(?!['‘’]|(?:[stn]|em|\d\ds?)\b)|(?![\w'‘’]))")
_CLOSING_MARKS = {"“": "”", "»": "«", "«": "»", "„": "“”"}
_CHARS_BEFORE_OPENING_MARK = "([‘"
_CHARS_AFTER_CLOSING_MARK = ".,;:!?)]"


@dataclass(frozen=True, slots=True)
class QuotationMarks:
    double_pairs: list[MarkPair]
    single_pairs: list[MarkPair]
    unopened: CharRange | None
    """A closing mark that precedes every pair and has no opening mark."""
    unclosed: CharRange | None
    starts_with_mark: bool

    @property
    def is_unmarked(self) -> bool:
        return not (self.double_pairs or self.unopened or self.unclosed)


def find_quotation_marks(text: str, start: int, end: int) -> QuotationMarks:
    pairs: list[MarkPair] = []
    open_marks: list[re.Match[str]] = []
    unopened = None
    for mark in _DOUBLE_MARK_PATTERN.finditer(text, start, end):
        is_opening = _is_opening_mark(text, mark, start, end)
        is_matching_mark = bool(open_marks) and mark[0] in _CLOSING_MARKS.get(open_marks[-1][0], "")
        if open_marks and (is_matching_mark or not is_opening):
            pairs.append((open_marks.pop().span(), mark.span()))
        elif is_opening is not False:
            open_marks.append(mark)
        elif not pairs and not unopened:
            unopened = mark.span()
    if unopened and (opening := _find_mismatched_opening(text, start, unopened[0])):
        pairs.insert(0, (opening, unopened))
        unopened = None
    single_pairs, unclosed_single = _pair_single_marks(text, start, end)
    unclosed = open_marks[0].span() if open_marks else unclosed_single
    starts_with_mark = bool(
        _DOUBLE_MARK_PATTERN.match(text, start, end) or _SINGLE_MARK_PATTERN.match(text, start, end)
    )
    return QuotationMarks(pairs, single_pairs, unopened, unclosed, starts_with_mark)


def _pair_single_marks(text: str, start: int, end: int) -> tuple[list[MarkPair], CharRange | None]:
    """Return the pairs of single marks, and the mark at `start` if it is never closed."""
    pairs: list[MarkPair] = []
    opening: CharRange | None = None
    may_be_apostrophe = False
    for mark in _SINGLE_MARK_PATTERN.finditer(text, start, end):
        if _is_opening_mark(text, mark, start, end):
            opening, may_be_apostrophe = mark.span(), False
        elif opening or may_be_apostrophe:
            # The mark in `the parents' house` closes the quote only if no later one does.
            pairs.append((opening or pairs.pop()[0], mark.span()))
            opening, may_be_apostrophe = None, text.startswith(f"s{mark[0]} ", mark.start() - 1)
    return pairs, opening if opening and opening[0] == start else None


def _find_mismatched_opening(text: str, start: int, end: int) -> CharRange | None:
    """Return the opening single mark that the double mark at `end` closes, as in the typo `‘Ja”`, or None."""
    last_marks = [*_SINGLE_MARK_PATTERN.finditer(text, start, end)][-1:]
    return last_marks[0].span() if last_marks and _is_opening_mark(text, last_marks[0], start, end) else None


def _is_opening_mark(text: str, mark: re.Match[str], start: int, end: int) -> bool | None:
    """Return True if `mark` opens a quote, False if it closes one, and None if that is ambiguous.

    The adjacent characters decide, because some outlets use the same mark at both ends.
    """
    previous_character = text[mark.start() - 1] if mark.start() > start else " "
    next_character = text[mark.end()] if mark.end() < end else " "
    has_boundary_before = previous_character.isspace() or previous_character in _CHARS_BEFORE_OPENING_MARK
    has_boundary_after = next_character.isspace() or next_character in _CHARS_AFTER_CLOSING_MARK
    return None if has_boundary_before == has_boundary_after else has_boundary_before
