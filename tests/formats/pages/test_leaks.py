import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.pdfbase import pdfdoc
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth

from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import format_hidden_text_notice, render_page
from quote_lake.schemas.pages import REDACTION_MARKER
from tests.support import lakes
from tests.support.pdfs import (
    LETTER_LINES,
    PAGE_HEIGHT,
    add_annotation,
    build_pdf,
    draw_box,
    draw_image,
    draw_letter,
    draw_text,
    get_line_texts,
    read_single_page,
    register_japanese_font,
    render_scan,
)

SECRET = "Quirijn Zwartvoet"
SECRET_BOX = (143, 189, 92, 15)


def draw_sentence(canvas, name=SECRET, **style):
    draw_letter(canvas, **{key: value for key, value in style.items() if key == "mode"})
    draw_text(canvas, 56, 200, "Gisteren belde ik", mode=style.get("mode", 0))
    draw_text(canvas, 146, 200, name, **style)
    draw_text(canvas, 238, 200, "over de planning.", mode=style.get("mode", 0))


def draw_with_operators(canvas, before, after=""):
    """Draw the sentence with only `SECRET` between the PDF operators `before` and `after`."""
    draw_sentence(canvas, name="")
    canvas.addLiteral(f"q {before}")
    draw_text(canvas, 146, 200, SECRET)
    canvas.addLiteral(f"{after} Q")


def create_covered_drawer(colour, **options):
    return lambda canvas: (draw_sentence(canvas), draw_box(canvas, *SECRET_BOX, colour, **options))


def create_noise_image():
    return Image.fromarray(np.random.default_rng(0).integers(0, 255, (30, 180, 3), np.uint8))


def draw_under_labelled_box(canvas):
    create_covered_drawer("lightgrey")(canvas)
    draw_text(canvas, 146, 200, "buiten reikwijdte")


def draw_on_same_colour_box(canvas):
    draw_box(canvas, *SECRET_BOX)
    draw_sentence(canvas)


def draw_under_black_glyphs(canvas):
    draw_sentence(canvas)
    for step in range(17):
        draw_text(canvas, 143 + 5 * step, 203, "■", size=18, font="ZapfDingbats")


def draw_white_behind_text(canvas):
    draw_text(canvas, 62, 100, SECRET, colour="white")
    draw_sentence(canvas, name="")


def draw_in_covered_form_xobject(canvas):
    canvas.beginForm("inner")
    draw_sentence(canvas)
    canvas.endForm()
    canvas.doForm("inner")
    draw_box(canvas, *SECRET_BOX)


def draw_in_hidden_layer(canvas):
    group = canvas._doc.Reference(pdfdoc.PDFDictionary({"Type": pdfdoc.PDFName("OCG"), "Name": pdfdoc.PDFString("x")}))
    groups, catalog = pdfdoc.PDFArray([group]), canvas._doc.Catalog
    catalog.__NoDefault__ = [*catalog.__NoDefault__, "OCProperties"]
    catalog.OCProperties = pdfdoc.PDFDictionary({"OCGs": groups, "D": pdfdoc.PDFDictionary({"OFF": groups})})
    resources = pdfdoc.PDFDictionary({"Font": pdfdoc.PDFObjectReference("BasicFonts")})
    resources["Properties"] = pdfdoc.PDFDictionary({"off": group})
    add_page = canvas._doc.addPage
    canvas._doc.addPage = lambda pdf_page: (setattr(pdf_page, "Resources", resources), add_page(pdf_page))
    draw_with_operators(canvas, "/OC /off BDC", "EMC")


def draw_as_actual_text(canvas, text=f"({SECRET})"):
    draw_sentence(canvas, name="")
    canvas.addLiteral(f"/Span <</ActualText {text}>> BDC")
    draw_text(canvas, 146, 200, "XXXXXXXXXXXX")
    canvas.addLiteral("EMC")


def draw_ocr_layer_under_vector_box(canvas):
    draw_image(canvas, render_scan(draw_sentence))
    draw_sentence(canvas, mode=3)
    draw_box(canvas, *SECRET_BOX)


def draw_ocr_layer_under_scanned_box(canvas):
    draw_image(canvas, render_scan(draw_under_labelled_box))
    draw_sentence(canvas, mode=3)


def draw_under_page_image(canvas):
    draw_sentence(canvas)
    draw_image(canvas, render_scan(lambda inner: draw_sentence(inner, name="")))


