"""Rebuild untrusted HTML from its visible text, its structure and its embedded pictures.

No URL, style sheet or position is copied, so the result loads nothing, and no word can lie under another or off the
page.
"""

import binascii
import re
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from urllib.parse import unquote

from PIL import ImageColor

from quote_lake.formats import email_html
from quote_lake.formats.colours import WHITE, is_similar_colour
from quote_lake.formats.email_html import InheritedStyle
from quote_lake.formats.html import BLOCK_TAGS, Element
from quote_lake.redaction.layout.pictures import build_picture_html
from quote_lake.schemas.pages import REDACTION_MARKER

COPIED_TAGS = {
    *("p", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "br", "hr"),
    *("table", "caption", "tr", "td", "th", "b", "strong", "i", "em", "u", "s", "strike", "del", "sub", "sup"),
}
UNWRAPPED_TAGS = {"thead", "tbody", "tfoot"}
"""A repeated table header would print words twice that a reviewer decides on once."""
NUMERIC_ATTRIBUTES = ("colspan", "rowspan", "start")
COPIED_CSS_PATTERN = re.compile(r"(?<![\w-])(?:font-weight:bold|font-style:italic|text-decoration:line-through)")


def clean_html(html: str, pictures: Mapping[str, bytes]) -> str:
    """Return the body of `html`, with `REDACTION_MARKER` for hidden text. `pictures` is keyed by Content-ID."""
    root = email_html.parse_styled_html(html)
    return _HtmlCleaner(email_html.find_hiding_classes(root), pictures).clean_element(root, InheritedStyle())


@dataclass(frozen=True)
class _HtmlCleaner:
    hiding_classes: set[str]
    pictures: Mapping[str, bytes]

    def clean_element(self, element: Element, parent_style: InheritedStyle) -> str:
        if not isinstance(element.tag, str) or element.tag in email_html.NON_RENDERED_TAGS:
            return ""
        if email_html.is_hidden_element(element, self.hiding_classes):
            marker = REDACTION_MARKER if element.text_content().strip() else ""
            return f"<td>{marker}</td>" if element.tag in ("td", "th") else marker
        if element.tag == "img":
            width = element.get("width", "")
            return build_picture_html(
                self._load_picture(element.get("src", "")), int(width) if width.isdecimal() else None
            )
        css = email_html.normalize_css(element.get("style", ""))
        style = email_html.resolve_style(element, css, parent_style)
        content = _format_text(element.text, style) + "".join(
            self.clean_element(child, style) + _format_text(child.tail, style) for child in element
        )
        if element.tag in UNWRAPPED_TAGS:
            return content
        tag = element.tag if element.tag in COPIED_TAGS else "div" if element.tag in BLOCK_TAGS else "span"
        attributes = "".join(
            f' {name}="{int(value)}"' for name in NUMERIC_ATTRIBUTES if (value := element.get(name, "")[:3]).isdecimal()
        )
        start_tag = f'<{tag}{attributes} style="{";".join(COPIED_CSS_PATTERN.findall(css))}">'
        return start_tag if tag in ("br", "hr") else f"{start_tag}{content}</{tag}>"

    def _load_picture(self, url: str) -> bytes | None:
        scheme, _, address = url.strip().partition(":")
        if scheme.lower() == "data":
            with suppress(binascii.Error, ValueError):
                return b64decode(address.partition(";base64,")[2])
        return self.pictures.get(unquote(address)) if scheme.lower() == "cid" else None


def _format_text(text: str | None, style: InheritedStyle) -> str:
    if not text or not text.strip():
        return text or ""
    if is_similar_colour(style.foreground, style.background):
        return REDACTION_MARKER
    # Colour marks inline replies. Backgrounds are not copied, so a colour that is invisible on white is dropped.
    with suppress(ValueError):
        if not is_similar_colour(style.foreground, WHITE):
            return f'<span style="color:rgb{ImageColor.getrgb(style.foreground)[:3]}">{escape(text)}</span>'
    return escape(text)
