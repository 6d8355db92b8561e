"""Reader for a table with one article per row."""

from collections.abc import Sequence

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.tabular import headers, sheets
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.news.extraction.article import extract_article
from quote_lake.sources.news.readers.markup import convert_markup_to_text
from quote_lake.sources.news.readers.prose import reflow_paragraphs
from quote_lake.text.decoding import normalize_newlines_and_accents

ARTICLE_COLUMNS = headers.get_column_aliases("title", "outlet", "url", text="body", date="published_on")


def read_article_table(file: File) -> ParseResult:
    table = sheets.read_table(file, ARTICLE_COLUMNS, ("text",))
    if table is None:
        raise UnreadableFileError("no key or column named text, which holds the article")
    # The records of an API have many dates that do not date the article.
    if file.suffix not in sheets.RECORD_SUFFIXES:
        headers.validate_date_column(table)
    return parse_article_rows(table.rows, table.message)


def parse_article_rows(rows: Sequence[sheets.SheetRow], notice: str | None = None) -> ParseResult:
    rows_with_text = [row for row in rows if row["text"]]
    if not rows_with_text:
        raise NoContentError("no row has a value in the text column")
    articles = (
        extract_article(
            "\n\n".join(reflow_paragraphs(normalize_newlines_and_accents(convert_markup_to_text(row["text"])))),
            title=" ".join(convert_markup_to_text(row["title"]).split()) or None,
            outlet=row["outlet"] or None,
            published_on=published_on,
            url=row["url"] or None,
        )
        for row, published_on in zip(rows_with_text, sheets.parse_row_dates(rows_with_text, "date"), strict=True)
    )
    empty_row_numbers = [row.number for row in rows if not row["text"]]
    skipped_count, message = len(empty_row_numbers), None
    if skipped_count:
        message = (
            f"skipped {skipped_count:,} of {len(rows):,} rows with empty text, first at row {empty_row_numbers[0]}"
        )
    return ParseResult(articles, message=sheets.join_notices(message, notice))


READER = Reader((*sheets.SUFFIXES, *sheets.RECORD_SUFFIXES), read_article_table)
