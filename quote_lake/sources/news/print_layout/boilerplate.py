"""Removal of running heads, page numbers and legal text, which are detected by repetition and not by wording."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from statistics import median

from quote_lake.schemas.pages import Line, Page
from quote_lake.sources.news.print_layout.headers import NUMERIC_DATE_PATTERN
from quote_lake.sources.news.print_layout.paragraphs import FULL_SIZE_RATIO, SMALL_PRINT_SIZE_RATIO, PrintedParagraph
from quote_lake.sources.news.readers.prose import has_sentence_end
from quote_lake.text.dates import find_first_date

MARGIN_HEIGHT_SHARE = 0.15
"""Height of the top and bottom margins that may contain running heads, relative to the page height."""
PAGE_NUMBER_MARGIN_HEIGHT_SHARE = 0.08
"""Height of the margins that may contain a standalone page number, relative to the page height."""
VERTICAL_BIN_COUNT = 150
"""Number of bins into which vertical positions on a page are quantised."""
MAJORITY_SHARE = 0.6
MIN_HEADLINE_SIZE_RATIO = 1.2
"""Minimum font size of a headline, relative to the body font size."""
MIN_GAP_LINE_HEIGHTS = 0.6
"""Minimum gap between a running head and the body, in line heights."""
MIN_REPEAT_COUNT = 3

_PAGE_NUMBER_PATTERN = re.compile(r"\W{0,2}(?:[^\W\d]{1,6}\.? )?\d{1,5}(?: ?(?:/|[a-z]{2,3}) ?\d{1,5})?\W{0,2}")
_SPEECH_PATTERN = re.compile(r"^[-–—]|[\"“”„»«]")


def remove_running_heads(pages: Sequence[Page], body_size: float) -> list[Page]:
    """Return `pages` without page numbers and running heads.

    A vertical position in the margin holds a running head if most of its lines recur. The text may differ between
    articles.
    """
    margin_lines = [list(_find_margin_lines(page, body_size)) for page in pages]
    signatures_by_bin: defaultdict[int, Counter[object]] = defaultdict(Counter)
    for line in chain.from_iterable(margin_lines):
        for bin_offset in (-1, 0, 1):
            signatures_by_bin[_get_vertical_bin(line) + bin_offset][_get_line_signature(line)] += 1
    line_counts = Counter(_get_vertical_bin(line) for page in pages for line in page.lines)
    repeat_counts = {
        bin_index: sum(count for count in signatures.values() if count > 1)
        for bin_index, signatures in signatures_by_bin.items()
    }
    running_head_bins = {
        bin_index
        for bin_index in repeat_counts
        if repeat_counts[bin_index]
        > MAJORITY_SHARE * (line_counts[bin_index - 1] + line_counts[bin_index] + line_counts[bin_index + 1])
    }
    stripped_pages = []
    for page, lines in zip(pages, margin_lines, strict=True):
        removed_ids = {
            id(line) for line in lines if _get_vertical_bin(line) in running_head_bins or _is_page_number(line)
        }
        stripped_pages.append(replace(page, lines=tuple(line for line in page.lines if id(line) not in removed_ids)))
    return stripped_pages


def remove_boilerplate(
    articles: Sequence[Sequence[PrintedParagraph]], body_size: float
) -> list[list[PrintedParagraph]]:
    """Return `articles` without recurring small print and without paragraphs that start or end most of them."""
    keys = [[_mask_digits(paragraph.text) for paragraph in article] for article in articles]
    article_counts = Counter(key for article in keys for key in set(article))
    common_keys = {key for key, count in article_counts.items() if count >= max(MIN_REPEAT_COUNT, len(articles) / 2)}
    # Versions of one article also share paragraphs, but those make up most of their text.
    shares = [
        sum(len(key) for key in article if key in common_keys) / sum(map(len, article)) for article in keys if article
    ]
    if shares and median(shares) > MAJORITY_SHARE:
        common_keys = set()
    cleaned_articles = []
    for article, article_keys in zip(articles, keys, strict=True):
        candidates = [
            (paragraph, key not in common_keys or bool(_SPEECH_PATTERN.search(key)))
            for paragraph, key in zip(article, article_keys, strict=True)
            if article_counts[key] == 1
            or paragraph.font_size > SMALL_PRINT_SIZE_RATIO * body_size
            or key.startswith(("-", "–", "—"))
        ]
        content_indices = [index for index, (_, is_content) in enumerate(candidates) if is_content]
        cleaned_articles.append(
            [paragraph for paragraph, _ in candidates[content_indices[0] : content_indices[-1] + 1]]
            if content_indices
            else []
        )
    return cleaned_articles


def _find_margin_lines(page: Page, body_size: float) -> Iterator[Line]:
    """Yield the lines in the top and bottom margins of `page` that are set off by a gap and are not headlines."""
    from_top = sorted(((line.box.y0, line.box.y1, line) for line in page.lines), key=lambda entry: entry[0])
    from_bottom = sorted(((1 - y1, 1 - y0, line) for y0, y1, line in from_top), key=lambda entry: entry[0])
    for ordered_lines in (from_top, from_bottom):
        block = []
        for index, (outer_edge, inner_edge, line) in enumerate(ordered_lines):
            is_body = line.size > FULL_SIZE_RATIO * body_size and _is_sentence_continuation(line)
            if inner_edge > MARGIN_HEIGHT_SHARE or is_body or line.size > MIN_HEADLINE_SIZE_RATIO * body_size:
                break
            block.append(line)
            if index + 1 == len(ordered_lines) or ordered_lines[index + 1][0] - inner_edge > MIN_GAP_LINE_HEIGHTS * (
                inner_edge - outer_edge
            ):
                yield from block
                block = []


def _is_sentence_continuation(line: Line) -> bool:
    return line.text[0].islower() and has_sentence_end(line.text)


def _get_vertical_bin(line: Line) -> int:
    return round(line.box.y1 * VERTICAL_BIN_COUNT)


def _is_page_number(line: Line) -> bool:
    return not PAGE_NUMBER_MARGIN_HEIGHT_SHARE < line.box.y1 < 1 - PAGE_NUMBER_MARGIN_HEIGHT_SHARE and bool(
        _PAGE_NUMBER_PATTERN.fullmatch(line.text)
    )


def _get_line_signature(line: Line) -> object:
    """Return a key for `line` that ignores page numbers but not dates, so that datelines do not count as repeats."""
    return _mask_digits(line.text), find_first_date(line.text) or (
        (match := NUMERIC_DATE_PATTERN.search(line.text)) and match[0]
    )


def _mask_digits(text: str) -> str:
    return re.sub(r"\d+", "0", text)
