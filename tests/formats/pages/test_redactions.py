import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter

from quote_lake.formats.file import File
from quote_lake.formats.pages import grounds
from quote_lake.schemas.pages import REDACTION_MARKER
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared
from tests.support.pdfs import (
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

BOX_STYLES = [
    ("black", False, "", "white", None),
    ("black", False, "10.2.e", "white", "10.2.e"),
    ("lightgrey", False, "5.1.2e", "black", "5.1.2e"),
    ("yellow", False, "11.1", "red", "11.1"),
    ("white", True, "buiten verzoek", "black", "out_of_scope"),
    ("white", True, "", "black", None),
]


def draw_redactions(canvas):
    for index, (colour, is_outlined, label, text_colour, _) in enumerate(BOX_STYLES):
        draw_text(canvas, 60, 100 + 25 * index, "Ik sprak met")
        draw_box(canvas, 128, 89 + 25 * index, 100, 15, colour, is_outlined)
        draw_text(canvas, 140, 100 + 25 * index, label, size=8, colour=text_colour)
        draw_text(canvas, 234, 100 + 25 * index, "over de brug.")


def draw_non_redactions(canvas):
    draw_box(canvas, 280, 20, 36, 70, "navy")
    draw_text(canvas, 286, 80, "✿", size=30, font="ZapfDingbats", colour="white")
    photograph = Image.fromarray(np.random.default_rng(1).integers(0, 200, (9, 12, 3), np.uint8)).resize((400, 300))
    draw_image(canvas, photograph.filter(ImageFilter.GaussianBlur(3)), 330, 420, 200, 150)
    draw_text(canvas, 60, 130, "BEGROTING NIEUWE BRUG", size=16, font="Helvetica-Bold")
    draw_text(canvas, 60, 80, "HALTE", size=38, font="Helvetica-Bold")
    draw_letter(canvas, top=160)
    draw_box(canvas, 60, 240, 9, 9, "white", is_outlined=True)
    draw_box(canvas, 60, 260, 470, 1.5)
    for row, cells in enumerate([("Onderdeel", "Bedrag", "Paraaf"), ("Ontwerp", "5.2", ""), ("Aanleg", "", "")]):
        for column, text in enumerate(cells):
            draw_box(
                canvas, 60 + 120 * column, 300 + 20 * row, 120, 20, "white" if row else "lightgrey", is_outlined=True
            )
            draw_text(canvas, 65 + 120 * column, 314 + 20 * row, text)


def create_page_loaders(draw):
    return {
        "digital": lambda: read_single_page(build_pdf(draw)),
        "scanned": lambda: read_single_page(encode_image(render_scan(draw)), suffix=".png"),
    }


@pytest.mark.parametrize("medium", ["digital", "scanned"])
def test_every_box_style_yields_a_marker_and_its_ground(medium):
    page = create_page_loaders(draw_redactions)[medium]()
    assert get_line_texts(page) == [f"Ik sprak met {REDACTION_MARKER} over de brug."] * len(BOX_STYLES)
    boxes = sorted(page.redactions, key=lambda redaction: redaction.y0)
    assert [redaction.ground for redaction in boxes] == [ground for *_, ground in BOX_STYLES]
    assert [redaction.law for redaction in boxes] == [None, "Wob", "Woo", "Wob", None, None]
    for index, redaction in enumerate(boxes):
        corners = (
            redaction.x0 * PAGE_WIDTH,
            redaction.y0 * PAGE_HEIGHT,
            redaction.x1 * PAGE_WIDTH,
            redaction.y1 * PAGE_HEIGHT,
        )
        assert corners == pytest.approx((128, 89 + 25 * index, 228, 104 + 25 * index), abs=2)


@pytest.mark.parametrize("medium", ["digital", "scanned"])
def test_logos_photographs_headings_and_cells_are_not_redactions(medium):
    assert not create_page_loaders(draw_non_redactions)[medium]().redactions


@pytest.mark.parametrize(("widths", "count"), [((200, 200, 200), 0), ((120, 200, 90), 3)])
def test_empty_frames_of_equal_width_are_form_fields(widths, count):
    def draw_form(canvas):
        for index, (label, width) in enumerate(zip(("Naam:", "Adres:", "Plaats:"), widths, strict=True)):
            draw_text(canvas, 60, 100 + 25 * index, label)
            draw_box(canvas, 128, 89 + 25 * index, width, 15, "white", is_outlined=True)

    assert len(read_single_page(build_pdf(draw_form)).redactions) == count


def test_frame_with_a_fragmented_line_is_detected():
    image = np.array(
        render_scan(lambda canvas: (draw_letter(canvas), draw_box(canvas, 60, 200, 300, 60, "white", is_outlined=True)))
    )
    for x in range(400, 470, 8):
        image[545:565, x : x + 3] = 255
    [redaction] = read_single_page(encode_image(Image.fromarray(image)), suffix=".png").redactions
    assert (redaction.x1 - redaction.x0) * PAGE_WIDTH == pytest.approx(300, abs=3)


@pytest.mark.parametrize("colour", ["black", "darkgrey"])
def test_long_bar_on_a_skewed_scan_is_detected(colour):
    image = render_scan(lambda canvas: (draw_letter(canvas), draw_box(canvas, 60, 200, 450, 11, colour)))
    [redaction] = read_single_page(
        encode_image(image.rotate(1, Image.Resampling.BICUBIC, fillcolor="white")), suffix=".png"
    ).redactions
    assert (redaction.x1 - redaction.x0) * PAGE_WIDTH == pytest.approx(450, abs=3)


def test_shaded_heading_on_a_skewed_scan_is_recognised():
    def draw_shaded_heading(canvas):
        draw_letter(canvas, top=200)
        draw_box(canvas, 58, 100, 400, 16, "lightgrey")
        draw_text(canvas, 62, 112, "Advies aan het college")

    page = read_single_page(
        encode_image(render_scan(draw_shaded_heading).rotate(1.2, Image.Resampling.BICUBIC, fillcolor="white")),
        suffix=".png",
    )
    assert (get_line_texts(page)[0], len(page.redactions)) == ("Advies aan het college", 0)


def test_detached_base_of_a_ribbon_logo_is_not_a_redaction():
    def draw_letterhead(canvas):
        draw_letter(canvas)
        draw_box(canvas, 280, 10, 36, 74)
        draw_box(canvas, 279, 56, 38, 18, "white")

    assert not read_single_page(build_pdf(draw_letterhead)).redactions


def test_a_ground_printed_on_white_is_a_redaction_unless_it_is_cited():
    sentences = [
        "Vraag het aan 10.2.e of haar collega.",
        "Ik weiger dit op grond van artikel 10.2.e van de Wob.",
        "Zie 5.2",
    ]
    page = read_single_page(build_pdf(lambda canvas: draw_letter(canvas, lines=sentences)))
    assert get_line_texts(page) == [f"Vraag het aan {REDACTION_MARKER} of haar collega.", *sentences[1:]]
    assert [(redaction.ground, redaction.evidence) for redaction in page.redactions] == [("10.2.e", "ground")]


def test_an_inventory_keeps_its_grounds():
    def draw_inventory(canvas):
        for row in range(3):
            for x, text in ((60, "Nota"), (160, "Deels"), (260, "10.2.e")):
                draw_box(canvas, x, 100 + 20 * row, 100, 20, "white", is_outlined=True)
                draw_text(canvas, x + 4, 114 + 20 * row, text)

    assert get_line_texts(read_single_page(build_pdf(draw_inventory))) == ["Nota Deels 10.2.e"] * 3


def test_blank_span_in_a_sentence_yields_a_marker():
    def draw_blank_span(canvas):
        draw_letter(canvas)
        draw_text(canvas, 60, 160, "Volgens mij heeft")
        draw_text(canvas, 220, 160, "daar geen bezwaar tegen.")

    assert (
        get_line_texts(read_single_page(build_pdf(draw_blank_span)))[-1]
        == f"Volgens mij heeft {REDACTION_MARKER} daar geen bezwaar tegen."
    )


@pytest.mark.parametrize(
    ("label", "codes"),
    [
        ("10.2 e", ["10.2.e"]),
        ("10 2 6", ["10.2.e"]),
        ("io 2 e", ["10.2.e"]),
        ("(10)(2e)", ["10.2.e"]),
        ("5.1.2.E", ["5.1.2e"]),
        ("10.2.e en g; 11.1", ["10.2.e", "10.2.g", "11.1"]),
        ("artikel 10, tweede lid, aanhef en onder g", ["10.2.g"]),
        ("art. 5.1 lid 2 sub e, 5.2", ["5.1.2e", "5.2"]),
        ("Valt buiten reikwijdte", ["out_of_scope"]),
        ("Deels openbaar", []),
        ("11-1-2019", []),
        ("kamer 111", []),
    ],
)
def test_grounds_are_normalised(label, codes):
    assert grounds.find_grounds(label) == codes


@given(st.sampled_from(sorted(grounds.GROUNDS)), st.sampled_from([".", " ", ". ", ","]), st.booleans())
def test_ground_is_parsed_with_any_separator(code, separator, is_upper):
    label = code.replace(".", separator)
    assert grounds.find_grounds(label.upper() if is_upper else label) == [code]


@needs_shared
@pytest.mark.parametrize("name", ["border_13", "color_02"])
def test_real_redactions_are_found(name):
    annotations = map(json.loads, (SHARED_DATA_DIRECTORY / "gold" / "redactions.jsonl").read_text().splitlines())
    [expected] = [annotation for annotation in annotations if name in annotation["file"]]
    [page] = File("wob", ".png", SHARED_DATA_DIRECTORY / "inbox" / expected["file"]).pages
    masks = np.zeros((2, 400, 400), bool)
    for mask, boxes in zip(
        masks, (expected["boxes"], [(r.x0, r.y0, r.x1, r.y1) for r in page.redactions]), strict=True
    ):
        for x0, y0, x1, y1 in (np.array(boxes) * 400).round().astype(int):
            mask[y0:y1, x0:x1] = True
    assert 2 * masks.all(axis=0).sum() / masks.sum() > 0.9
