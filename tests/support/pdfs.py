"""Factories for test PDFs and scans. Coordinates are in points from the top left of an A4 page."""

from io import BytesIO

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfdoc
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from quote_lake.formats.file import File

PAGE_WIDTH, PAGE_HEIGHT = 595, 842
LETTER_LINES = [
    "Wij hebben het voorstel voor de nieuwe brug gisteren met de",
    "wethouder besproken. De kosten vallen hoger uit dan gedacht,",
    "en de aannemer kan pas na de zomer met het werk beginnen.",
    "Ik stel voor dat wij de raad daar volgende week over inlichten.",
]


def build_pdf(*pages, size=(PAGE_WIDTH, PAGE_HEIGHT), **options):
    """Return a PDF with one page for each function in `pages`, which draws on a canvas."""
    stream = BytesIO()
    canvas = Canvas(stream, pagesize=size, invariant=True, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def draw_text(canvas, x, y, text, size=11, font="Helvetica", colour="black", mode=0):
    canvas.saveState()
    canvas.setFillColor(colour)
    canvas.setFont(font, size)
    canvas.drawString(x, PAGE_HEIGHT - y, text, mode=mode)
    canvas.restoreState()


def register_japanese_font():
    """Register a non-embedded Japanese font and return its name. Skip the test if no fallback font is installed."""
    registerFont(UnicodeCIDFont(name := "HeiseiMin-W3"))
    content = build_pdf(lambda canvas: draw_text(canvas, 60, 100, "議長", font=name))
    if pypdfium2.PdfDocument(content)[0].render().to_numpy().min() == 255:
        pytest.skip("no Japanese font is installed")
    return name


def draw_letter(canvas, top=100, lines=LETTER_LINES, **style):
    for index, line in enumerate(lines):
        draw_text(canvas, 60, top + 15 * index, line, **style)


def draw_box(canvas, x, y, width, height, colour="black", is_outlined=False, alpha=1):
    canvas.saveState()
    canvas.setFillColor(colour, alpha)
    canvas.rect(x, PAGE_HEIGHT - y - height, width, height, stroke=is_outlined, fill=True)
    canvas.restoreState()


def draw_image(canvas, image, x=0, y=0, width=PAGE_WIDTH, height=PAGE_HEIGHT):
    canvas.drawImage(ImageReader(image), x, PAGE_HEIGHT - y - height, width, height)


def add_annotation(canvas, subtype, x, y, width, height, **entries):
    rectangle = pdfdoc.PDFArray([x, PAGE_HEIGHT - y - height, x + width, PAGE_HEIGHT - y])
    required_entries = {"Type": pdfdoc.PDFName("Annot"), "Subtype": pdfdoc.PDFName(subtype), "Rect": rectangle}
    canvas._addAnnotation(pdfdoc.PDFDictionary(required_entries | entries))


def render_scan(draw):
    return pypdfium2.PdfDocument(build_pdf(draw))[0].render(200 / 72).to_pil().convert("RGB")


def encode_image(image, format="PNG", **options):
    stream = BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def read_single_page(content, source="wob", suffix=".pdf"):
    [page] = File(source, suffix, content).pages
    return page


def get_line_texts(page):
    return [line.text for line in page.lines]
