"""Extract everything that a recipient could read from an exported PDF."""

from io import BytesIO

import pypdfium2
from pdfminer.high_level import extract_text

from quote_lake.formats.file import File


def extract_text_layer(pdf):
    return " ".join(extract_text(BytesIO(pdf)).lower().split())


def extract_text_by_ocr(pdf):
    """Return the OCR text of the images embedded in `pdf`, ignoring anything drawn over them."""
    lines = []
    for page in pypdfium2.PdfDocument(pdf):
        for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            image.get_bitmap().to_pil().save(png := BytesIO(), "PNG", dpi=(180, 180), compress_level=1)
            lines += File("news", ".png", png.getvalue()).pages[0].lines
    return " ".join(line.text for line in lines).lower()
