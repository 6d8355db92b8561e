"""First-page signals from printed page numbers. Pages are identified by their index in the bundle."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from quote_lake.sources.wob.segmentation.stamps import MarginMarks

MAX_SHORT_SEQUENCE_PAGES = 12
"""A longer sequence of page numbers may number the whole bundle."""
MIN_BUNDLE_EMAIL_COUNT = 2
"""A sequence of page numbers that continues across this many new e-mails numbers the whole bundle."""


@dataclass(frozen=True)
class _PageNumber:
    page: int
    page_count: int | None
    may_be_bundle_wide: bool


def detect_page_number_signals(
    marks: Sequence[MarginMarks], email_start_indices: Collection[int]
) -> Iterator[str | None]:
    """Yield a key of `first_page_scoring.SIGNAL_WEIGHTS`, or None, for each page except the first."""
    page_numbers = _resolve_page_numbers(marks, email_start_indices)
    return (
        _compare_page_numbers(page_numbers.get(previous), page_numbers.get(current))
        for previous, current in pairwise(range(len(marks)))
    )


def _resolve_page_numbers(marks: Sequence[MarginMarks], email_start_indices: Collection[int]) -> dict[int, _PageNumber]:
    """Return the per-document page numbers by page index, interpolating those that OCR missed between two others."""
    recognized: dict[int, _PageNumber] = {}
    interpolated: dict[int, _PageNumber] = {}
    for offset, indices in _group_number_sequences(marks).items():
        first_number, page_count = marks[indices[0]].page_number, marks[indices[-1]].page_count
        # An isolated number is a stamp or a footnote number, unless it is 1 or 2, as in a short letter.
        is_stray = len(indices) == 1 and not page_count and first_number not in (1, 2)
        if is_stray or sum(index in email_start_indices for index in indices[1:]) >= MIN_BUNDLE_EMAIL_COUNT:
            continue
        is_long = len(indices) > MAX_SHORT_SEQUENCE_PAGES and not (page_count and len(indices) < len(marks))
        if page_count or len(indices) > 2:
            interpolated |= {
                index: _PageNumber(index - offset, page_count, is_long) for index in range(indices[0], indices[-1])
            }
        recognized |= {index: _PageNumber(index - offset, marks[index].page_count, is_long) for index in indices}
    return interpolated | recognized


def _group_number_sequences(marks: Sequence[MarginMarks]) -> dict[int, list[int]]:
    """Group page indices by the offset of their page number.

    A slot whose number repeats holds stamps and is skipped.
    """
    repeated = (previous.stamps.items() & current.stamps.items() for previous, current in pairwise(marks))
    repeat_counts = Counter(slot for stamps in repeated for slot, number in stamps if number != "1")
    sequences = defaultdict(list)
    for index, page_marks in enumerate(marks):
        is_stamp = any(
            repeat_counts[slot] > 1 and number == str(page_marks.page_number)
            for slot, number in page_marks.stamps.items()
        )
        if page_marks.page_number and (page_marks.page_count or not is_stamp):
            sequences[index - page_marks.page_number].append(index)
    return sequences


def _compare_page_numbers(previous: _PageNumber | None, current: _PageNumber | None) -> str | None:
    if current and current.page == 1:
        return "numbered 1"
    if previous and previous.page == previous.page_count:
        return "after the last page"
    if current and previous and previous.page + 1 == current.page:
        return "numbers run on for long" if current.may_be_bundle_wide else "numbers carry on"
    if current:
        return "numbered as a later page"
    if previous and previous.page_count:
        # OCR may have missed the last number. If more are missing, withheld pages were removed.
        return "numbered as a later page" if previous.page + 1 == previous.page_count else None
    return "numbers stop" if previous else None
