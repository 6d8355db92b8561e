"""Select the OCR engine: Tesseract if it is installed with the language's data, else RapidOCR."""

from quote_lake.formats.pages.ocr import rapid, tesseract
from quote_lake.formats.pages.pixels import PageRaster
from quote_lake.formats.pages.tokens import PageToken


def get_engine_name(language: str) -> str:
    return "tesseract" if tesseract.supports_language(language) else "rapidocr"


def recognize_words(raster: PageRaster, language: str, is_list: bool = False) -> list[PageToken]:
    if not len(raster.glyph_boxes):
        return []
    return (
        tesseract.run_tesseract(raster, language, is_list)
        if tesseract.supports_language(language)
        else rapid.run_rapidocr(raster)
    )
