"""Extraction of the visible text of an HTML e-mail."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from quote_lake.formats.colours import BLACK, WHITE, is_similar_colour
from quote_lake.formats.html import BLOCK_TAGS, Element
from quote_lake.schemas.pages import REDACTION_MARKER
from quote_lake.text.decoding import normalize_newlines_and_accents

NON_RENDERED_TAGS = {"head", "title", "style", "script", "template"}
EMPHASIS_TAGS = {"b", "strong", "i", "em"}
EMPHASIS_CSS_PATTERN = re.compile(r"(?<![\w-])(?:font-weight:(?:bold|[6-9]00)|font-style:italic)")
HIDDEN_CSS_PATTERN = re.compile(r"display:none|visibility:hidden|mso-hide:all|(?:font-size|opacity):0(?![.\d])")


@dataclass(frozen=True)
class StyledLine:
    """A line of plain text, with a `>` prefix per quote level."""

    text: str
    styles: frozenset[str] = frozenset()
    """The colours and emphasis of the line's prose, if the file provides them."""


@dataclass(frozen=True)
class InheritedStyle:
    """The style that an element's text inherits from its ancestors."""

    foreground: str = BLACK
    background: str = WHITE
    quote_depth: int = 0
    is_link: bool = False
    is_emphasized: bool = False

    def get_style_key(self, text: str) -> str:
        """Return "emphatic" or the colour of `text`.

        Emphasis counts only for a whole sentence, since any author may emphasize a phrase or a heading.
        """
        is_sentence = text.lstrip()[0].isupper() and text.rstrip().endswith((".", "!", "?"))
        if self.is_emphasized and is_sentence:
            return "emphatic"
        return BLACK if is_similar_colour(self.foreground, BLACK) else self.foreground


def split_plain_lines(text: str) -> list[StyledLine]:
    return [StyledLine(line) for line in text.splitlines()]


def parse_styled_html(html: str) -> Element:
    """Return the root of `html`, with its style sheets inlined. Linked style sheets are never fetched."""
    import css_inline
    import lxml.html

    inlined_html = css_inline.inline(f"{html}<p>", link_tags="remove", keep_important=False)
    return lxml.html.document_fromstring(inlined_html.encode(), lxml.html.HTMLParser(encoding="utf-8"))


def is_hidden_element(element: Element, hiding_classes: set[str]) -> bool:
    return bool(
        "hidden" in element.attrib
        or HIDDEN_CSS_PATTERN.search(normalize_css(element.get("style", "")))
        or hiding_classes & set(element.get("class", "").split())
    )


def extract_visible_lines(html: str) -> list[StyledLine]:
    """Return the lines of `html`, with `REDACTION_MARKER` in place of hidden text."""
    root = parse_styled_html(html)
    lines: list[list[tuple[str, InheritedStyle]]] = [[]]
    for text, text_style in _iter_text_runs(root, find_hiding_classes(root), InheritedStyle()):
        first_line, *later_lines = text.split("\n")
        lines[-1].append((first_line, text_style))
        lines += [[(line, text_style)] for line in later_lines]
    return [_build_line(runs) for runs in lines]


def _build_line(runs: list[tuple[str, InheritedStyle]]) -> StyledLine:
    depth = next((text_style.quote_depth for text, text_style in runs if text.strip()), 0)
    styles = frozenset(
        text_style.get_style_key(text) for text, text_style in runs if len(text.split()) > 1 and not text_style.is_link
    )
    return StyledLine("> " * depth + normalize_newlines_and_accents("".join(text for text, _ in runs)), styles)


def find_hiding_classes(root: Element) -> set[str]:
    """Return the CSS classes that any rule may hide, since media queries cannot be inlined."""
    rules = (rule.rpartition("{") for sheet in root.iter("style") for rule in (sheet.text or "").split("}"))
    hiding_selectors = (selectors for selectors, _, style in rules if HIDDEN_CSS_PATTERN.search(normalize_css(style)))
    return {name for selectors in hiding_selectors for name in re.findall(r"\.([\w-]+)", selectors)}


def _iter_text_runs(
    element: Element, hidden_classes: set[str], parent_style: InheritedStyle
) -> Iterator[tuple[str, InheritedStyle]]:
    if not isinstance(element.tag, str) or element.tag in NON_RENDERED_TAGS:
        return
    if is_hidden_element(element, hidden_classes):
        yield REDACTION_MARKER if element.text_content().strip() else "", parent_style
        return
    text_style = resolve_style(element, normalize_css(element.get("style", "")), parent_style)

    def build_run(text: str | None) -> tuple[str, InheritedStyle]:
        visible_text = (text or "") if element.tag == "pre" else re.sub(r"\s+", " ", text or "")
        return REDACTION_MARKER if visible_text.strip() and is_similar_colour(
            text_style.foreground, text_style.background
        ) else visible_text, text_style

    separator = "\n" if element.tag in BLOCK_TAGS else ""
    yield separator, text_style
    yield build_run(element.text)
    for child in element:
        yield from _iter_text_runs(child, hidden_classes, text_style)
        yield build_run(child.tail)
    yield {"br": "\n", "td": " "}.get(element.tag, separator), text_style


def resolve_style(element: Element, style: str, parent_style: InheritedStyle) -> InheritedStyle:
    declarations = dict(declaration.partition(":")[::2] for declaration in style.split(";"))
    foreground = declarations.get("color") or element.get("color") or parent_style.foreground
    background = (
        declarations.get("background-color")
        or declarations.get("background")
        or element.get("bgcolor")
        or parent_style.background
    )
    return InheritedStyle(
        foreground.lower().replace("windowtext", BLACK),
        background.lower(),
        quote_depth=parent_style.quote_depth + (element.tag == "blockquote"),
        is_link=parent_style.is_link or element.tag == "a",
        is_emphasized=parent_style.is_emphasized
        or element.tag in EMPHASIS_TAGS
        or bool(EMPHASIS_CSS_PATTERN.search(style)),
    )


def normalize_css(style: str) -> str:
    return "".join(style.lower().split())