def draw_under_image_of_other_text(canvas):
    draw_sentence(canvas)
    x, y, width, height = SECRET_BOX
    other_scan = render_scan(lambda inner: draw_sentence(inner, name="Naam weggelaten"))
    draw_image(canvas, other_scan.crop([edge * 200 / 72 for edge in (x, y, x + width, y + height)]), *SECRET_BOX)


HIDDEN_TEXT_CASES = {
    "under a black box": create_covered_drawer("black"),
    "under a white box": create_covered_drawer("white"),
    "under a nearly opaque box": create_covered_drawer("black", alpha=0.95),
    "under a box that its tips stick out of": lambda c: (draw_sentence(c), draw_box(c, 143, 193.5, 92, 7.5)),
    "under a labelled box": draw_under_labelled_box,
    "under an image": lambda c: (draw_sentence(c), draw_image(c, create_noise_image(), *SECRET_BOX)),
    "under an annotation": lambda c: (
        draw_sentence(c),
        add_annotation(c, "Square", *SECRET_BOX, IC=pdfdoc.PDFArray([0, 0, 0])),
    ),
    "under an unapplied mark": lambda c: (draw_sentence(c), add_annotation(c, "Redact", *SECRET_BOX)),
    "under black glyphs": draw_under_black_glyphs,
    "on a box of its colour": draw_on_same_colour_box,
    "white on white": lambda c: draw_sentence(c, colour="white"),
    "white behind other words": draw_white_behind_text,
    "not painted": lambda c: draw_with_operators(c, "3 Tr"),
    "too small to read": lambda c: draw_sentence(c, size=0.8),
    "off the page": lambda c: draw_with_operators(c, "1 0 0 1 900 0 cm"),
    "clipped": lambda c: draw_with_operators(c, "0 0 50 50 re W n"),
    "in a form under a box": draw_in_covered_form_xobject,
    "in a hidden layer": draw_in_hidden_layer,
    "in an OCR layer under a later box": draw_ocr_layer_under_vector_box,
    "in an OCR layer under a box in the scan": draw_ocr_layer_under_scanned_box,
    "in an OCR layer of other words": lambda c: create_edited_scan_drawer(SECRET, "Naam weggelaten")(c),
    "under a picture of the page": draw_under_page_image,
}


def test_text_under_an_image_of_other_words_is_read_from_the_image():
    assert (
        get_line_texts(read_single_page(build_pdf(draw_under_image_of_other_text)))[-1]
        == "Gisteren belde ik Naam weggelaten over de planning."
    )


def draw_with_metadata(canvas):
    draw_letter(canvas)
    canvas.setAuthor(SECRET)
    canvas.setTitle(SECRET)
    canvas.bookmarkPage("here")
    canvas.addOutlineEntry(SECRET, "here")
    add_annotation(canvas, "Text", 500, 20, 20, 20, T=pdfdoc.PDFString(SECRET), Contents=pdfdoc.PDFString(SECRET))


@pytest.fixture(scope="module")
def hidden_text_pdfs():
    return {kind: build_pdf(draw) for kind, draw in HIDDEN_TEXT_CASES.items()}


@pytest.mark.parametrize("kind", HIDDEN_TEXT_CASES)
def test_hidden_text_is_left_out_and_the_rest_of_the_page_is_read(hidden_text_pdfs, kind):
    page = read_single_page(hidden_text_pdfs[kind])
    text = " ".join(get_line_texts(page))
    assert not any(SECRET[start : start + 3] in text for start in range(len(SECRET) - 2))
    assert page.has_hidden_text
    assert get_line_texts(page)[:4] == LETTER_LINES
    assert "Gisteren belde ik" in text


def test_no_kind_of_hidden_text_reaches_any_file_of_a_lake(tmp_path, hidden_text_pdfs):
    files = {
        f"{source}/{kind}.pdf": content for kind, content in hidden_text_pdfs.items() for source in ("wob", "news")
    }
    files |= {
        f"{source}/metadata.pdf": build_pdf(draw_with_metadata, draw_as_actual_text) for source in ("wob", "news")
    }
    lake = lakes.build_lake(tmp_path, files)
    assert lakes.find_files_containing(lake, "Gisteren belde ik")
    assert not lakes.find_files_containing(lake, "Zwartvoet", excluded_directories=("inbox", "raw"))
    reported_paths = lakes.query_lake(
        lake, "select path from files where message like '%failed redactions%on page 1;%'"
    )
    assert {path for (path,) in reported_paths} == {path for path in files if "metadata" not in path}
    pages_sql = (
        "select page, engine, has_hidden_text from pages join files using (file_id) where path = '{}' order by page"
    )
    assert lakes.query_lake(lake, pages_sql.format("news/metadata.pdf")) == [(1, "pdfium", False), (2, "pdfium", False)]
    [(_, engine, has_hidden_text)] = lakes.query_lake(lake, pages_sql.format("wob/under a picture of the page.pdf"))
    assert engine in ("tesseract", "rapidocr") and has_hidden_text


