"""Parse XML and HTML into element trees, and extract their text."""

import re
from typing import Any

from lxml import etree

from quote_lake.core.errors import NoContentError, UnreadableFileError

type Element = Any
"""lxml ships no type annotations."""
XML_ID, XML_LANG = ("{http://www.w3.org/XML/1998/namespace}" + name for name in ("id", "lang"))
BLOCK_TAGS = {
    *("p", "div", "li", "tr", "dt", "dd", "pre", "section", "article", "table", "hr", "title", "blockquote"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "header", "footer", "nav", "main", "form", "body"),
}
"""The block-level HTML elements."""


def parse_xml(content: str | bytes) -> Element:
    """Parse `content` as XML.

    Entities are not resolved, so no other file is read. For a `str`, the encoding declaration is ignored.
    """
    data, encoding = (content.lstrip().encode(), "utf-8") if isinstance(content, str) else (content, None)
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableFileError(f"not well-formed XML: is it cut off? {error.msg}") from None


def strip_namespaces(root: Element) -> Element:
    """Remove the namespaces from the tags under `root` in place, for formats whose namespace varies by release."""
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    return root


def get_element_text(element: Element | None) -> str:
    """Return the text of `element` and its descendants with whitespace collapsed, or an empty string for None."""
    return " ".join("".join(element.itertext()).split()) if element is not None else ""


HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".cgi", ".exe")
NON_CONTENT_TAGS = (
    "script",
    "style",
    "noscript",
    "noframes",
    "template",
    "select",
    "button",
    "textarea",
    "rt",
    "rp",
    "svg",
)
_COLLAPSIBLE_WHITESPACE_PATTERN = re.compile(r"[ \t\n\f]+")


def parse_visible_html(text: str) -> Element:
    """Parse `text` as HTML and remove the elements in `NON_CONTENT_TAGS`."""
    root = parse_html(text)
    strip_non_content_elements(root)
    return root


def parse_html(text: str) -> Element:
    """Parse `text` as HTML, without comments and processing instructions."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser)
    if root is None:
        raise NoContentError("the page is empty")
    return root


def strip_non_content_elements(root: Element) -> None:
    etree.strip_elements(root, *NON_CONTENT_TAGS, with_tail=False)


def render_visible_text(element: Element) -> str:
    """Return the text of `element` with the line breaks and whitespace that a browser would render."""
    parts: list[str] = []
    pre_depth = sum(1 for _ in element.iterancestors("pre"))
    for event, node in etree.iterwalk(element, events=("start", "end")):
        is_start = event == "start"
        if node.tag == "pre":
            pre_depth += 1 if is_start else -1
        if node.tag in BLOCK_TAGS or (node.tag == "br" and is_start):
            parts.append("\n")
        elif node.tag in ("td", "th"):
            parts.append(" ")
        if is_start or node is not element:
            text = (node.text if is_start else node.tail) or ""
            parts.append(text if pre_depth else _COLLAPSIBLE_WHITESPACE_PATTERN.sub(" ", text))
    return "\n".join(line.strip(" ") for line in "".join(parts).split("\n"))


def find_outermost_by_class(root: Element, class_names: set[str]) -> list[Element]:
    """Return the outermost descendants of `root` that have one of `class_names`."""
    matches = [
        element for element in root.iterfind(".//*[@class]") if class_names.intersection(element.get("class").split())
    ]
    match_set = set(matches)
    return [element for element in matches if match_set.isdisjoint(element.iterancestors())]
