"""Remove ActualText, the replacement text of glyphs. It is invisible, and may hold the text from before an edit."""

import codecs
import ctypes
import unicodedata
from itertools import compress

import pypdfium2.raw as pdfium

from quote_lake.formats.pages.text_layer import native

ACTUAL_TEXT_KEY = ctypes.create_string_buffer(b"ActualText")
LIGATURES = "ff fi fl ft fb fh fj fk ffi ffl fft ffb ffh ffj ffk ti tt tf tti ttf Th st ct".split()  # noqa: SIM905


def remove_actual_text(text_objects: list[int]) -> None:
    """Remove ActualText from `text_objects`, so that their glyphs are extracted instead."""
    mark_counts = native.call_for_each("FPDFPageObj_CountMarks", text_objects)
    owners = [
        text_object
        for text_object, count in compress(zip(text_objects, mark_counts, strict=True), mark_counts)
        for _ in range(count)
    ]
    mark_indices = [index for count in filter(None, mark_counts) for index in range(count)]
    marks = native.call_for_each("FPDFPageObj_GetMark", owners, mark_indices, return_type=ctypes.c_size_t)
    has_actual_text = native.call_for_each(
        "FPDFPageObjMark_GetParamValueType", marks, ctypes.addressof(ACTUAL_TEXT_KEY)
    )
    for text_object, mark in compress(zip(owners, marks, strict=True), has_actual_text):
        if not _is_typography(_read_actual_text(mark)):
            native.call_for_each("FPDFPageObjMark_RemoveParam", [text_object], mark, ctypes.addressof(ACTUAL_TEXT_KEY))


def _is_typography(text: str) -> bool:
    """Return True if `text` is a ligature, or a symbol or ideograph that may share a glyph.

    Browsers encode these with ActualText.
    """
    text = unicodedata.normalize("NFKC", text)
    return text in LIGATURES or (len(text) == 1 and not (text.isascii() and text.isalnum()))


def _read_actual_text(mark: int) -> str:
    """Return the ActualText of `mark`, or an empty string if it is longer than any ligature."""
    buffer, length = (ctypes.c_ubyte * 16)(), ctypes.c_ulong()
    pdfium.FPDFPageObjMark_GetParamBlobValue(
        ctypes.cast(mark, pdfium.FPDF_PAGEOBJECTMARK), ACTUAL_TEXT_KEY, buffer, 16, length
    )
    value = bytes(buffer[: length.value]) if length.value <= len(buffer) else b""
    return value.decode("utf-16" if value.startswith(codecs.BOM_UTF16_BE) else "latin-1", "replace")
