"""Reader for media archive exports. It returns None for any other file, which is then read as one article."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.html import parse_visible_html, parse_xml, render_visible_text, strip_namespaces
from quote_lake.formats.pages.loader import format_hidden_text_notice
from quote_lake.formats.rtf import read_rtf_paragraphs
from quote_lake.formats.word import read_docx_paragraphs
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.pages import Page
from quote_lake.sources.base import Reader
from quote_lake.sources.news.exports import europresse, factiva, nexis, proquest
from quote_lake.sources.news.exports.records import (
    ExportedArticle,
    Paragraph,
    build_article_document,
    build_paragraphs,
    parse_fields,
)
from quote_lake.sources.news.exports.repeated_headers import parse_repeated_headers
from quote_lake.sources.news.print_layout.paragraphs import build_printed_paragraphs
from quote_lake.sources.news.readers.prose import MAX_WRAP_WIDTH_CHARS, reflow_paragraphs

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
KNOWN_ARCHIVE_PARSERS = (
    nexis.parse_lexisnexis,
    nexis.parse_nexis_uni,
    factiva.parse_factiva_text,
    proquest.parse_proquest,
)
MARKER_PATTERNS = (
    nexis.COUNTER_PATTERN,
    nexis.END_PATTERN,
    nexis.BODY_PATTERN,
    factiva.END_PATTERN,
    proquest.ID_PATTERN,
)
WEB_PAGE_PATTERN = re.compile(r"""["']og:|ld\+json|<nav\b""")
"""The teasers on a publisher's page repeat a header, but are not articles."""
PAGE_NUMBER_PATTERN = re.compile(r"(?:Page|Seite|Pagina) \d+ (?:of|von|van|sur) \d+\b")
RUNNING_HEAD_PREFIX_CHARS = 25
SHORT_LINE_WIDTH_RATIO = 0.7


def read_archive_export(file: File) -> ParseResult | None:
    """Parse `file` as an export of several articles, or of one article in a known archive's layout."""
    articles = _parse_articles(file)
    if not articles:
        return None
    articles_with_text = [article for article in articles if article.paragraphs]
    if not articles_with_text:
        raise NoContentError("no article in this export has text")
    undated_count = sum(article.published_on is None for article in articles_with_text)
    empty_count = len(articles) - len(articles_with_text)
    notices = (
        f"skipped {empty_count:,} of {len(articles):,} articles without text" if empty_count else None,
        f"{undated_count:,} of {len(articles):,} articles have no unambiguous date" if undated_count else None,
        format_hidden_text_notice(file.pages) if file.suffix == ".pdf" else None,
    )
    return ParseResult(
        map(build_article_document, articles_with_text), message="; ".join(filter(None, notices)) or None
    )


def _parse_articles(file: File) -> list[ExportedArticle]:
    if file.suffix == ".xml":
        if articles := factiva.parse_factiva_xml(strip_namespaces(parse_xml(file.text))):
            return articles
        raise UnreadableFileError("unsupported XML: expected a Factiva export with article elements")
    is_html = file.suffix in HTML_SUFFIXES
    if is_html and "DocPublicationName" in file.text:
        return europresse.parse_europresse(parse_visible_html(file.text))
    paragraphs = _read_paragraphs(file)
    for parse_known_archive in KNOWN_ARCHIVE_PARSERS:
        if articles := parse_known_archive(paragraphs):
            return articles
    # The reader of printed articles splits an unknown PDF by its fonts.
    if file.suffix == ".pdf" or (is_html and WEB_PAGE_PATTERN.search(file.text)):
        return []
    return parse_repeated_headers(paragraphs)


def _read_paragraphs(file: File) -> list[Paragraph]:
    match file.suffix:
        case ".pdf":
            if not any(_is_marker(line.text) for page in file.pages for line in page.lines):
                return []
            printed_paragraphs = build_printed_paragraphs(list(_remove_page_headers(file.pages)), _is_marker)
            return [Paragraph(paragraph.text, paragraph.page_starts) for paragraph in printed_paragraphs]
        case ".docx":
            return build_paragraphs(read_docx_paragraphs(file.data))
        case ".rtf":
            return build_paragraphs(read_rtf_paragraphs(file.data))
        case ".txt" | ".text":
            return build_paragraphs(reflow_paragraphs("\n".join(_end_short_lines(file.text))))
    return build_paragraphs(render_visible_text(parse_visible_html(file.text)).split("\n")) if file.text.strip() else []


def _is_marker(line: str) -> bool:
    return any(pattern.match(line) for pattern in MARKER_PATTERNS)


def _end_short_lines(text: str) -> Iterator[str]:
    """Yield the lines of `text`, with a blank line after each short one, so that header lines are not joined."""
    lines = [line.strip() for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line) or [0]
    width = min(lengths[len(lengths) * 9 // 10], MAX_WRAP_WIDTH_CHARS)
    for line, next_line in pairwise([*lines, ""]):
        is_short = len(line) + len(next_line.partition(" ")[0]) < SHORT_LINE_WIDTH_RATIO * width
        is_break = (is_short or parse_fields([Paragraph(next_line)])) and not next_line[:1].islower()
        yield f"{line}\n" if is_break or not re.search(r"\w", line) else line


def _remove_page_headers(pages: Sequence[Page]) -> Iterator[Page]:
    """Yield `pages` without page numbers, and without the headline that Nexis Uni repeats below them."""
    prefix_counts = Counter(line.text[:RUNNING_HEAD_PREFIX_CHARS] for page in pages for line in page.lines)
    for page in pages:
        lines = list(page.lines)
        if len(lines) > 1 and PAGE_NUMBER_PATTERN.match(lines[0].text):
            is_repeated = prefix_counts[lines[1].text[:RUNNING_HEAD_PREFIX_CHARS]] > 1
            lines = lines[2:] if is_repeated and lines[1].size <= lines[0].size + 1 else lines
        yield replace(page, lines=tuple(line for line in lines if not PAGE_NUMBER_PATTERN.match(line.text)))


READER = Reader((".txt", ".text", ".docx", ".rtf", ".pdf", ".xml", *HTML_SUFFIXES), read_archive_export)
