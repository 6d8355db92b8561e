"""Reader for a saved news web page."""

from collections import defaultdict
from copy import deepcopy
from itertools import takewhile
from typing import Any

from lxml import etree

from quote_lake.core.errors import NoContentError
from quote_lake.formats.file import File
from quote_lake.formats.html import Element, get_element_text
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.news.extraction.article import extract_article
from quote_lake.sources.news.readers.markup import insert_quotation_marks
from quote_lake.sources.news.readers.page_date import find_publication_date
from quote_lake.sources.news.readers.prose import has_sentence_end, reflow_paragraphs
from quote_lake.text.decoding import normalize_newlines_and_accents

NO_ARTICLE_MESSAGE = "no article on this page; it may be a front page, paywalled, or rendered by JavaScript"
# Trafilatura's date is heuristic and unused, so its slow extensive search is disabled.
DATE_EXTRACTION_OPTIONS = {"extensive_search": False}
DISCARDED_INLINE_TAGS = ("time", "label", "output")
"""Trafilatura removes these elements with their text, even from the middle of a sentence."""
PROSE_TAGS = ("p", "li", "blockquote")


def read_web_article(file: File) -> ParseResult:
    import trafilatura

    if (root := trafilatura.load_html(file.text)) is None:
        raise NoContentError(NO_ARTICLE_MESSAGE)
    insert_quotation_marks(root)
    _unwrap_inline_elements(root)
    page = _extract_page(root)
    if blocks := _find_incomplete_body(root, page.text):
        _mark_as_body(blocks)
        page = max(page, _extract_page(root), key=lambda candidate: len(candidate.text))
    text = "\n\n".join(reflow_paragraphs(normalize_newlines_and_accents(page.text).replace("\n", "\n\n")))
    title, published_on = page.title and normalize_newlines_and_accents(page.title), find_publication_date(file.text)
    return ParseResult(
        [extract_article(text, title=title, outlet=page.sitename, published_on=published_on, url=page.url)]
    )


def _extract_page(root: Element) -> Any:
    import trafilatura

    page = trafilatura.bare_extraction(
        deepcopy(root),
        with_metadata=True,
        include_comments=False,
        include_tables=False,
        date_extraction_params=DATE_EXTRACTION_OPTIONS,
    )
    if not isinstance(page, trafilatura.settings.Document) or not page.text:
        raise NoContentError(NO_ARTICLE_MESSAGE)
    return page


def _unwrap_inline_elements(root: Element) -> None:
    """Replace each of `DISCARDED_INLINE_TAGS` in a sentence with its text. One in a byline stays."""
    for element in root.iter(*PROSE_TAGS):
        if next(element.iter(*DISCARDED_INLINE_TAGS), None) is not None and has_sentence_end(get_element_text(element)):
            etree.strip_tags(element, *DISCARDED_INLINE_TAGS)


def _find_incomplete_body(root: Element, extracted_text: str) -> list[Element]:
    """Return the blocks of a body that has several, if `extracted_text` lacks one of their paragraphs.

    Blocks belong together if they are in the same article and have the same tags and classes from there down.
    """
    extracted_lines = {"".join(line.split()) for line in extracted_text.split("\n")}
    blocks_by_path: defaultdict[object, list[Element]] = defaultdict(list)
    for block in root.xpath("//*[p]"):
        blocks_by_path[_get_block_path(block)].append(block)

    def get_paragraphs(blocks: list[Element]) -> set[str]:
        return {"".join(get_element_text(child).split()) for block in blocks for child in block.iterchildren("p")} - {
            ""
        }

    def count_extracted_chars(blocks: list[Element]) -> int:
        return sum(map(len, get_paragraphs(blocks) & extracted_lines))

    blocks = max(blocks_by_path.values(), key=count_extracted_chars, default=[])
    is_incomplete = count_extracted_chars(blocks) and get_paragraphs(blocks) - extracted_lines
    return blocks if len(blocks) > 1 and is_incomplete else []


def _mark_as_body(blocks: list[Element]) -> None:
    """Make the common ancestor of `blocks` the article's body, and remove the classes by which a block is discarded."""
    last_ancestors = set(blocks[-1].iterancestors())
    body = next(ancestor for ancestor in blocks[0].iterancestors() if ancestor in last_ancestors)
    for block in blocks:
        for element in takewhile(lambda element: element is not body, (block, *block.iterancestors())):
            element.attrib.clear()
    body.tag, body.attrib["itemprop"] = "div", "articleBody"


def _get_block_path(block: Element) -> tuple[object, ...]:
    """Return the tag and first class of `block` and its ancestors. Further classes often number the blocks."""
    return tuple(
        element if element.tag == "article" else (element.tag, *element.get("class", "").split()[:1])
        for element in (block, *block.iterancestors())
    )


READER = Reader((".html", ".htm", ".xhtml"), read_web_article)
