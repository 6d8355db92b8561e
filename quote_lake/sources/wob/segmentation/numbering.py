"""Selection of the margin numbers that are document stamps, and inference of document starts from them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from quote_lake.sources.wob.layout import PageLayout
from quote_lake.sources.wob.segmentation.first_page_scoring import MIN_START_SCORE
from quote_lake.sources.wob.segmentation.stamps import LABELLED_SLOT, StampSlot

MIN_UNSTAMPED_START_SCORE = 7
"""The score at which an unstamped page starts a document when first pages are stamped and no number is skipped."""
MAX_CONSECUTIVE_UNSTAMPED_PAGES = 4
"""The number of consecutive pages inside a stamped document that may lack a recognized stamp."""
MAX_INVENTORY_NUMBER_DIGITS = 4
"""A longer number on a letter is more likely its reference than its inventory number."""
MAX_INCIDENTAL_REPEAT_SHARE = 0.1
"""If more than this share of the stamps repeat the previous one, the bundle is stamped on every page."""
MIN_MAJORITY_SHARE = 0.7
MIN_SHORT_CONSECUTIVE_SHARE, MIN_LONG_CONSECUTIVE_SHARE, MIN_CONSTANT_OFFSET_SHARE = 0.5, 0.6, 0.85
"""Numbers are page numbers if this share of them increase by one from page to page."""
PAGE_SUFFIX_PATTERN = re.compile(r"(?P<document>.*\d)[.-](?P<page>\d{1,3})")
type PageStamps = dict[StampSlot, str]
"""The stamps of one page, by slot."""
type SlotValues = list[str | None]
"""The number in one slot, for each page."""


def find_document_stamps(layouts: Sequence[PageLayout], scores: list[int]) -> list[PageStamps]:
    """Return the stamps of each page in `layouts`, excluding page numbers and incidental numbers in the margin."""
    stamps: list[PageStamps] = [{} for _ in layouts]
    for slot in sorted({slot for layout in layouts for slot in layout.marks.stamps}):
        values = _strip_page_suffixes([layout.marks.stamps.get(slot) for layout in layouts], scores)
        if _is_document_numbering(slot, values, scores):
            for index, number in enumerate(_correct_ocr_errors(values, scores)):
                if number:
                    stamps[index][slot] = number
    return stamps


def infer_document_starts(stamps: list[PageStamps], scores: list[int]) -> dict[int, bool]:
    """Map a page index to whether that page starts a document, for the pages that `stamps` decide."""
    stamped_indices = [index for index, page_stamps in enumerate(stamps) if page_stamps]
    if not stamped_indices:
        return {}
    is_repeat = _find_repeated_stamps(stamps, stamped_indices, scores)
    if sum(is_repeat.values()) > MAX_INCIDENTAL_REPEAT_SHARE * len(is_repeat):
        return _infer_starts_from_every_page_stamps(stamped_indices, is_repeat, scores)
    if len(stamped_indices) < sum(score >= MIN_START_SCORE for score in scores[stamped_indices[0] :]) / 2:
        # Too few stamps to be the bundle's numbering, so they only lower the score threshold.
        return {index: scores[index] > 0 for index in stamped_indices}
    return _infer_starts_from_first_page_stamps(stamps, stamped_indices, scores) | {
        index: not is_repeat.get(index) for index in stamped_indices
    }


def is_first_page_stamped(stamps: list[PageStamps]) -> bool:
    """Return True if the first page has an inventory-style stamp, or one like those of the file's other documents."""
    return any(
        (slot == LABELLED_SLOT and len(number) <= MAX_INVENTORY_NUMBER_DIGITS)
        or any(
            len(other_number := page_stamps.get(slot, "")) == len(number) and other_number != number
            for page_stamps in stamps
        )
        for slot, number in stamps[0].items()
    )


def _find_repeated_stamps(stamps: list[PageStamps], stamped_indices: list[int], scores: list[int]) -> dict[int, bool]:
    """Map each stamped page after the first to whether it repeats the number of the previous document.

    A page may have several stamps, in any corner, and OCR may miss some.
    """
    is_repeat, latest_stamps = {}, dict(stamps[stamped_indices[0]])
    for previous_index, index in pairwise(stamped_indices):
        is_comparable = stamps[previous_index].keys() & stamps[index].keys()
        has_same_number = not set(latest_stamps.values()).isdisjoint(stamps[index].values())
        is_repeat[index] = has_same_number or (not is_comparable and scores[index] < 0)
        latest_stamps |= stamps[index]
    return is_repeat


def _strip_page_suffixes(values: SlotValues, scores: list[int]) -> SlotValues:
    """Remove the suffixes from `values` if they are page numbers. 7.2 is a separate document in some bundles, and page
    2 of document 7 in others.
    """
    matches = [PAGE_SUFFIX_PATTERN.fullmatch(number or "") for number in values]
    later_page_scores = [
        score for match, score in zip(matches, scores, strict=True) if match and int(match["page"]) > 1
    ]
    if (
        len(later_page_scores) < 3
        or sum(score >= MIN_START_SCORE for score in later_page_scores) > len(later_page_scores) / 4
        or not _has_page_suffixes(values)
    ):
        return values
    return [match["document"] if match else number for match, number in zip(matches, values, strict=True)]


def _has_page_suffixes(values: SlotValues) -> bool:
    """Return True if the suffixes in `values` can be page numbers.

    A page number does not repeat on the next page, and a 7.1 that follows a 7 is an attachment.
    """
    pairs = [(first, second) for first, second in pairwise(values) if first and second]
    has_attachments = any(second in (f"{first}.1", f"{first}-1") for first, second in pairs)
    return not has_attachments and sum(first == second for first, second in pairs) <= MAX_INCIDENTAL_REPEAT_SHARE * len(
        pairs
    )


