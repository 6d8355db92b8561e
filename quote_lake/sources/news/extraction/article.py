"""Construction of an article's `Document`, with its language, quotes and speakers."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import date

from quote_lake.languages.loader import detect_any_language
from quote_lake.schemas.documents import Document, Quote
from quote_lake.schemas.sources import ArticleRow, StatementRow, UnsupportedLanguage
from quote_lake.sources.news.extraction.lexicon import load_news_lexicon
from quote_lake.sources.news.extraction.quotes import ArticleSpeech, find_speech


def extract_article(
    text: str,
    *,
    title: str | None = None,
    outlet: str | None = None,
    published_on: date | None = None,
    url: str | None = None,
    page_starts: Sequence[tuple[int, int]] = (),
) -> Document:
    """Build the `Document` for `text`, whose paragraphs are separated by blank lines.

    `page_starts` holds a (character offset, page number) pair for each page.
    """
    language = detect_any_language(text)
    lexicon = load_news_lexicon(language)
    speech = find_speech(text, lexicon) if lexicon else ArticleSpeech([], [])
    quotes = speech.quotes
    if page_starts:
        offsets, pages = zip(*page_starts, strict=True)
        quotes = [replace(quote, page=pages[max(bisect(offsets, quote.char_start) - 1, 0)]) for quote in quotes]
    return Document(
        text,
        "article",
        title=title,
        published_on=published_on,
        language=language,
        first_page=page_starts[0][1] if page_starts else None,
        last_page=page_starts[-1][1] if page_starts else None,
        quotes=quotes,
        facts=[
            ArticleRow(outlet, url),
            *([] if lexicon else [UnsupportedLanguage(language)]),
            *map(_build_statement_row, speech.statements),
        ],
    )


def _build_statement_row(statement: Quote) -> StatementRow:
    return StatementRow(**{field.name: getattr(statement, field.name) for field in fields(StatementRow)})
