"""Extraction of the first publication date that a saved web page states for its article."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import Any

from quote_lake.formats.html import (
    Element,
    get_element_text,
    parse_html,
    render_visible_text,
    strip_non_content_elements,
)
from quote_lake.sources.news.readers.prose import find_byline_date, has_sentence_end
from quote_lake.text.datelines import find_document_date
from quote_lake.text.dates import iter_dates_with_context

META_NAMES = (
    *("article:published_time", "og:article:published_time", "og:published_time", "datepublished", "article.published"),
    *("pubdate", "publishdate", "publish-date", "publish_date", "publication_date", "citation_publication_date"),
    *("parsely-pub-date", "cxenseparse:publishtime", "cxenseparse:recs:publishtime", "sailthru.date"),
    *("dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date", "dcterms.date", "date"),
)
"""Names of the `<meta>` elements that hold a date, in descending priority."""
PLACEHOLDER_DATES = (date(1, 1, 1), date(1970, 1, 1))
"""Values that content management systems write for a missing date."""
MAX_PARAGRAPHS_BEFORE_BYLINE = 2
"""A byline can follow a summary. A date after more prose paragraphs belongs to a teaser or a comment."""
MIN_TEASER_WORDS = 3
"""Minimum number of words in a link to another article."""
MAX_TEASER_CHARS, MAX_TEASER_DEPTH = 300, 3
"""Maximum text length of a teaser, and maximum number of ancestors between its link and its container."""

_UNRELATED_TAGS = {"aside", "nav", "figure", "figcaption", "blockquote", "article"}
_UNRELATED_CLASS_PATTERN = re.compile(
    r"related|teaser|comment(?!ary)|sidebar|recommend|read-?more|caption|promo", re.IGNORECASE
)
_REVISION_PATTERN = re.compile(r"modified|updated", re.IGNORECASE)


def find_publication_date(html: str) -> date | None:
    root = parse_html(html)
    nodes = [
        node
        for script in root.iterfind(".//script[@type='application/ld+json']")
        for node in _parse_json_ld_nodes(script.text)
    ]
    strip_non_content_elements(root)
    headline = next(iter(root.xpath("//article//h1") or root.xpath("//main//h1") or root.xpath("//h1")), None)
    article = _find_main_article(root, headline)
    _clear_unrelated_elements(root, [article, headline, _find_longest_article(root) if article is root else None])
    date_candidates = (
        _get_json_ld_dates(nodes, "Article|Posting"),
        *(_get_meta_contents(root, name) for name in META_NAMES),
        _get_json_ld_dates(nodes, "WebPage"),
        article.xpath(".//time[@pubdate or contains(@itemprop, 'datePublished')]/@datetime"),
    )
    return next(filter(None, map(_parse_consistent_date, date_candidates)), None) or find_byline_date(
        _extract_opening_lines(article, headline)
    )


def _parse_consistent_date(values: Iterable[str]) -> date | None:
    parsed_date = find_document_date(list(values), "published")
    return None if parsed_date in PLACEHOLDER_DATES else parsed_date


def _parse_json_ld_nodes(script: str | None) -> Iterator[dict[str, Any]]:
    """Yield the JSON-LD nodes of `script` that describe the page. Nested nodes describe media or other articles."""
    with suppress(ValueError, RecursionError):
        pending_nodes = [json.loads(script or "", strict=False)]
        while pending_nodes:
            if isinstance(node := pending_nodes.pop(), list):
                pending_nodes += node
            elif isinstance(node, dict):
                pending_nodes += [node.get("@graph"), node.get("mainEntity")]
                yield node


def _get_json_ld_dates(nodes: Iterable[dict[str, Any]], type_pattern: str) -> list[str]:
    return [str(node.get("datePublished")) for node in nodes if re.search(type_pattern, str(node.get("@type")))]


def _get_meta_contents(root: Element, name: str) -> Iterator[str]:
    for meta_element in root.iter("meta"):
        if name in (meta_element.get(key, "").lower() for key in ("property", "name", "itemprop")):
            yield meta_element.get("content", "")


def _find_main_article(root: Element, headline: Element | None) -> Element:
    """Return the `<article>` that contains `headline`, else `root`. Without a headline, return the longest article."""
    if headline is not None:
        return next(headline.iterancestors("article"), root)
    return _find_longest_article(root)


def _find_longest_article(root: Element) -> Element:
    """Return the `<article>` with more than half of the paragraph text of `root`, else `root`.

    The threshold excludes teasers, which are also `<article>` elements.
    """

    def count_paragraph_chars(element: Element) -> int:
        return sum(map(len, element.xpath(".//p//text()")))

    longest = max(root.iter("article"), key=count_paragraph_chars, default=root)
    return longest if 2 * count_paragraph_chars(longest) > count_paragraph_chars(root) else root


def _clear_unrelated_elements(root: Element, main_elements: Iterable[Element | None]) -> None:
    """Clear the elements with unrelated dates: teasers, comments, figures and revision times.

    `main_elements` and their ancestors are preserved.
    """
    protected_elements = {
        element
        for main_element in main_elements
        if main_element is not None
        for element in (main_element, *main_element.iterancestors())
    }
    for element in list(root.iter()):
        attribute_text = " ".join(element.get(key, "") for key in ("class", "id", "itemprop"))
        is_revision = (
            _REVISION_PATTERN.search(attribute_text)
            and "publish" not in attribute_text.lower()
            and element.find(".//time") is None
        )
        if element not in protected_elements and (
            element.tag in _UNRELATED_TAGS or _UNRELATED_CLASS_PATTERN.search(attribute_text) or is_revision
        ):
            element.clear(keep_tail=True)


def _extract_opening_lines(article: Element, headline: Element | None) -> Iterator[str]:
    """Yield the first visible lines of `article`, which may contain a byline. Modifies the tree in place."""
    # Without an <article>, the masthead precedes the headline and shows the date on which the page was saved.
    masthead = headline.xpath("preceding::*") if headline is not None and article.tag != "article" else []
    for element in masthead:
        element.clear()
    for element in [*article.xpath(".//head | .//h1"), *_find_teasers(article)]:
        element.clear(keep_tail=True)
    for time_element in list(article.iter("time")):
        _expand_time_element(time_element)
    prose_line_count = 0
    for line in filter(None, map(str.strip, render_visible_text(article).split("\n"))):
        prose_line_count += has_sentence_end(line) and not line.endswith(":")
        if prose_line_count > MAX_PARAGRAPHS_BEFORE_BYLINE:
            return
        yield line


def _expand_time_element(time_element: Element) -> None:
    """Replace text such as `yesterday` or 03/04/2018 with the ISO date, keeping a prefix such as `updated`."""
    prefix, displayed_date, _ = next(
        iter_dates_with_context(get_element_text(time_element)), (get_element_text(time_element), None, "")
    )
    if parsed_date := displayed_date or _parse_consistent_date([time_element.get("datetime", "")]):
        time_element.clear(keep_tail=True)
        time_element.text = f" {prefix} - {parsed_date} - "


def _find_teasers(article: Element) -> Iterator[Element]:
    """Yield the container of each link in `article` whose text resembles a headline and not a name or a date."""
    for link in article.iter("a"):
        text = get_element_text(link)
        if len(text.split()) >= MIN_TEASER_WORDS and not text.istitle() and not find_document_date([text], "published"):
            yield _find_teaser_container(link, article)


def _find_teaser_container(link: Element, article: Element) -> Element:
    """Return the nearest ancestor of `link` with additional text, or `link` if that text is prose or too long."""
    for element in islice(link.iterancestors(), MAX_TEASER_DEPTH):
        text = " ".join("".join(islice(element.itertext(), MAX_TEASER_CHARS)).split())
        if element is article or len(text) > MAX_TEASER_CHARS or has_sentence_end(text):
            break
        if text != get_element_text(link):
            return element
    return link
