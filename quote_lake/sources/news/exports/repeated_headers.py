"""Parser for the export of an unknown archive, which is split at the header block that repeats."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby, pairwise

from quote_lake.core.errors import UnreadableFileError
from quote_lake.sources.news.exports import records
from quote_lake.sources.news.exports.records import ExportedArticle, Paragraph
from quote_lake.sources.news.print_layout.headers import (
    MAX_HEADLINE_CHARS,
    MIN_ARTICLE_COUNT,
    NUMERIC_DATE_PATTERN,
    find_outlet,
    is_dateline,
)
from quote_lake.sources.news.readers.prose import has_sentence_end
from quote_lake.text.dates import parse_date_column

SEPARATOR_PATTERN = re.compile(r"[-=_*#~─ ]{5,}")
TITLE_OFFSETS = (-1, 1, -2, 2, -3, 3, -4)
"""The candidate positions of a headline relative to its dateline, nearest first."""
WORDS_PATTERN = re.compile(r"[^\W\d]+(?:[ .'-]+[^\W\d]+)*")
ONCE_PER_ARTICLE_PATTERNS = (
    records.WORD_COUNT_PATTERN,
    re.compile(r"(?i)(?:byline|author|auteur|forfatter) ?: .+"),
    re.compile(r"(?i)(?:headline|title|titel|overskrift) ?: .+"),
    re.compile(r"(?i)(?:copyright|©).*(?:rights reserved|rechten voorbehouden|droits réservés).*"),
)
UNCLEAR_MESSAGE = (
    "looks like an export of {count} articles, because lines such as {line!r} repeat, but it is unclear where each "
    "starts; save one article per file, or a table with one per row"
)
MIN_HEADLINE_SHARE = 0.6
MAX_OUTLET_WORDS = 4
MAX_COVER_PROSE_CHARS = 600


def parse_repeated_headers(paragraphs: Sequence[Paragraph]) -> list[ExportedArticle]:
    """Return the articles in `paragraphs`, or an empty list if they are one article.

    A header is a run of short lines with a dateline and a headline. Raise `UnreadableFileError` if metadata repeats
    but the start of each article is unclear.
    """
    texts = [paragraph.text for paragraph in paragraphs]
    headers = _find_headers(texts)
    title_offset = _select_title_offset(texts, headers)
    has_titles = title_offset is not None or all(
        "title" in records.parse_fields(paragraphs[header.start : header.stop]) for header in headers.values()
    )
    cover = texts[: min((header.start for header in headers.values()), default=0)]
    cover_prose_chars = sum(map(len, filter(has_sentence_end, cover)))
    if not _is_export(texts, headers, has_titles, is_at_top=not cover_prose_chars):
        _reject_repeated_metadata(texts)
        return []
    if not has_titles or cover_prose_chars > MAX_COVER_PROSE_CHARS:
        raise UnreadableFileError(UNCLEAR_MESSAGE.format(count=len(headers), line=texts[min(headers)]))
    dates = _parse_dates([texts[index] for index in headers])
    starts = [_find_start(texts, index, header, title_offset) for index, header in headers.items()]
    return [
        _build_article(paragraphs, texts, index, range(start, header.stop), end, title_offset, published_on)
        for (index, header), (start, end), published_on in zip(
            headers.items(), pairwise([*starts, len(texts)]), dates, strict=True
        )
    ]


def _is_export(texts: Sequence[str], headers: dict[int, range], has_titles: bool, is_at_top: bool) -> bool:
    """Return True if `headers` start articles. A timeline's subheadings name no outlet and follow an introduction."""
    if len(headers) < 2:
        return False
    has_outlets = all(_find_outlet(texts, index, header, None) for index, header in headers.items())
    has_separators = all(
        any(SEPARATOR_PATTERN.fullmatch(texts[index]) for index in header) for header in list(headers.values())[1:]
    )
    if len(headers) < MIN_ARTICLE_COUNT:
        return is_at_top and has_titles and (has_outlets or has_separators)
    return has_separators or (has_outlets and (is_at_top or has_titles)) or (is_at_top and has_titles)


def _reject_repeated_metadata(texts: Sequence[str]) -> None:
    """Raise `UnreadableFileError` if a line that an article has once, such as its word count, recurs in `texts`."""
    for pattern in ONCE_PER_ARTICLE_PATTERNS:
        lines = [text for text in texts if len(text) <= records.MAX_HEADER_CHARS and pattern.fullmatch(text)]
        if len(lines) >= MIN_ARTICLE_COUNT:
            raise UnreadableFileError(UNCLEAR_MESSAGE.format(count=len(lines), line=lines[0]))


