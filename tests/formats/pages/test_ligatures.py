import string
from io import BytesIO
from pathlib import Path

import matplotlib
import pytest
from fontTools import subset
from fontTools.ttLib import TTFont

from quote_lake.formats.file import File
from quote_lake.schemas.pages import UNKNOWN_GLYPH
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared
from tests.support.pdfs import get_line_texts, read_single_page

FONT_PATH = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
GLYPHS = [*"a", "fl", *"ever de ", "fi", *"nale o", "ff", *"erte bij het loket"]


def build_stream(data):
    return b"<</Length %d>>stream\n%s\nendstream" % (len(data), data)


def assemble_pdf(*objects):
    """Return a PDF of `objects`, numbered from 3. Objects 1 and 2 are the catalog and the page tree."""
    body, offsets = b"%PDF-1.7\n", []
    for number, pdf_object in enumerate(
        (b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[3 0 R]/Count 1>>", *objects), 1
    ):
        offsets.append(len(body))
        body += b"%d 0 obj\n%s\nendobj\n" % (number, pdf_object)
    table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(offsets) + 1) + b"".join(
        b"%010d 00000 n \n" % n for n in offsets
    )
    return body + table + b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (len(offsets) + 1, len(body))


def build_subset_font_pdf(glyphs, tables, maps_to_nul):
    """Return a PDF like a browser's: text as glyph ids, with no Unicode mapping for non-ASCII glyphs."""
    font = TTFont(FONT_PATH)
    names = [font.getBestCmap()[ord(glyph)] if len(glyph) == 1 else glyph.replace("ff", "uniFB00") for glyph in glyphs]
    subsetter = subset.Subsetter(
        subset.Options(glyph_names=True, layout_features=["liga"], drop_tables=["FFTM", "MATH"])
    )
    subsetter.populate(glyphs=names, text=string.ascii_letters)
    subsetter.subset(font)
    ids = [font.getGlyphID(name) for name in names]
    widths = " ".join(f"{n}[{font['hmtx'][name][0] * 1000 // 2048}]" for n, name in zip(ids, names, strict=True))
    code_points = {font.getGlyphID(name): code for code, name in font.getBestCmap().items() if code < 128}
    code_points = (dict.fromkeys(ids, 0) if maps_to_nul else {}) | code_points
    font["post"].formatType = 3
    for table in {"GSUB", "cmap"} - set(tables):
        del font[table]
    program = BytesIO()
    font.save(program)
    mappings = "".join(f"<{glyph_id:04X}><{code_point:04X}> " for glyph_id, code_point in code_points.items())
    unicode = f"begincmap {len(code_points)} beginbfchar {mappings}endbfchar"
    return assemble_pdf(
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 100]/Resources<</Font<</F 5 0 R>>>>/Contents 4 0 R>>",
        build_stream(f"BT /F 12 Tf 20 50 Td <{''.join(f'{n:04X}' for n in ids)}> Tj ET".encode()),
        b"<</Type/Font/Subtype/Type0/BaseFont/AAAAAA+Sans/Encoding/Identity-H/DescendantFonts[6 0 R]/ToUnicode 8 0 R>>",
        b"<</Type/Font/Subtype/CIDFontType2/BaseFont/AAAAAA+Sans/CIDToGIDMap/Identity/W[%s]" % widths.encode()
        + b"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor<</Type/FontDescriptor"
        + b"/FontName/AAAAAA+Sans/Flags 4/Ascent 900/Descent -230/FontBBox[0 -230 1000 900]/FontFile2 7 0 R>>>>",
        build_stream(program.getvalue()),
        build_stream(unicode.encode() + b" endcmap"),
    )


@pytest.mark.parametrize(("tables", "maps_to_nul"), [(["GSUB"], True), (["cmap"], False), ([], True), ([], False)])
def test_ligature_is_decoded_from_font_tables_or_shape(tables, maps_to_nul):
    assert get_line_texts(read_single_page(build_subset_font_pdf(GLYPHS, tables, maps_to_nul), "news")) == [
        "aflever de finale offerte bij het loket"
    ]


def test_undecodable_glyph_becomes_a_replacement_character():
    assert get_line_texts(read_single_page(build_subset_font_pdf([*"het kost 5 ", "€", *" per stuk"], [], True))) == [
        f"het kost 5 {UNKNOWN_GLYPH} per stuk"
    ]


@needs_shared
def test_ft_ligature_is_decoded_in_a_real_export():
    from quote_lake.formats.pages.loader import read_pages

    [page] = read_pages(
        File("news", ".pdf", SHARED_DATA_DIRECTORY / "inbox" / "news" / "archive-export-dev.pdf"), range(2, 3)
    )
    text = " ".join(get_line_texts(page))
    assert "Efter " in text and UNKNOWN_GLYPH not in text
