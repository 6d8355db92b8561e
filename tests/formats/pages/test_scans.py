from itertools import product

import pytest
from PIL import Image
from reportlab.lib.colors import Color

from quote_lake.core import limits
from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import read_pages, render_page
from quote_lake.formats.pages.ocr import tesseract
from tests.support.pdfs import (
    LETTER_LINES,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    build_pdf,
    draw_box,
    draw_image,
    draw_letter,
    draw_text,
    encode_image,
    get_line_texts,
    read_single_page,
    render_scan,
)

OCR_ENGINES = ("tesseract", "rapidocr")


@pytest.fixture(scope="module")
def small_scan():
    """Return a cropped scan, on which OCR is fast."""
    return render_scan(lambda canvas: (draw_letter(canvas), draw_box(canvas, 60, 160, 90, 14))).crop(
        (100, 200, 1150, 550)
    )


def test_ocr_is_decided_page_by_page():
    image = render_scan(draw_letter)
    garbled = [line.replace("e", "c:").replace("n", "rI") for line in LETTER_LINES]
    pages = File(
        "wob",
        ".pdf",
        build_pdf(
            draw_letter,
            lambda canvas: (draw_image(canvas, image), draw_letter(canvas, mode=3)),
            lambda canvas: (draw_image(canvas, image), draw_text(canvas, 500, 820, "00007")),
            lambda canvas: (draw_image(canvas, image), draw_letter(canvas, lines=garbled, mode=3)),
            lambda canvas: None,
        ),
    ).pages
    assert [page.engine in OCR_ENGINES for page in pages] == [False, True, True, True, False]
    assert [get_line_texts(page) for page in pages] == [
        LETTER_LINES,
        LETTER_LINES,
        [*LETTER_LINES, "00007"],
        LETTER_LINES,
        [],
    ]
    assert not any(page.has_hidden_text for page in pages)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotated_scan_is_read_upright_with_boxes_in_display_coordinates(small_scan, degrees):
    image = small_scan.rotate(degrees, expand=True)
    page = read_single_page(encode_image(image, dpi=(200, 200)), suffix=".png")
    assert get_line_texts(page)[:4] == LETTER_LINES
    [redaction] = page.redactions
    centre = (redaction.x0 + redaction.x1) / 2 * image.width, (redaction.y0 + redaction.y1) / 2 * image.height
    assert image.getpixel(centre) == (0, 0, 0)


def test_ocr_works_without_tesseract(small_scan, monkeypatch):
    monkeypatch.setattr(tesseract, "supports_language", lambda language: False)
    page = read_single_page(encode_image(small_scan.rotate(180), "JPEG", dpi=(200, 200), quality=90), suffix=".jpg")
    assert (page.engine, get_line_texts(page)[:4]) == ("rapidocr", LETTER_LINES)


def test_the_rules_of_a_scanned_table_are_not_read_as_letters():
    rows = [("Bijlage", "Deels", "Geweigerd"), ("Nota", "Reeds", "Openbaar"), ("E-mail", "Geheel", "Geweigerd")] * 3

    def draw_table(canvas):
        for (row, cells), column in product(enumerate(rows), range(3)):
            draw_box(canvas, 60 + 70 * column, 100 + 14 * row, 70, 14, "white", is_outlined=True)
            draw_text(canvas, 61 + 70 * column, 110 + 14 * row, cells[column])

    assert get_line_texts(read_single_page(encode_image(render_scan(draw_table)), suffix=".png")) == [
        " ".join(cells) for cells in rows
    ]


def test_every_tiff_frame_is_a_page(small_scan):
    content = encode_image(
        small_scan, "TIFF", save_all=True, append_images=[Image.new("1", small_scan.size, 1)], dpi=(200, 200)
    )
    assert [get_line_texts(page)[:4] for page in File("wob", ".tif", content).pages] == [LETTER_LINES, []]


def test_pages_do_not_depend_on_the_requested_range():
    file = File("wob", ".pdf", build_pdf(*[lambda canvas, n=n: draw_letter(canvas, top=100 + n) for n in range(5)]))
    assert read_pages(file, range(3, 5)) == file.pages[3:]


def test_slanted_watermark_is_excluded():
    def draw(canvas):
        draw_letter(canvas)
        canvas.translate(100, 650)
        canvas.rotate(40)
        draw_text(canvas, 0, PAGE_HEIGHT, "CONCEPT", size=50, colour=Color(0.5, 0.5, 0.5, alpha=0.4))

    page = read_single_page(build_pdf(draw))
    assert (get_line_texts(page), page.has_hidden_text) == (LETTER_LINES, False)


def test_margin_column_is_ordered_after_the_body():
    margin = ["Directie Wegen", "Ons kenmerk", "2021-0042"]

    def draw(canvas):
        for index, line in enumerate(LETTER_LINES):
            draw_text(canvas, 60, 100 + 15 * index, line)
            draw_text(canvas, 460, 100 + 15 * index, [*margin, ""][index], size=7)

    assert get_line_texts(read_single_page(build_pdf(draw))) == LETTER_LINES + margin


@pytest.mark.parametrize(
    ("suffix", "build_content", "cause"),
    [
        (".pdf", lambda: build_pdf(draw_letter, encrypt="geheim"), "encrypted"),
        (".pdf", lambda: build_pdf(draw_letter)[:600], "cut off"),
        (".pdf", lambda: build_pdf(draw_letter) + b"9 0 obj\n<</Type/Annot", "cut off"),
        (".pdf", lambda: b"<html>Not found</html>", "misnamed"),
        (".png", lambda: build_pdf(draw_letter), "misnamed"),
        (".png", lambda: encode_image(render_scan(draw_letter))[:9000], "cut off"),
        (".pdf", lambda: build_pdf(*[draw_letter] * 4), "limit of 3"),
        (".png", lambda: encode_image(Image.new("1", (3000, 2000))), "limit of 5,000,000 pixels"),
        (".pdf", lambda: build_pdf(lambda c: draw_image(c, Image.new("L", (3000, 2000)))), "limit of 5,000,000 pixels"),
    ],
)
def test_unreadable_file_error_names_the_cause(monkeypatch, suffix, build_content, cause):
    monkeypatch.setattr(limits, "MAX_PAGES", 3)
    monkeypatch.setattr(limits, "MAX_PIXELS", 5_000_000)
    with pytest.raises(UnreadableFileError, match=cause):
        read_single_page(build_content(), suffix=suffix)


def test_oversized_page_is_rendered_at_a_reduced_scale():
    image = render_page(File("wob", ".pdf", build_pdf(draw_letter, size=(24 * PAGE_WIDTH, 17 * PAGE_HEIGHT))), 1, 3)
    assert image.width * image.height < 25_000_000
