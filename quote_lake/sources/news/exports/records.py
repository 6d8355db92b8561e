"""The articles of an export, and the header fields that all archives share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from quote_lake.schemas.documents import Document
from quote_lake.schemas.sources import ArticleRow
from quote_lake.sources.news.extraction.article import extract_article
from quote_lake.text.dates import iter_dates_with_context

FIELD_LABELS = {
    "title": "title|headline|titel|kop|overskrift|titre",
    "outlet": "source|publication|publication title|bron|krant|kilde|medie|quelle",
    "date": "date|publication date|published|datum|publicatiedatum|dato",
    "byline": "byline|authors?|auteurs?|autor|forfatter|journalist",
    "section": "section|sectie|katern|rubriek|rubrique|rubrik|sektion",
    "url": "url|document url",
    "lead": "highlight|encart",
}
"""The labels follow the archive's interface language, which is independent of the languages of the articles."""
FIELD_PATTERN = re.compile(r"(?P<label>[^\W\d][\w /()-]{1,30}?) ?:(?: (?P<value>.*))?", re.DOTALL)
COPYRIGHT_PATTERN = re.compile(r"\(?(?:copyright|©|c\)|all rights reserved|tous droits|alle rechte)", re.IGNORECASE)
WORD_COUNT_PATTERN = re.compile(r"[\d,. ]+ (?:words|mots|wörter|woorden|ord|palabras|parole)", re.IGNORECASE)
BYLINE_PREFIX_PATTERN = re.compile(r"^(?:by|par|von|door|af):? ", re.IGNORECASE)
FOREIGN_DATE_PATTERN = re.compile(r"(?<!\d)\d\d?(?:\.|er)? (?:de )?[^\W\d]{3,10}\.? (?:de )?\d{4}")
FOREIGN_DATE_LANGUAGES = ["fr", "de", "es", "it", "pt", "sv"]
MAX_HEADER_CHARS = 160


class Paragraph(NamedTuple):
    text: str
    page_starts: Sequence[tuple[int, int]] = ()
    """A (character offset, page number) pair for each page, if the file has pages."""


@dataclass(frozen=True)
class ExportedArticle:
    paragraphs: Sequence[Paragraph]
    """The headline, if any, and the body."""
    title: str | None = None
    outlet: str | None = None
    published_on: date | None = None
    byline: str | None = None
    section: str | None = None
    url: str | None = None


def build_article_document(article: ExportedArticle) -> Document:
    """Extract the quotes of `article`, and attach its metadata."""
    offsets_by_page: dict[int, int] = {}
    offset = 0
    for paragraph in article.paragraphs:
        for start, page in paragraph.page_starts:
            offsets_by_page.setdefault(page, offset + start)
        offset += len(paragraph.text) + 2
    document = extract_article(
        "\n\n".join(paragraph.text for paragraph in article.paragraphs),
        title=article.title or None,
        published_on=article.published_on,
        page_starts=[(start, page) for page, start in offsets_by_page.items()],
    )
    byline = BYLINE_PREFIX_PATTERN.sub("", article.byline or "")
    row = ArticleRow(article.outlet or None, article.url or None, byline or None, article.section or None)
    return replace(document, facts=[row if isinstance(fact, ArticleRow) else fact for fact in document.facts])


def build_paragraphs(lines: Iterable[str]) -> list[Paragraph]:
    """Return the non-empty `lines` with whitespace collapsed."""
    return [Paragraph(" ".join(words)) for line in lines if (words := line.split())]


def parse_fields(paragraphs: Iterable[Paragraph]) -> dict[str, str]:
    """Return the first value of each field in `FIELD_LABELS` among the `Label: value` items of `paragraphs`."""
    matches = [match for paragraph in paragraphs if (match := FIELD_PATTERN.fullmatch(paragraph.text))]
    return {
        name: match["value"]
        for match in reversed(matches)
        for name, labels in FIELD_LABELS.items()
        if match["value"] and re.fullmatch(labels, match["label"], re.IGNORECASE)
    }


def find_header_date(text: str) -> date | None:
    """Return the first unambiguous date in the header line `text`, or None."""
    if len(text) > MAX_HEADER_CHARS:
        return None
    if found_date := next((candidate for _, candidate, _ in iter_dates_with_context(text) if candidate), None):
        return found_date
    match = FOREIGN_DATE_PATTERN.search(text)
    return _parse_foreign_date(match[0]) if match else None


@lru_cache(maxsize=2**12)
def _parse_foreign_date(text: str) -> date | None:
    import dateparser

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    timestamp = dateparser.parse(text, languages=FOREIGN_DATE_LANGUAGES, settings=settings)
    return date(timestamp.year, timestamp.month, timestamp.day) if timestamp else None


def split_at_markers(paragraphs: Sequence[Paragraph], marker_pattern: re.Pattern[str]) -> list[list[Paragraph]]:
    """Return the runs of `paragraphs` before, between and after those that `marker_pattern` matches in full."""
    runs: list[list[Paragraph]] = [[]]
    for paragraph in paragraphs:
        if marker_pattern.fullmatch(paragraph.text):
            runs.append([])
        else:
            runs[-1].append(paragraph)
    return runs


def find_index(paragraphs: Sequence[Paragraph], pattern: re.Pattern[str], start: int = 0) -> int:
    """Return the index of the first of `paragraphs` from `start` that `pattern` matches, or their count."""
    indices = range(start, len(paragraphs))
    return next((index for index in indices if pattern.match(paragraphs[index].text)), len(paragraphs))
