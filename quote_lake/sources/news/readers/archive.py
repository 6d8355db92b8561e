"""Reader for an unknown archive's PDF with many articles, a single printed article, or a scan of either."""

from collections.abc import Sequence
from datetime import date

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import PAGED_SUFFIXES, format_hidden_text_notice
from quote_lake.schemas.documents import Document, ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.news.exports.records import ExportedArticle, Paragraph, build_article_document
from quote_lake.sources.news.print_layout import headers
from quote_lake.sources.news.print_layout.boilerplate import remove_boilerplate, remove_running_heads
from quote_lake.sources.news.print_layout.paragraphs import (
    PrintedParagraph,
    build_printed_paragraphs,
    estimate_body_size,
)
from quote_lake.sources.news.readers.prose import has_sentence_end
from quote_lake.text.dates import find_first_date, parse_date_column

MAX_COVER_PROSE_CHARS = 600
"""Amount of prose, such as legal text, that a cover may have before it is treated as an article."""


def read_printed_articles(file: File) -> ParseResult:
    body_size = estimate_body_size(file.pages)
    paragraphs = list(build_printed_paragraphs(remove_running_heads(file.pages, body_size)))
    notice = format_hidden_text_notice(file.pages)
    if not paragraphs:
        raise NoContentError(f"its pages show no text; {notice}" if notice else "its pages show no text")
    article_headers = headers.find_article_headers(paragraphs, body_size)
    if not article_headers:
        return ParseResult([_build_article(paragraphs)], message=notice)
    end_indices = [*(header.start_index for header in article_headers[1:]), len(paragraphs)]
    bodies = [
        [paragraphs[index] for index in range(header.headline_index + 1, end) if index not in header.metadata_indices]
        for header, end in zip(article_headers, end_indices, strict=True)
    ]
    article_metadata = [[paragraphs[index] for index in header.metadata_indices] for header in article_headers]
    dates, date_notice = _parse_datelines([metadata[0].text if metadata else "" for metadata in article_metadata])
    headlines = [paragraphs[header.headline_index] for header in article_headers]
    article_parts = zip(headlines, remove_boilerplate(bodies, body_size), article_metadata, dates, strict=True)
    documents = [
        _build_article([headline, *body], headline.text, _find_outlet(metadata), published_on)
        for headline, body, metadata, published_on in article_parts
    ]
    # Text before the first headline is a cover, a table of contents or a site menu, unless it is prose.
    preamble = paragraphs[: article_headers[0].start_index]
    if (
        sum(
            len(paragraph.text)
            for paragraph in preamble
            if len(paragraph.lines) > 2 and has_sentence_end(paragraph.text)
        )
        > MAX_COVER_PROSE_CHARS
    ):
        documents.insert(0, _build_article(preamble))
    return ParseResult(documents, message="; ".join(filter(None, (notice, date_notice))) or None)


def _parse_datelines(datelines: list[str]) -> tuple[list[date | None], str | None]:
    """Return the date of each item of `datelines`, and a notice if the numeric dates are ambiguous.

    The order of day and month in 01/02/2018 is inferred from all datelines together. Ambiguous dates are None.
    """
    dates = [find_first_date(line) for line in datelines]
    numeric_dates = [match[0] if (match := headers.NUMERIC_DATE_PATTERN.search(line)) else "" for line in datelines]
    try:
        return [
            textual_date or numeric_date
            for textual_date, numeric_date in zip(dates, parse_date_column(numeric_dates, "date"), strict=True)
        ], None
    except UnreadableFileError:
        return dates, "some articles have no date, because theirs could be day first or month first"


def _build_article(
    paragraphs: Sequence[PrintedParagraph],
    title: str | None = None,
    outlet: str | None = None,
    published_on: date | None = None,
) -> Document:
    text_paragraphs = [Paragraph(paragraph.text, paragraph.page_starts) for paragraph in paragraphs]
    return build_article_document(ExportedArticle(text_paragraphs, title, outlet, published_on))


def _find_outlet(metadata: Sequence[PrintedParagraph]) -> str | None:
    return headers.find_outlet(positioned.line.text for paragraph in metadata for positioned in paragraph.lines)


READER = Reader(PAGED_SUFFIXES, read_printed_articles)
