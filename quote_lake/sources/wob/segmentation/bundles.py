"""Segmentation of a bundle into documents, primarily by stamps and secondarily by page content."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from quote_lake.sources.wob.layout import PageLayout
from quote_lake.sources.wob.segmentation import front_matter, numbering
from quote_lake.sources.wob.segmentation.first_page_scoring import MIN_START_SCORE, score_first_pages


@dataclass(frozen=True)
class BundleSegment:
    layouts: Sequence[PageLayout]
    kind: str | None
    """"decision", "law" or "inventory"; None for a released document."""
    stamps: list[str]
    attachment_pages: set[int]
    """Numbers of later pages that score as first pages, such as an attachment with the stamp of its e-mail."""


@dataclass(frozen=True)
class _ScoredPage:
    """A page with the first-page score, stamps and start decision derived from its bundle."""

    layout: PageLayout
    score: int
    stamps: numbering.PageStamps
    is_start: bool


def split_bundle(layouts: Sequence[PageLayout], inventory_pages: Collection[int]) -> Iterator[BundleSegment]:
    """Split the pages in `layouts` into one segment per document. `inventory_pages` holds page numbers."""
    scores = score_first_pages(layouts)
    stamps = numbering.find_document_stamps(layouts, scores)
    stamp_decisions = numbering.infer_document_starts(stamps, scores) | {0: True}
    pages = [
        _ScoredPage(layout, score, stamps[index], stamp_decisions.get(index, score >= MIN_START_SCORE))
        for index, (layout, score) in enumerate(zip(layouts, scores, strict=True))
    ]
    kinds = list(_classify_pages(pages, inventory_pages))
    # The law text and an inventory are each one document, regardless of first-page scores.
    start_indices = [
        index
        for index, kind in enumerate(kinds)
        if not index or kind != kinds[index - 1] or (pages[index].is_start and kind in (None, "decision"))
    ]
    return (_build_segment(pages[start:end], kinds[start]) for start, end in pairwise([*start_indices, len(pages)]))


def _build_segment(pages: Sequence[_ScoredPage], kind: str | None) -> BundleSegment:
    layouts = [page.layout for page in pages]
    numbers = [number for page in pages for number in page.stamps.values()]
    numbers += filter(None, (layout.marks.footer_document_number for layout in layouts))
    attachment_pages = {page.layout.number for page in pages[1:] if page.score >= MIN_START_SCORE}
    return BundleSegment(layouts, kind, [] if kind else list(dict.fromkeys(numbers)), attachment_pages)


def _classify_pages(pages: Sequence[_ScoredPage], inventory_pages: Collection[int]) -> Iterator[str | None]:
    """Yield the front matter kind of each page, or None for a page of a released document."""
    kind = None
    has_seen_decision = has_seen_released_document = False
    for index, page in enumerate(pages):
        # A decision has its own reference number, so a number on the first page needs more evidence to be a stamp.
        is_stamped = (
            bool(page.stamps) if index else numbering.is_first_page_stamped([other_page.stamps for other_page in pages])
        )
        if page.layout.number in inventory_pages:
            kind = "inventory"
        elif page.is_start and is_stamped:
            kind = None
        elif (kind or page.is_start) and (
            detected_kind := front_matter.detect_front_matter_kind(page.layout.body, previous_kind=kind)
        ):
            # A decision that follows released documents is itself a released document.
            kind = None if detected_kind == "decision" and has_seen_released_document else detected_kind
        elif kind and not _is_front_matter_continuation(kind, page):
            kind = None
        has_seen_decision |= kind == "decision"
        has_seen_released_document |= has_seen_decision and kind is None and page.is_start
        yield kind


def _is_front_matter_continuation(kind: str, page: _ScoredPage) -> bool:
    if page.is_start or (kind == "inventory" and page.layout.body):
        return False
    return page.score <= -MIN_START_SCORE or front_matter.is_possible_continuation(page.layout.text)
