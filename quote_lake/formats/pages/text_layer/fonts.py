"""Read a PDF's fonts and page units with pdfminer.six, and decode the glyphs that have no Unicode mapping."""

import mmap
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from fontTools import agl
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, dict_value, list_value, resolve1
from pdfminer.psparser import literal_name

from quote_lake.formats.pages.text_layer.font_programs import FontProgram
from quote_lake.schemas.pages import UNKNOWN_GLYPH

MAX_FORM_DEPTH = 4
MAX_USER_UNIT = 75_000


class UnmappedGlyph(NamedTuple):
    code: int
    text: str
    bounds: tuple[float, ...]
    bitmap: np.ndarray


@dataclass(frozen=True)
class PdfFont:
    named_codes: dict[int, str] = field(default_factory=dict)
    """The text of each code that the encoding gives a standard glyph name, such as f_t."""
    unmapped_glyphs: list[UnmappedGlyph] = field(default_factory=list)


class PdfFontIndex:
    def __init__(self, content: Path | bytes) -> None:
        stream: Any = BytesIO(content) if isinstance(content, bytes) else _mmap_file(content)
        self._unread_pages = PDFPage.create_pages(PDFDocument(PDFParser(stream)))
        self._pages: list[PDFPage] = []
        self._fonts: dict[int, PdfFont] = {}

    def get_page(self, page_index: int) -> PDFPage:
        self._pages += islice(self._unread_pages, max(0, page_index + 1 - len(self._pages)))
        return self._pages[page_index]

    def iter_fonts(self, page_index: int, name: str) -> Iterator[PdfFont]:
        for spec in _iter_font_specs(self.get_page(page_index).resources, MAX_FORM_DEPTH):
            if name.rpartition("+")[2] in literal_name(resolve1(spec.get("BaseFont", ""))):
                # pdfminer.six caches every parsed object, so `id(spec)` is stable.
                if id(spec) not in self._fonts:
                    self._fonts[id(spec)] = PdfFont(_read_named_codes(spec), _find_unmapped_glyphs(spec))
                yield self._fonts[id(spec)]


def find_fonts(content: Path | bytes, page_index: int, name: str) -> list[PdfFont]:
    """Return the fonts called `name` on the page at `page_index`."""
    # pdfminer.six and fontTools raise arbitrary exceptions on a corrupt font. Its glyphs then become replacement
    # characters, and the rest of the file is still read.
    with suppress(Exception):
        return list(_get_font_index(content).iter_fonts(page_index, name))
    return []


def read_user_unit(content: Path | bytes, page_index: int) -> float:
    """Return the /UserUnit of the page at `page_index`, or the default of 1 if it is missing or invalid."""
    with suppress(Exception):  # See `find_fonts`.
        user_unit = float(resolve1(_get_font_index(content).get_page(page_index).attrs["UserUnit"]))
        return user_unit if 0 < user_unit <= MAX_USER_UNIT else 1.0
    return 1.0


_get_font_index = lru_cache(1)(PdfFontIndex)


def _mmap_file(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _iter_font_specs(resources: Any, depth: int) -> Iterator[dict[str, Any]]:
    resources = dict_value(resources)
    yield from map(dict_value, dict_value(resources.get("Font", {})).values())
    for form in dict_value(resources.get("XObject", {})).values() if depth else ():
        yield from _iter_font_specs(dict_value(resolve1(form).attrs).get("Resources", {}), depth - 1)


def _read_named_codes(spec: dict[str, Any]) -> dict[int, str]:
    encoding, names, code = resolve1(spec.get("Encoding")), {}, 0
    for entry in list_value(encoding.get("Differences", [])) if isinstance(encoding, dict) else ():
        if isinstance(entry, int):
            code = entry
        else:
            names[code] = unicodedata.normalize("NFKC", agl.toUnicode(literal_name(entry)))
            code += 1
    return {code: text for code, text in names.items() if text}


def _find_unmapped_glyphs(spec: dict[str, Any]) -> list[UnmappedGlyph]:
    font: Any = PDFResourceManager().get_font(None, spec)
    program = resolve1(font.descriptor.get("FontFile2") or font.descriptor.get("FontFile3"))
    if not isinstance(program, PDFStream):
        return []
    font_program = FontProgram(program.get_data())
    text_by_code = {
        code: text for code, text in getattr(font.unicode_map, "cid2unichr", {}).items() if text.strip("\0")
    }
    glyph_names = (
        font_program.map_composite_codes(_read_glyph_ids(spec))
        if font.is_multibyte()
        else font_program.map_simple_codes()
    )
    letters = {glyph_names[code]: text for code, text in text_by_code.items() if code in glyph_names}
    codes = {code for code, width in font.widths.items() if width} or glyph_names.keys()
    return [
        UnmappedGlyph(
            code,
            font_program.decode_glyph(glyph_names[code], letters) or UNKNOWN_GLYPH,
            bounds,
            font_program.render_glyph(glyph_names[code]),
        )
        for code in sorted(codes & glyph_names.keys() - text_by_code.keys())
        if (bounds := font_program.compute_bounds(glyph_names[code]))
    ]


def _read_glyph_ids(spec: dict[str, Any]) -> list[int] | None:
    table = resolve1(dict_value(list_value(spec["DescendantFonts"])[0]).get("CIDToGIDMap"))
    if not isinstance(table, PDFStream):
        return None
    data = table.get_data()
    return [int.from_bytes(data[offset : offset + 2]) for offset in range(0, len(data), 2)]
