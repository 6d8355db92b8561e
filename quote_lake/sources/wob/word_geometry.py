"""Geometry of words on a page."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from quote_lake.schemas.pages import REDACTION_MARKER, Word

MIN_LINE_OVERLAP_SHARE = 0.4
"""The share of their height by which the words of one line overlap, even on a skewed scan."""


def compute_centre_y(words: Sequence[Word]) -> float:
    return median((word.box.y0 + word.box.y1) / 2 for word in words)


def compute_text_height(words: Sequence[Word]) -> float:
    """Return the median height of `words`, ignoring redactions, whose boxes do not reflect the font size."""
    unredacted = [word for word in words if word.text != REDACTION_MARKER]
    return median(word.box.height for word in unredacted or words)


def join_words(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)


def group_into_lines(words: Iterable[Word]) -> list[list[Word]]:
    """Group `words` into lines by position, regardless of their order in the file."""
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.y0 + word.box.y1):
        line = lines[-1] if lines else []
        if line and word.box.is_on_same_line(line[len(line) // 2].box, MIN_LINE_OVERLAP_SHARE):
            line.append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.box.x0) for line in lines]


def split_at_gaps(line: Sequence[Word], max_gap: float) -> Iterator[Sequence[Word]]:
    """Split `line` wherever two adjacent words are more than `max_gap` apart."""
    start = 0
    for end, word in enumerate(line, 1):
        if end == len(line) or line[end].box.x0 - word.box.x1 > max_gap:
            yield line[start:end]
            start = end