def _find_headers(texts: Sequence[str]) -> dict[int, range]:
    """Map the index of each dateline to its run of short lines, if prose follows that run."""
    headers = {}
    for is_header, group in groupby(range(len(texts)), lambda index: _is_header_line(texts[index])):
        indices = list(group)
        dateline_indices = [index for index in indices if is_header and _is_own_dateline(texts[index])]
        if dateline_indices and indices[-1] + 1 < len(texts):
            headers[dateline_indices[-1]] = range(indices[0], indices[-1] + 1)
    # A dated line in a body, such as a caption, has a layout of its own and a run of its own.
    layouts = {index: re.sub(r"\d+", "0", WORDS_PATTERN.sub("a", texts[index])) for index in headers}
    layout_counts = Counter(layouts.values())
    return {index: run for index, run in headers.items() if layout_counts[layouts[index]] > 1 or len(run) > 1}


def _is_header_line(text: str) -> bool:
    is_question = text.endswith(("?", "!")) and not text.startswith(("-", "–"))
    is_fragment = not has_sentence_end(text) or is_question or is_dateline(text)
    return bool(records.COPYRIGHT_PATTERN.match(text)) or (len(text) <= records.MAX_HEADER_CHARS and is_fragment)


def _is_own_dateline(text: str) -> bool:
    return is_dateline(text) and not re.search(r"(?i)\b(?:\w*foto|photo|updated|opdateret|bijgewerkt|©)", text)


def _is_metadata(text: str) -> bool:
    patterns = (records.COPYRIGHT_PATTERN, records.WORD_COUNT_PATTERN, SEPARATOR_PATTERN)
    return (
        any(pattern.match(text) for pattern in patterns)
        or bool(records.parse_fields([Paragraph(text)]))
        or bool(re.match(r"(?:By|Af|Door) [A-ZÆØÅ]\S+(?: \S+){1,3}$|https?:|(?:Pag\w*|Side|Blz)?\W*+\d*+\W*+$", text))
    )


def _select_title_offset(texts: Sequence[str], headers: dict[int, range]) -> int | None:
    """Return the offset from the dateline at which every header has a headline: the most varied, and longest."""
    scores = {}
    for offset in TITLE_OFFSETS:
        lines = [texts[index + offset] for index in headers if 0 <= index + offset < len(texts)]
        # A headline that ends like a sentence is outside its header's run.
        inside_count = sum(index + offset in header for index, header in headers.items())
        is_valid = len(lines) == len(headers) and inside_count > MIN_HEADLINE_SHARE * len(headers)
        if (
            is_valid
            and len(set(lines)) > 1
            and not any(len(line) > MAX_HEADLINE_CHARS or _is_metadata(line) for line in lines)
        ):
            scores[offset] = sum(map(len, set(lines)))
    return max(scores, key=scores.__getitem__, default=None)


def _find_outlet(texts: Sequence[str], date_index: int, header: range, title_index: int | None) -> str | None:
    """Return the labelled outlet of `header`, or that in the dateline, or else a short name next to the dateline."""
    if outlet := records.parse_fields(Paragraph(texts[index]) for index in header).get("outlet"):
        return outlet
    names = (
        texts[index]
        for index in (date_index - 1, date_index + 1)
        if title_index not in (None, index) and index in header and not _is_metadata(texts[index])
    )
    short_names = (name for name in names if len(name.split()) <= MAX_OUTLET_WORDS)
    return find_outlet([texts[date_index]]) or next(short_names, None)


def _find_start(texts: Sequence[str], date_index: int, header: range, title_offset: int | None) -> int:
    """Return the index at which the article starts. Earlier lines of `header` end the previous article."""
    start = date_index + min(title_offset or 0, 0)
    while start - 1 in header and (_is_metadata(texts[start - 1]) or (start == date_index and title_offset)):
        start -= 1
    return start


def _parse_dates(datelines: Sequence[str]) -> list[date | None]:
    """Return the date of each of `datelines`. The order of day and month is inferred from all of them."""
    numeric_dates: list[date | None] = [None] * len(datelines)
    with suppress(UnreadableFileError):
        cells = [match[0] if (match := NUMERIC_DATE_PATTERN.search(line)) else "" for line in datelines]
        numeric_dates = parse_date_column(cells, "date")
    return [records.find_header_date(line) or day for line, day in zip(datelines, numeric_dates, strict=True)]


def _build_article(
    paragraphs: Sequence[Paragraph],
    texts: Sequence[str],
    date_index: int,
    header: range,
    end: int,
    title_offset: int | None,
    published_on: date | None,
) -> ExportedArticle:
    fields = records.parse_fields(paragraphs[header.start : header.stop])
    title_index = None if title_offset is None or "title" in fields else date_index + title_offset
    title = fields["title"] if title_index is None else texts[title_index]
    outlet = _find_outlet(texts, date_index, header, title_index)
    bylines = (
        texts[index] for index in header if index != title_index and records.BYLINE_PREFIX_PATTERN.match(texts[index])
    )
    body = [
        paragraphs[index]
        for index in range(max(date_index, title_index or 0) + 1, end)
        if not SEPARATOR_PATTERN.fullmatch(texts[index])
        and not (index in header and (texts[index] == outlet or _is_metadata(texts[index])))
    ]
    byline = fields.get("byline") or next(bylines, None)
    return ExportedArticle(
        [Paragraph(title), *body], title, outlet, published_on, byline, fields.get("section"), fields.get("url")
    )