@pytest.mark.parametrize("source", ["wob", "news"])
def test_hidden_words_are_replaced_by_a_marker(source):
    assert f"Gisteren belde ik {REDACTION_MARKER} over de planning." in get_line_texts(
        read_single_page(build_pdf(create_covered_drawer("white")), source)
    )


@pytest.mark.parametrize("text", [f"({SECRET})", "(QZ)", "(Q)", "(7)", "<FEFF0051005A>", "<FEFF5C717530>"])
def test_actual_text_is_ignored(text):
    page = read_single_page(build_pdf(lambda canvas: draw_as_actual_text(canvas, text)))
    assert "Gisteren belde ik XXXXXXXXXXXX over de planning." in get_line_texts(page)


@pytest.mark.parametrize("text", ["(ft)", "<FEFF00660074>"])
def test_actual_text_of_a_ligature_is_used(text):
    def draw(canvas):
        draw_text(canvas, 60, 100, "e")
        canvas.addLiteral(f"/Span <</ActualText {text}>> BDC")
        draw_text(canvas, 66.1, 100, "?")
        canvas.addLiteral("EMC")
        draw_text(canvas, 72.2, 100, "er")

    assert get_line_texts(read_single_page(build_pdf(draw))) == ["efter"]


def create_edited_scan_drawer(before, after):
    return lambda canvas: (
        draw_image(canvas, render_scan(lambda inner: draw_sentence(inner, after))),
        draw_sentence(canvas, before, mode=3),
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (SECRET, "Naam weggelaten"),
        ("de heer Zwartvoet", "de heer Anoniem"),
        ("de heer Jansen", "de heer Janson"),
        ("nummer 0612345", "nummer 0612845"),
    ],
)
def test_scan_edited_after_its_ocr_layer_is_read_from_the_image(before, after):
    assert get_line_texts(read_single_page(build_pdf(create_edited_scan_drawer(before, after)))) == [
        *LETTER_LINES,
        f"Gisteren belde ik {after} over de planning.",
    ]


VISIBLE_TEXT_CASES = {
    "on a shaded cell": lambda c: (draw_box(c, *SECRET_BOX, "lightgrey"), draw_sentence(c)),
    "white on black": lambda c: (draw_box(c, *SECRET_BOX), draw_sentence(c, colour="white")),
    "yellow": lambda c: draw_sentence(c, colour="yellow"),
    "highlighted": create_covered_drawer("yellow", alpha=0.4),
    "struck through": lambda c: (draw_sentence(c), draw_box(c, 143, 196.5, 92, 0.8)),
    "small": lambda c: draw_sentence(c, size=4),
    "printed twice": lambda c: (draw_sentence(c), draw_sentence(c)),
    "under a watermark": lambda c: (draw_text(c, 100, 220, "CONCEPT", size=60, colour="lightgrey"), draw_sentence(c)),
    "in a scan's own layer": lambda c: (draw_image(c, render_scan(draw_sentence)), draw_sentence(c, mode=3)),
    "in a layer behind its scan": lambda c: (draw_sentence(c), draw_image(c, render_scan(draw_sentence))),
}


@pytest.mark.parametrize("kind", VISIBLE_TEXT_CASES)
def test_visible_text_is_not_reported_as_hidden(kind):
    page = read_single_page(build_pdf(VISIBLE_TEXT_CASES[kind]))
    assert " ".join(get_line_texts(page)).count(SECRET) == 1
    assert not page.has_hidden_text and not page.redactions
    assert (page.engine == "pdfium") == ("scan" not in kind)


@settings(max_examples=25)
@given(
    st.integers(0, 9),
    st.integers(1, 4),
    st.sampled_from(["black", "white", "grey"]),
    st.sampled_from([0, 90, 180, 270]),
)
def test_exactly_the_covered_words_are_removed_at_any_rotation(first, count, colour, rotation):
    words = LETTER_LINES[0].split()
    start, end = (60 + stringWidth(" ".join(words[:n]), "Helvetica", 11) for n in (first, first + count))

    def draw(canvas):
        canvas.setPageRotation(rotation)
        draw_text(canvas, 60, 100, LETTER_LINES[0])
        draw_box(canvas, start + 1.5 * bool(first), 90, end - start, 14, colour)

    [line] = get_line_texts(read_single_page(build_pdf(draw, size=(PAGE_HEIGHT, PAGE_HEIGHT))))
    assert line.split() == [*words[:first], REDACTION_MARKER, *words[first + count :]]


