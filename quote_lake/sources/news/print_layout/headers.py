"""Detection of article headers and their metadata. A headline has an adjacent dateline; a subheading does not."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from quote_lake.languages.loader import load_print_words
from quote_lake.sources.news.print_layout.paragraphs import (
    FULL_SIZE_RATIO,
    SIZE_TOLERANCE,
    SMALL_PRINT_SIZE_RATIO,
    PrintedParagraph,
    is_same_size,
)
from quote_lake.sources.news.readers.prose import has_sentence_end
from quote_lake.text.dates import MONTH_NUMBERS, find_first_date

MAX_HEADLINE_CHARS = 300
MAX_DATELINE_CHARS = 160
MAX_DATELINE_DISTANCE_PARAGRAPHS = 5
"""Maximum number of paragraphs from a headline down to its dateline."""
MIN_SENTENCE_WORDS = 5
MAX_BYLINE_WORDS = 3
MAX_OUTLET_WORDS = 6
MAX_METADATA_LINE_WORDS = 10
MIN_ARTICLE_COUNT = 3
"""Minimum number of headers with the same layout. Fewer may be a coincidence."""
MIN_DATED_HEADLINE_SHARE = 0.85

NUMERIC_DATE_PATTERN = re.compile(r"(?<![\d.])\d\d?([-/.])\d\d?\1\d{4}(?!\d)")
NON_OUTLET_WORDS = load_print_words("dateline") | MONTH_NUMBERS.keys()
BYLINE_LABELS, OUTLET_LABELS = load_print_words("byline"), load_print_words("outlet")
_FIELD_SEPARATOR_PATTERN = re.compile(r"\s[-–—/]\s|[|·•;,]")
_LABELLED_FIELD_PATTERN = re.compile(r"([\w -]{2,20}): ?(.*)")


@dataclass(frozen=True)
class ArticleHeader:
    """The header of one article, as indices into the paragraphs of the file."""

    headline_index: int
    metadata_indices: Sequence[int]
    """Index of the dateline, followed by those of the archive's other metadata paragraphs."""

    @property
    def start_index(self) -> int:
        return min([self.headline_index, *self.metadata_indices])


def find_article_headers(paragraphs: Sequence[PrintedParagraph], body_size: float) -> list[ArticleHeader]:
    heading_indices = [index for index, paragraph in enumerate(paragraphs) if _is_heading(paragraph, body_size)]
    dateline_indices = {
        index: dateline_index
        for index in heading_indices
        if (dateline_index := _find_dateline(paragraphs, index)) is not None
    }
    headline_indices = (
        _select_headlines_by_style(paragraphs, heading_indices, dateline_indices) if heading_indices else []
    )
    if (
        not dateline_indices
        and len(unstyled_indices := list(_find_headlines_above_datelines(paragraphs))) >= MIN_ARTICLE_COUNT
    ):
        headline_indices, dateline_indices = unstyled_indices, {index: index + 1 for index in unstyled_indices}
    text_counts = Counter(paragraph.text for paragraph in paragraphs)
    headers = []
    for index, end in pairwise([*headline_indices, len(paragraphs)]):
        metadata_indices = (
            _find_metadata_indices(paragraphs[:end], index, dateline_indices[index], body_size, text_counts)
            if index in dateline_indices
            else ()
        )
        headers.append(ArticleHeader(index, list(metadata_indices)))
    return headers


def find_outlet(lines: Iterable[str]) -> str | None:
    """Return the outlet that the header `lines` name, or None."""
    fields = [field.strip() for line in lines for field in _FIELD_SEPARATOR_PATTERN.split(line)]
    labelled_outlets = (
        match[2]
        for field in fields
        if (match := _LABELLED_FIELD_PATTERN.match(field)) and match[1].casefold() in OUTLET_LABELS
    )
    return next(labelled_outlets, None) or next(filter(None, map(_extract_outlet_name, fields)), None)


def _is_heading(paragraph: PrintedParagraph, body_size: float) -> bool:
    is_large = paragraph.font_size > body_size and not is_same_size(
        paragraph.font_size, body_size, paragraph.lines[0].is_scanned
    )
    is_bold = paragraph.is_bold and paragraph.font_size > FULL_SIZE_RATIO * body_size
    return (is_large or is_bold) and len(paragraph.text) <= MAX_HEADLINE_CHARS and any(map(str.isalpha, paragraph.text))


def is_dateline(text: str) -> bool:
    """Return True if `text` is short and has a date. A full sentence is excluded, since it dates an event."""
    is_sentence = has_sentence_end(text) and sum(word.islower() for word in text.split()) >= MIN_SENTENCE_WORDS
    return (
        len(text) <= MAX_DATELINE_CHARS
        and not is_sentence
        and bool(find_first_date(text) or NUMERIC_DATE_PATTERN.search(text))
    )


def _find_dateline(paragraphs: Sequence[PrintedParagraph], heading_index: int) -> int | None:
    size, page = paragraphs[heading_index].font_size, paragraphs[heading_index].lines[0].page_number
    following_indices = range(
        heading_index + 1, min(heading_index + 1 + MAX_DATELINE_DISTANCE_PARAGRAPHS, len(paragraphs))
    )
    preceding_indices = [
        index
        for index in (heading_index - 1, heading_index - 2)
        if index >= 0 and paragraphs[index].lines[0].page_number == page
    ]
    for candidate_indices in (following_indices[:1], preceding_indices[:1], following_indices, preceding_indices):
        for index in candidate_indices:
            if paragraphs[index].font_size > (1 + SIZE_TOLERANCE) * size:
                break
            if is_dateline(paragraphs[index].text):
                return index
    return None


