"""Group words into lines, in reading order."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from quote_lake.formats.pages.tokens import PageToken, TokenRow
from quote_lake.schemas.pages import Box

BAND_HEIGHT_POINTS = 8
"""Segments are indexed by the horizontal band of the page that contains their last word."""
COLUMN_ALIGNMENT_POINTS = 10
"""Maximum difference between the left edges of the lines of one column."""
MIN_COLUMN_LINES = 3
MIN_PROSE_WORDS = 4


class LineSegment(NamedTuple):
    """A run of closely spaced words: one line of a column or of a table cell."""

    box: Box
    words: list[PageToken]


def group_into_rows(words: list[PageToken]) -> list[TokenRow]:
    """Group `words` into lines. Prose columns are ordered one after another; any other layout is ordered row by row."""
    return [row for column in _split_columns(_build_segments(words)) for row in _merge_segments_into_rows(column)]


def _build_segments(words: list[PageToken]) -> list[LineSegment]:
    # Compare each word only with its left neighbour, so that a line of a skewed scan stays one segment.
    chains: list[list[PageToken]] = []
    bands: defaultdict[int, dict[int, list[PageToken]]] = defaultdict(dict)
    for word in sorted(words, key=lambda word: word.box):
        box = word.box
        band = int((box.y0 + box.y1) / 2 // BAND_HEIGHT_POINTS)
        candidates = [
            (abs(last.y0 + last.y1 - box.y0 - box.y1), nearby_band, chain_index)
            for nearby_band in (band - 1, band, band + 1)
            for chain_index, chain in bands[nearby_band].items()
            if box.x0 - (last := chain[-1].box).x1 < box.y1 - box.y0 and last.is_on_same_line(box)
        ]
        if candidates:
            _, nearby_band, chain_index = min(candidates)
            bands[nearby_band].pop(chain_index).append(word)
        else:
            chain_index = len(chains)
            chains.append([word])
        bands[band][chain_index] = chains[chain_index]
    return [LineSegment(Box.from_boxes(word.box for word in chain), chain) for chain in chains]


def _split_columns(segments: list[LineSegment]) -> Iterator[list[LineSegment]]:
    segments = sorted(segments, key=lambda segment: segment.box.y0 + segment.box.y1)
    edge_counts = Counter(round(segment.box.x0 / COLUMN_ALIGNMENT_POINTS) for segment in segments)
    for edge in sorted(edge_counts):
        if edge_counts[edge] + edge_counts[edge + 1] < MIN_COLUMN_LINES:
            continue
        gutter = (
            min(segment.box.x0 for segment in segments if round(segment.box.x0 / COLUMN_ALIGNMENT_POINTS) == edge) - 2
        )
        crossing_indices = [index for index, segment in enumerate(segments) if segment.box.x0 < gutter < segment.box.x1]
        for above, below in zip([-1, *crossing_indices], [*crossing_indices, len(segments)], strict=True):
            left = [segment for segment in segments[above + 1 : below] if segment.box.x1 <= gutter]
            right = [segment for segment in segments[above + 1 : below] if segment.box.x0 >= gutter]
            if _are_columns(left, right):
                for part in (segments[: above + 1], left, right, segments[below:]):
                    yield from _split_columns(part)
                return
    yield segments


def _are_columns(left: list[LineSegment], right: list[LineSegment]) -> bool:
    if min(len(left), len(right)) < 2 or not _are_side_by_side(left, right):
        return False
    if _is_prose(left):
        return True
    # Short lines left of prose are field labels (Van:, Onderwerp:, 1.) if they share its baselines, and otherwise a
    # margin column.
    baselines = {round(segment.box.y1) + offset for segment in right for offset in (-2, -1, 0, 1, 2)}
    is_margin = sum(round(segment.box.y1) in baselines for segment in left) < 0.5 * len(left)
    return len(left) > MIN_COLUMN_LINES and is_margin and _is_prose(right)


def _are_side_by_side(left: list[LineSegment], right: list[LineSegment]) -> bool:
    return right[0].box.y0 <= left[-1].box.y1 and left[0].box.y0 <= right[-1].box.y1


def _is_prose(segments: list[LineSegment]) -> bool:
    width = Box.from_boxes(segment.box for segment in segments).width
    full_line_count = sum(
        len(segment.words) >= MIN_PROSE_WORDS and segment.box.width > 0.6 * width for segment in segments
    )
    return full_line_count >= max(MIN_COLUMN_LINES, 0.3 * len(segments))


def _merge_segments_into_rows(segments: list[LineSegment]) -> Iterator[TokenRow]:
    rows: list[list[LineSegment]] = []
    for segment in segments:
        if rows and rows[-1][0].box.is_on_same_line(segment.box) and not _overlaps_horizontally(segment, rows[-1]):
            rows[-1].append(segment)
        else:
            rows.append([segment])
    for row in rows:
        yield sorted((word for segment in row for word in segment.words), key=lambda word: word.box)


def _overlaps_horizontally(segment: LineSegment, row: list[LineSegment]) -> bool:
    box = segment.box
    return any(min(box.x1, other.box.x1) - max(box.x0, other.box.x0) > 0.5 * box.width > 0 for other in row)