def test_a_page_is_rendered_with_its_unapplied_marks_filled(hidden_text_pdfs):
    image = render_page(File("review", ".pdf", hidden_text_pdfs["under an unapplied mark"]), 1, 2)
    x, y, width, height = SECRET_BOX
    assert np.asarray(image)[2 * y : 2 * (y + height), 2 * x : 2 * (x + width)].max() == 0


@pytest.mark.parametrize("text", ["これより第二号を", "○議長、◆九番、①議案"])
def test_sparse_japanese_glyphs_and_symbols_missing_from_the_font_are_visible(text):
    font = register_japanese_font()
    assert get_line_texts(
        read_single_page(build_pdf(lambda canvas: draw_text(canvas, 60, 100, text, font=font)), "news")
    ) == [text]


def test_missing_cjk_font_raises_instead_of_hiding_text(tmp_path):
    registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    content = build_pdf(lambda canvas: draw_text(canvas, 60, 100, "これより第二号を", font="HeiseiMin-W3"))
    script = f"""
import ctypes, sys, pypdfium2.raw as pdfium
from quote_lake.formats.file import File
paths = ctypes.cast((ctypes.c_char_p * 2)({bytes(tmp_path)!r}, None), ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
pdfium.FPDF_DestroyLibrary()
pdfium.FPDF_InitLibraryWithConfig(pdfium.FPDF_LIBRARY_CONFIG(version=2, m_pUserFontPaths=paths))
File("minutes", ".pdf", sys.stdin.buffer.read()).pages
"""
    assert (
        b"fonts-noto-cjk" in subprocess.run([sys.executable, "-c", script], input=content, capture_output=True).stderr
    )


@pytest.mark.parametrize("is_covered", [False, True])
def test_cell_overflow_yields_a_marker_but_no_hidden_text_flag(is_covered):
    def draw(canvas):
        canvas.addLiteral(f"q 55 {PAGE_HEIGHT - 105} 122 20 re W n")
        draw_text(canvas, 60, 100, LETTER_LINES[0])
        canvas.addLiteral("Q")
        draw_box(canvas, 77, 90, 39 * is_covered, 14)

    page = read_single_page(build_pdf(draw))
    assert get_line_texts(page) == [
        f"Wij {REDACTION_MARKER if is_covered else 'hebben'} het voorstel {REDACTION_MARKER}"
    ]
    assert page.has_hidden_text == is_covered


@pytest.mark.parametrize("word", ["ja", "7"])
def test_short_covered_word_is_reported(word):
    page = read_single_page(build_pdf(lambda canvas: (draw_sentence(canvas, word), draw_box(canvas, 143, 189, 16, 15))))
    assert page.has_hidden_text and word not in " ".join(get_line_texts(page)).split()


@pytest.mark.parametrize("user_unit", [10, 0.25])
def test_page_with_a_user_unit_is_read_at_its_displayed_size(user_unit):
    def draw(canvas):
        def add_page(page, add_page=canvas._doc.addPage):
            page.__NoDefault__, page.UserUnit = [*page.__NoDefault__, "UserUnit"], user_unit
            add_page(page)

        canvas._doc.addPage = add_page
        canvas.scale(1 / user_unit, 1 / user_unit)
        create_covered_drawer("black")(canvas)

    page = read_single_page(build_pdf(draw, size=(595 / user_unit, PAGE_HEIGHT / user_unit)))
    assert get_line_texts(page) == [*LETTER_LINES, f"Gisteren belde ik {REDACTION_MARKER} over de planning."]
    assert (page.engine, round(page.height), page.lines[0].size, len(page.redactions)) == ("pdfium", PAGE_HEIGHT, 11, 1)


def test_hidden_text_notice_lists_page_ranges():
    draw_hidden = create_covered_drawer("black")
    notice = format_hidden_text_notice(
        File("wob", ".pdf", build_pdf(draw_hidden, draw_letter, draw_hidden, draw_hidden, draw_hidden)).pages
    )
    assert "on pages 1, 3-5;" in notice
