"""Conversion of the markup in an article's text: inline HTML elements, entities and escaped line breaks."""

import html
import re

from lxml import etree

from quote_lake.formats.html import Element, get_element_text, parse_visible_html, render_visible_text

HTML_TAG_PATTERN = re.compile(
    r"</(?:[abipqu]|div|span|em|strong|h\d|li|time|blockquote)>|<(?:br|p|img)(?:\s[^<>]*)?/?>", re.I
)
PARAGRAPH_TAG_PATTERN = re.compile(r"<(?:p|div|br)[\s/>]", re.IGNORECASE)
ENTITY_PATTERN = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,30});", re.IGNORECASE)
ESCAPED_BREAK_PATTERN = re.compile(r"\\n(?![a-z])")
"""A backslash before a lower-case word may be part of a path."""
QUOTATION_MARKS = "\"“”„«»‘’'「」"


def convert_markup_to_text(body: str) -> str:
    """Return the plain text of `body`, a cell that may contain HTML, entities or backslash-escaped line breaks."""
    if "\n" not in body and ESCAPED_BREAK_PATTERN.search(body):
        body = re.sub(r"(?:\\r)?\\n", "\n", body)
    if not HTML_TAG_PATTERN.search(body):
        body = ENTITY_PATTERN.sub(lambda entity: html.unescape(entity[0]), body)
    # Unescaping reveals the tags of a body that was escaped as a whole.
    if not HTML_TAG_PATTERN.search(body):
        return body
    has_paragraph_tags = bool(PARAGRAPH_TAG_PATTERN.search(body))
    root = parse_visible_html(body if has_paragraph_tags else f"<pre>{body}</pre>")
    etree.strip_elements(root, "head", "figcaption", with_tail=False)
    insert_quotation_marks(root)
    return render_visible_text(root).replace("\n", "\n\n" if has_paragraph_tags else "\n")


def insert_quotation_marks(root: Element) -> None:
    """Replace each `<q>` under `root` with its content between the quotation marks that a browser displays."""
    for element in root.iter("q"):
        text = get_element_text(element)
        preceding_text = "".join(element.xpath("preceding-sibling::node()[1][self::text()]"))
        is_marked = text.startswith(tuple(QUOTATION_MARKS)) and text.endswith(tuple(QUOTATION_MARKS))
        if text and not is_marked and not preceding_text.endswith(tuple(QUOTATION_MARKS)):
            opening_mark, closing_mark = "‘’" if element.xpath("ancestor::q") else "“”"
            element.text, element.tail = opening_mark + (element.text or ""), closing_mark + (element.tail or "")
    etree.strip_tags(root, "q")