def _is_document_numbering(slot: StampSlot, values: SlotValues, scores: list[int]) -> bool:
    """Return True if the `values` in `slot` number documents, not pages."""
    pairs = [(first, second) for first, second in pairwise(values) if first and second]
    # Every e-mail that Outlook prints has a page 1.
    first_page_repeats = sum(
        values[page_index - 1 : page_index + 1] == ["1", "1"]
        for page_index, score in enumerate(scores)
        if score >= MIN_START_SCORE
    )
    repeat_count = sum(first == second for first, second in pairs) - first_page_repeats
    increment_count = sum(_is_successor(first, second) for first, second in pairs)
    numbers = {index: number for index, number in enumerate(values) if number}
    if slot == LABELLED_SLOT or (repeat_count >= 2 and repeat_count >= increment_count / 2):
        return True
    if not slot.is_short:
        is_stray = len(numbers) <= 1 and len(values) > 2
        return not is_stray and (
            increment_count < MIN_LONG_CONSECUTIVE_SHARE * len(numbers)
            or (repeat_count > 0 and not _has_constant_page_offset(numbers))
        )
    if len(numbers) <= 2 or increment_count >= MIN_SHORT_CONSECUTIVE_SHARE * len(numbers):
        return False
    rise_count = sum(int(second) > int(first) for first, second in pairwise(numbers.values()))
    is_rising = rise_count >= MIN_MAJORITY_SHARE * (len(numbers) - 1) and slot.region in ("top left", "top right")
    first_page_numbers = {number for index, number in numbers.items() if not index or scores[index] >= MIN_START_SCORE}
    return is_rising or len(first_page_numbers) >= MIN_MAJORITY_SHARE * len(numbers)


def _is_successor(first: str, second: str) -> bool:
    return first.isdecimal() and second.isdecimal() and int(second) == int(first) + 1


def _has_constant_page_offset(numbers: dict[int, str]) -> bool:
    """Return True if at least `MIN_CONSTANT_OFFSET_SHARE` of `numbers` have the same offset from their page index.

    A misread page number leaves the offset of later pages unchanged, whereas a two-page document shifts it.
    """
    offsets = [int(number) - index for index, number in numbers.items() if number.isdecimal()]
    return max(Counter(offsets).values(), default=0) >= MIN_CONSTANT_OFFSET_SHARE * len(numbers)


def _correct_ocr_errors(values: SlotValues, scores: list[int]) -> SlotValues:
    """Return `values` with probable OCR errors corrected.

    A number is replaced if its two neighbours agree, or if it differs by one digit across a page continuation.
    """
    corrected = list(values)
    for index, (previous, current) in enumerate(pairwise(values), 1):
        following = values[index + 1] if index + 1 < len(values) else None
        if previous and previous == following:
            corrected[index] = previous
        elif previous and current and scores[index] <= -MIN_START_SCORE and _is_possible_ocr_error(previous, current):
            if current != following:
                corrected[index] = corrected[index - 1]
            elif index == 1 or previous != values[index - 2]:
                corrected[index - 1] = current
    return corrected


def _is_possible_ocr_error(first: str, second: str) -> bool:
    return Levenshtein.distance(first, second) == 1 and _parse_stamp_number(second) - _parse_stamp_number(
        first
    ) not in (0, 1)


def _infer_starts_from_every_page_stamps(
    stamped_indices: list[int], is_repeat: dict[int, bool], scores: list[int]
) -> dict[int, bool]:
    # A letter repeats its own reference from the second page on.
    is_start = {stamped_indices[0]: scores[stamped_indices[0]] > -MIN_START_SCORE}
    for previous_index, index in pairwise(stamped_indices):
        interval = range(previous_index + 1, index + 1)
        if len(interval) > MAX_CONSECUTIVE_UNSTAMPED_PAGES + 1:
            is_start[index] = True
        elif is_repeat[index]:
            is_start |= dict.fromkeys(interval, False)
        else:
            # Where OCR missed stamps, the highest-scoring page starts a document; content scores may add more starts.
            is_start[max(reversed(interval), key=scores.__getitem__)] = True
    return is_start


def _infer_starts_from_first_page_stamps(
    stamps: list[PageStamps], stamped_indices: list[int], scores: list[int]
) -> dict[int, bool]:
    """Decide the unstamped pages. For each skipped number, one page in between may have a stamp that OCR missed."""
    is_start = {}
    for stamped_index, next_index in pairwise([*stamped_indices, len(stamps)]):
        missing_count = (
            _count_skipped_numbers(stamps[stamped_index], stamps[next_index]) if next_index < len(stamps) else 1
        )
        ranked_indices = sorted(range(stamped_index + 1, next_index), key=scores.__getitem__, reverse=True)
        for rank, index in enumerate(ranked_indices):
            is_start[index] = scores[index] >= (MIN_START_SCORE if rank < missing_count else MIN_UNSTAMPED_START_SCORE)
    return is_start


def _count_skipped_numbers(first: PageStamps, second: PageStamps) -> int:
    """Count the numbers skipped between `first` and `second`; return 1 if they are out of order or not comparable."""
    steps = [
        _parse_stamp_number(second[slot]) - _parse_stamp_number(first[slot]) for slot in first.keys() & second.keys()
    ]
    return min((max(step - 1, 0) for step in steps if step >= 0), default=1)


def _parse_stamp_number(stamp: str) -> int:
    """Return the first integer in `stamp`: 12 for C.12, 12a and 12.3."""
    return int(re.findall(r"\d+", stamp)[0])