def _select_headlines_by_style(
    paragraphs: Sequence[PrintedParagraph], heading_indices: list[int], dateline_indices: dict[int, int]
) -> list[int]:
    """Return the headings in the largest of the font sizes that most often have a dateline and body text.

    `dateline_indices` maps the index of a heading to that of its dateline.
    """
    indices_by_size: defaultdict[float, list[int]] = defaultdict(list)
    for index in sorted(heading_indices, key=lambda index: -paragraphs[index].font_size):
        size, is_scanned = paragraphs[index].font_size, paragraphs[index].lines[0].is_scanned
        indices_by_size[
            next((style_size for style_size in indices_by_size if is_same_size(style_size, size, is_scanned)), size)
        ].append(index)
    article_counts = {
        size: _count_dated_articles(paragraphs, sorted(indices), dateline_indices)
        for size, indices in indices_by_size.items()
    }
    indices = sorted(
        indices_by_size[
            max(size for size in indices_by_size if article_counts[size] >= max(article_counts.values()) / 2)
        ]
    )
    if not dateline_indices:
        return _select_undated_headlines(paragraphs, indices)
    dated_indices = sorted(
        {dateline_indices[index]: index for index in reversed(indices) if index in dateline_indices}.values()
    )
    return (
        indices
        if len(dated_indices) >= max(MIN_ARTICLE_COUNT, MIN_DATED_HEADLINE_SHARE * len(indices))
        else dated_indices
    )


def _count_dated_articles(
    paragraphs: Sequence[PrintedParagraph], heading_indices: list[int], dateline_indices: dict[int, int]
) -> int:
    """Count the headings with a dateline and a following sentence, which excludes table of contents entries."""
    return sum(
        index in dateline_indices and any(has_sentence_end(paragraph.text) for paragraph in paragraphs[index + 1 : end])
        for index, end in pairwise([*heading_indices, len(paragraphs)])
    )


def _select_undated_headlines(paragraphs: Sequence[PrintedParagraph], heading_indices: list[int]) -> list[int]:
    """Return the headlines of a file without datelines.

    The first heading must be near the top of the file. The others count only if each of them starts a page.
    """
    if heading_indices[0] > 2 * MAX_DATELINE_DISTANCE_PARAGRAPHS:
        return []
    all_start_pages = all(
        paragraphs[index - 1].lines[-1].page_number < paragraphs[index].lines[0].page_number
        for index in heading_indices[1:]
    )
    return heading_indices if all_start_pages else heading_indices[:1]


def _find_headlines_above_datelines(paragraphs: Sequence[PrintedParagraph]) -> Iterator[int]:
    """Yield the index of each short paragraph directly above a dateline, for exports with a single font."""
    for index, paragraph in enumerate(paragraphs[:-1]):
        if len(paragraph.text) <= MAX_HEADLINE_CHARS and is_dateline(paragraphs[index + 1].text):
            yield index


def _find_metadata_indices(
    paragraphs: Sequence[PrintedParagraph],
    headline_index: int,
    dateline_index: int,
    body_size: float,
    text_counts: Counter[str],
) -> Iterator[int]:
    yield dateline_index
    first_index, last_index = sorted((headline_index, dateline_index))
    yield from (index for index in range(first_index + 1, last_index) if _is_metadata_fragment(paragraphs[index]))
    for index in range(last_index + 1, len(paragraphs)):
        paragraph, words = paragraphs[index], paragraphs[index].text.split()
        is_name = len(words) <= MAX_BYLINE_WORDS and text_counts[paragraph.text] > 1
        is_distinct = (
            paragraph.font_size < SMALL_PRINT_SIZE_RATIO * body_size
            or is_name
            or _LABELLED_FIELD_PATTERN.fullmatch(paragraph.text)
        )
        if not (is_distinct and _is_metadata_fragment(paragraph)) and words[0] not in ("Copyright", "©"):
            return
        yield index


def _is_metadata_fragment(paragraph: PrintedParagraph) -> bool:
    return len(paragraph.text.split()) <= MAX_METADATA_LINE_WORDS * len(paragraph.lines) and not has_sentence_end(
        paragraph.text
    )


def _extract_outlet_name(field: str) -> str | None:
    """Return what remains of `field` without its date, counts and their labels, if that is a name, else None."""
    words = field.split()
    if not words or words[0].casefold().rstrip(":") in BYLINE_LABELS or _LABELLED_FIELD_PATTERN.match(field):
        return None
    has_counts = bool(find_first_date(field) or NUMERIC_DATE_PATTERN.search(field)) or any(map(_is_label, words))
    word_groups = groupby(words, lambda word: not (has_counts and (_is_label(word) or re.search(r"\d", word))))
    names = (" ".join(word_group) for is_name, word_group in word_groups if is_name)
    return next((name for name in names if len(name.split()) <= MAX_OUTLET_WORDS and _is_name(name)), None)


def _is_label(word: str) -> bool:
    return word.casefold().rstrip(".:") in NON_OUTLET_WORDS or word.endswith(":")


def _is_name(text: str) -> bool:
    return any(map(str.isupper, text)) or bool(re.fullmatch(r"[\w-]+\.[a-z]{2,3}", text))
