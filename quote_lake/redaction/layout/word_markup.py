"""Convert a Word document to HTML, omitting what `formats.word` omits: comments, and deleted or hidden text."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html import escape
from posixpath import join, normpath

from quote_lake.formats import word
from quote_lake.formats.html import Element
from quote_lake.formats.ooxml import OoxmlPackage, open_ooxml_package
from quote_lake.formats.word import FALLBACK_TAG, FormatsByStyleId, RunFormat, W
from quote_lake.redaction.layout.pictures import build_picture_html
from quote_lake.schemas.pages import Box

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
EMUS_PER_PIXEL = 9525
CROP_UNITS = 100_000
TAGS_BY_RUN_PROPERTY = {"b": "b", "i": "i", "u": "u", "strike": "s", "dstrike": "s"}
BODY_PART = "document.xml"


def convert_docx_to_html(data: bytes) -> str:
    """Return the page headers, the body, the notes and the page footers of `data`, each once."""
    with open_ooxml_package(data, word.INVALID_DOCX_MESSAGE) as package:
        styles, body = word.resolve_styles(package.get("word/styles.xml")), package[f"word/{BODY_PART}"]
        targets = _read_relationships(package, BODY_PART)

        def list_parts(kind: str) -> list[str]:
            return [targets[reference.get(f"{R}id")] for reference in _list_printed_references(package, body, kind)]

        parts = dict.fromkeys(
            [*list_parts("header"), BODY_PART, "footnotes.xml", "endnotes.xml", *list_parts("footer")]
        )
        return "".join(
            _PartConverter(package, styles, _read_relationships(package, part)).convert_blocks(
                package.get(_resolve_path(part)), RunFormat()
            )
            for part in parts
        )


def _list_printed_references(package: OoxmlPackage, body: Element, kind: str) -> list[Element]:
    """Return the references to headers or footers, without the first-page and even-page ones that are switched off."""
    switches = {
        "first": body.find(f".//{W}titlePg"),
        "even": package.get("word/settings.xml").find(f"{W}evenAndOddHeaders"),
    }
    return [
        reference
        for reference in body.iter(f"{W}{kind}Reference")
        if (page_type := reference.get(f"{W}type")) not in switches or _is_on(switches[page_type])
    ]


def _read_relationships(package: OoxmlPackage, part: str) -> dict[str, str]:
    relationships = package.get(f"word/_rels/{part.rpartition('/')[2]}.rels")
    return {item.get("Id"): item.get("Target") for item in relationships if item.get("TargetMode") != "External"}


def _resolve_path(target: str) -> str:
    return normpath(join("word", target)).lstrip("/")


def _is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get(f"{W}val") not in ("0", "false", "off", "none")


def _get_value(element: Element, *path: str) -> str:
    """Return the `val` of the descendant at `path`, or "" if there is none."""
    descendant = element.find("/".join(f"{W}{name}" for name in path))
    return "" if descendant is None else str(descendant.get(f"{W}val", "true"))


@dataclass(frozen=True)
class _PartConverter:
    package: OoxmlPackage
    styles: FormatsByStyleId
    targets: dict[str, str]
    item_counts: dict[str, Counter[int]] = field(default_factory=dict)
    """By list id, the number of items so far at each level."""

    def convert_blocks(self, parent: Element, run_format: RunFormat) -> str:
        blocks = []
        for element in parent:
            if element.tag == f"{W}p":
                blocks.append(self._convert_paragraph(element, run_format))
            elif element.tag == f"{W}tbl":
                blocks.append(self._convert_table(element, run_format))
            elif element.tag not in word.UNPRINTED_TAGS:
                blocks.append(self.convert_blocks(element, run_format))
        return "".join(blocks)

    def _convert_paragraph(self, paragraph: Element, run_format: RunFormat) -> str:
        run_format |= word.parse_format(paragraph, "pPr", self.styles)
        content, text_boxes = "", ""
        for run, text in word.iter_runs(paragraph, self.styles, run_format):
            html = escape(text)
            for name, tag in TAGS_BY_RUN_PROPERTY.items():
                html = f"<{tag}>{html}</{tag}>" if _is_on(run.find(f"{W}rPr/{W}{name}")) else html
            content += html
            if not (run_format | word.parse_format(run, "rPr", self.styles)).is_hidden:
                content += "".join(map(self._convert_picture, _find_own_descendants(run, "blip", "imagedata", "chart")))
                for text_box in _find_own_descendants(run, "txbxContent"):
                    text_boxes += f"<blockquote>{self.convert_blocks(text_box, run_format)}</blockquote>"
        tag = "h3" if re.match("Heading|Kop\\d|Tit", _get_value(paragraph, "pPr", "pStyle")) else "p"
        return f'<{tag} class="word">{self._format_list_marker(paragraph)}{content}</{tag}>{text_boxes}'

    def _format_list_marker(self, paragraph: Element) -> str:
        if (list_id := _get_value(paragraph, "pPr", "numPr", "numId")) in ("", "0"):
            return ""
        numbering, level = (
            self.package.get("word/numbering.xml"),
            int(_get_value(paragraph, "pPr", "numPr", "ilvl") or 0),
        )
        levels = numbering.xpath(
            "w:abstractNum[@w:abstractNumId = ../w:num[@w:numId = $id]/w:abstractNumId/@w:val]/w:lvl",
            id=list_id,
            namespaces={"w": W.strip("{}")},
        )
        counts = self.item_counts.setdefault(list_id, Counter())
        counts[level] += 1
        for deeper_level in [other for other in counts if other > level]:
            del counts[deeper_level]
        if level >= len(levels) or _get_value(levels[level], "numFmt") == "bullet":
            return "• "

        def format_number(placeholder: re.Match[str]) -> str:
            definition = levels[index := min(int(placeholder[1]) - 1, level)]
            number = int(_get_value(definition, "start") or 1) + max(counts[index], 1) - 1
            first_letter = {"lowerLetter": "a", "upperLetter": "A"}.get(_get_value(definition, "numFmt"))
            return chr(ord(first_letter) + (number - 1) % 26) if first_letter else str(number)

        return escape(re.sub(r"%([1-9])", format_number, _get_value(levels[level], "lvlText"))) + " "

    def _convert_table(self, table: Element, run_format: RunFormat) -> str:
        rows = []
        for row in _find_own_descendants(table, "tr", boundary="tbl"):
            if row.find(f"{W}trPr/{W}del") is None:
                skipped_count = int(_get_value(row, "trPr", "gridBefore") or 0)
                cells = [f'<td colspan="{skipped_count}"></td>'] if skipped_count else []
                for cell in _find_own_descendants(row, "tc", boundary="tr"):
                    # The continuation of a vertical merge is an empty cell of its own, without a border above it.
                    css_class = "merged" if _get_value(cell, "tcPr", "vMerge") in ("true", "continue") else ""
                    content = self.convert_blocks(cell, run_format | word.parse_format(cell, "tcPr", self.styles))
                    column_count = int(_get_value(cell, "tcPr", "gridSpan") or 1)
                    cells.append(f'<td class="{css_class}" colspan="{column_count}">{content}</td>')
                rows.append(f"<tr>{''.join(cells)}</tr>")
        return f"<table>{''.join(rows)}</table>"

    def _convert_picture(self, element: Element) -> str:
        target = self.targets.get(element.get(f"{R}embed") or element.get(f"{R}id"))
        extents = element.xpath("ancestor::*[local-name() = 'drawing'][1]/*/*[local-name() = 'extent']/@cx")
        # Word keeps the part of a picture that was cropped away, and it must not reappear.
        rectangle = element.getparent().find("{*}srcRect")
        margins = (
            [element.get(f"crop{side}", "0") for side in ("left", "top", "right", "bottom")]
            if rectangle is None
            else [rectangle.get(side, "0") for side in "ltrb"]
        )
        units = 1 if rectangle is None else CROP_UNITS
        left, top, right, bottom = (
            max(float(margin.rstrip("f%")) / {"f": 2**16, "%": 100}.get(margin[-1], units), 0) for margin in margins
        )
        return build_picture_html(
            self.package.read_binary(_resolve_path(target)) if target else None,
            int(extents[0]) / EMUS_PER_PIXEL if extents else None,
            Box(left, top, 1 - right, 1 - bottom),
        )


def _find_own_descendants(element: Element, *names: str, boundary: str = "r") -> list[Element]:
    """Return the descendants with a local name in `names`, outside any fallback and any nested `boundary` element."""
    return [
        descendant
        for descendant in element.iter(*(f"{{*}}{name}" for name in names))
        if next(descendant.iterancestors(f"{W}{boundary}", FALLBACK_TAG)) is element
    ]
