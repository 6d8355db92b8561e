"""Extraction of the printed text of a Word document, without comments, deleted or hidden text, or properties."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from quote_lake.formats.colours import BLACK, WHITE, is_similar_colour
from quote_lake.formats.html import Element
from quote_lake.formats.ooxml import open_ooxml_package
from quote_lake.schemas.pages import REDACTION_MARKER
from quote_lake.text.decoding import normalize_newlines_and_accents

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
INVALID_DOCX_MESSAGE = "not a readable Word document; is it cut off, encrypted or misnamed?"
FALLBACK_TAG = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNPRINTED_TAGS = {f"{W}del", f"{W}moveFrom", f"{W}pPr", FALLBACK_TAG}
CHARACTER_BY_TAG = {f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
NAMED_COLOURS = {"auto": BLACK, "lightGray": "silver", "darkGray": "gray", "green": "lime"}
"""Word colour names that CSS lacks or defines differently."""


@dataclass(frozen=True)
class RunFormat:
    """The properties that determine whether text is visible. None means inherited."""

    is_hidden: bool | None = None
    foreground: str | None = None
    highlight: str | None = None
    shading: str | None = None

    def __or__(self, override: RunFormat) -> RunFormat:
        pairs = zip(vars(self).values(), vars(override).values(), strict=True)
        return RunFormat(*(inherited if value is None else value for inherited, value in pairs))

    @property
    def is_same_colour_as_background(self) -> bool:
        """Whether the text is invisible, such as black on black or white on white."""
        background = self.shading if self.highlight in (None, "none") else self.highlight
        return is_similar_colour(self.foreground or BLACK, background or WHITE)


type FormatsByStyleId = dict[str, RunFormat]


def read_docx_paragraphs(data: bytes) -> list[str]:
    """Return the paragraphs of the body, tables, text boxes and notes in file order, with `GAP` for hidden text."""
    with open_ooxml_package(data, INVALID_DOCX_MESSAGE) as package:
        roots = package["word/document.xml"], package.get("word/footnotes.xml"), package.get("word/endnotes.xml")
        styles = resolve_styles(package.get("word/styles.xml"))
    texts = (
        normalize_newlines_and_accents(text).strip()
        for root in roots
        for text in _iter_paragraph_texts(root, styles, RunFormat())
    )
    return [text for text in texts if text]


def _iter_paragraph_texts(element: Element, styles: FormatsByStyleId, run_format: RunFormat) -> Iterator[str]:
    is_deleted_row = element.find(f"{W}trPr/{W}del") is not None
    # A text box is nested in a run, and is hidden if that run is.
    is_hidden_run = element.tag == f"{W}r" and (run_format | parse_format(element, "rPr", styles)).is_hidden
    if element.tag in UNPRINTED_TAGS or is_deleted_row or is_hidden_run:
        return
    if element.tag == f"{W}tc":
        run_format |= parse_format(element, "tcPr", styles)
    if element.tag == f"{W}p":
        run_format |= parse_format(element, "pPr", styles)
        text = "".join(text for _, text in iter_runs(element, styles, run_format))
        yield re.sub(f"{REDACTION_MARKER}+", REDACTION_MARKER, text)
    for child in element:
        yield from _iter_paragraph_texts(child, styles, run_format)


def iter_runs(element: Element, styles: FormatsByStyleId, inherited_format: RunFormat) -> Iterator[tuple[Element, str]]:
    """Yield each printed run of the paragraph `element` with its text, or `REDACTION_MARKER` if that is invisible."""
    for child in element:
        if child.tag == f"{W}r":
            run_format = inherited_format | parse_format(child, "rPr", styles)
            text = "".join(
                part.text or "" if part.tag == f"{W}t" else CHARACTER_BY_TAG.get(part.tag, "") for part in child
            )
            is_invisible = run_format.is_hidden or run_format.is_same_colour_as_background
            yield child, REDACTION_MARKER if text.strip() and is_invisible else text
        elif child.tag not in UNPRINTED_TAGS:
            yield from iter_runs(child, styles, inherited_format)


def parse_format(element: Element, properties: str, styles: FormatsByStyleId) -> RunFormat:
    """Return the format in the `properties` child of `element`, applied over the style that it references."""
    run_format = RunFormat()
    for child in element.iterfind(f"{W}{properties}/{W}*"):
        name, value = child.tag.removeprefix(W), child.get(f"{W}val", "true")
        if name in ("pStyle", "rStyle"):
            run_format = styles.get(value, RunFormat()) | run_format
        elif name == "vanish":
            run_format |= RunFormat(is_hidden=value in ("true", "1", "on"))
        elif name == "color":
            run_format |= RunFormat(foreground=_to_css_colour(value))
        elif name == "highlight":
            run_format |= RunFormat(highlight=_to_css_colour(value))
        elif name == "shd" and (fill := child.get(f"{W}color" if value == "solid" else f"{W}fill", "auto")) != "auto":
            run_format |= RunFormat(shading=_to_css_colour(fill))
    return run_format


def _to_css_colour(colour: str) -> str:
    return f"#{colour}" if re.fullmatch(r"[\da-fA-F]{6}", colour) else NAMED_COLOURS.get(colour, colour)


def resolve_styles(root: Element) -> FormatsByStyleId:
    elements = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}

    def resolve_style(name: str, visited: frozenset[str]) -> RunFormat:
        if name not in elements or name in visited:
            return RunFormat()
        style, base = elements[name], elements[name].find(f"{W}basedOn")
        inherited = RunFormat() if base is None else resolve_style(base.get(f"{W}val"), visited | {name})
        return inherited | parse_format(style, "pPr", {}) | parse_format(style, "rPr", {})

    return {name: resolve_style(name, frozenset()) for name in elements}
