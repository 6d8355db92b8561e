from datetime import date
from io import BytesIO

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageBreak, PageTemplate, Paragraph

from quote_lake.formats.file import File
from quote_lake.sources.news.print_layout.hyphens import Dehyphenator
from quote_lake.sources.registry import parse_file
from tests.support.lakes import parse_file_documents
from tests.support.pdfs import build_pdf, draw_box, draw_text, encode_image, render_scan

TOWNS = ["Nørreby", "Sønderup", "Vestervig", "Østerlund"]
OUTLETS = ["Havneposten", "Fjordens Avis", "Havneposten", "kysten.dk"]
LEGAL_NOTICE = "Indholdet tilhører udgiveren og må ikke gives videre til andre uden en skriftlig aftale."


def format_title(town):
    return f"Byrådet i {town} vil bygge en ny bro over fjorden inden det næste valg"


def build_body(town):
    return [
        paragraph
        for year in ("første", "andet", "tredje", "fjerde", "femte")
        for paragraph in (
            f"Flertallet i {town} er enigt om det {year} budget for broen, som skal afløse den gamle færge og gøre det"
            " lettere for pendlere og skolebørn at komme over på den anden side af fjorden.",
            f"- Vi har ventet længe nok i {town}, og det {year} år bliver det dyreste, fordi bunden er blød, og fordi"
            " arbejdet må holde pause hele vinteren, siger borgmester Tove Lindeskov.",
        )
    ]


def build_export_pdf(
    columns=1, is_indented=False, dateline="{n}. marts 2018 | {outlet} | 300 ord", is_above=False, paged=True
):
    body = ParagraphStyle(
        "body", fontSize=10, leading=13, spaceAfter=7 * (not is_indented), firstLineIndent=12 * is_indented
    )
    small = ParagraphStyle("small", fontSize=7, leading=9, spaceBefore=6, spaceAfter=6, keepWithNext=is_above)
    headline = ParagraphStyle(
        "head", fontName="Helvetica-Bold", fontSize=15, leading=18, spaceBefore=12, keepWithNext=1
    )
    flowables = []
    for n, (town, outlet) in enumerate(zip(TOWNS, OUTLETS, strict=True), 1):
        header = [Paragraph(format_title(town), headline), Paragraph(dateline.format(n=n, outlet=outlet), small)]
        flowables += header[::-1] if is_above else header
        flowables += [Paragraph(text, body) for text in build_body(town)]
        flowables += [Paragraph(LEGAL_NOTICE, small), *[PageBreak()] * paged]

    def draw_running_heads(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(40, 400, "Presseklip hentet 9. maj 2019")
        canvas.drawRightString(460, 20, f"Side {document.page}")

    stream, width = BytesIO(), 430 / columns
    frames = [Frame(35 + width * n, 45, width - 8, 335) for n in range(columns)]
    template = PageTemplate(frames=frames, onPage=draw_running_heads)
    BaseDocTemplate(stream, pagesize=(500, 425), pageTemplates=[template]).build(flowables)
    return stream.getvalue()


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"columns": 2, "is_indented": True},
        {"paged": False, "dateline": "{outlet}, {n} March 2018, Id: x{n}7"},
        {"is_above": True, "dateline": "{outlet} · 0{n}.03.2018"},
    ],
)
def test_export_is_split_into_articles_without_boilerplate(layout):
    articles = parse_file_documents("news", ".pdf", build_export_pdf(**layout))
    assert [article.text.split("\n\n") for article in articles] == [
        [format_title(town), *build_body(town)] for town in TOWNS
    ]
    assert [article.title for article in articles] == [format_title(town) for town in TOWNS]
    assert [article.published_on for article in articles] == [date(2018, 3, n) for n in (1, 2, 3, 4)]
    assert [article.facts[0].outlet for article in articles] == OUTLETS


def test_quotes_have_page_numbers():
    second_article = parse_file_documents("news", ".pdf", build_export_pdf())[1]
    assert (second_article.first_page, second_article.last_page) == (3, 4)
    assert [second_article.quotes[0].page, second_article.quotes[-1].page] == [3, 4]


def test_ambiguous_numeric_date_is_not_guessed():
    parse_result = parse_file(File("news", ".pdf", build_export_pdf(dateline="0{n}/06/2018 | {outlet}")))
    assert [article.published_on for article in parse_result.documents] == [None] * 4
    assert "day first or month first" in parse_result.message


def test_a_scanned_clipping_is_an_article():
    quote_lines = ["- Vi har ventet alt for lang tid med at bygge den bro,", "siger borgmester Tove Lindeskov."]

    def draw_clipping(canvas):
        draw_text(canvas, 60, 100, "Ny bro over fjorden", size=20, font="Helvetica-Bold")
        draw_text(canvas, 60, 120, "Havneposten, 2. marts 2018", size=9)
        draw_text(canvas, 60, 150, quote_lines[0])
        draw_text(canvas, 60, 164, quote_lines[1])

    [article] = parse_file_documents("news", ".png", encode_image(render_scan(draw_clipping)))
    assert (article.title, article.published_on) == ("Ny bro over fjorden", date(2018, 3, 2))
    assert [quote.speaker_name for quote in article.quotes] == ["Tove Lindeskov"]


@pytest.mark.parametrize(
    ("above", "below", "other_line", "expected"),
    [
        ("den nye fær-", "ge sejler", "en færge", "den nye færge sejler"),
        ("den nye fær\xad", "ge sejler", "", "den nye færge sejler"),
        ("vores børne-", "og socialminister", "", "vores børne- og socialminister"),
        ("den nye EU-", "aftale", "", "den nye EU-aftale"),
        ("et stort hotel-", "projekt", "hans hotel-projekt", "et stort hotel-projekt"),
        ("han kom -", "men for sent", "", "han kom - men for sent"),
    ],
)
def test_line_end_hyphen_is_kept_only_if_part_of_the_word(above, below, other_line, expected):
    assert Dehyphenator([above, below, other_line]).prepare_line_join(above, below) + below == expected


def test_redacted_words_are_replaced_by_a_marker():
    def draw_article(canvas):
        draw_text(canvas, 60, 60, "Broen bliver dyr", size=18, font="Helvetica-Bold")
        draw_text(canvas, 60, 100, "- Vi vil")
        draw_box(canvas, 97, 90, 40, 13)
        draw_text(canvas, 140, 100, "bygge en ny bro over fjorden i år, siger borgmester Tove Lindeskov.")

    (article,) = parse_file_documents("news", ".pdf", build_pdf(draw_article))
    assert [quote.text for quote in article.quotes] == ["Vi vil █ bygge en ny bro over fjorden i år"]
