"""Read a PDF file with PDFium. Metadata and bookmarks are never read."""

from functools import partial
from io import SEEK_END, BytesIO
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.pages.pdf_page import PdfPageReader
from quote_lake.formats.pages.text_layer import glyphs
from quote_lake.formats.pages.text_layer.actual_text import remove_actual_text
from quote_lake.formats.pages.text_layer.canvas import PdfCanvas
from quote_lake.formats.pages.text_layer.characters import PdfCharacters
from quote_lake.schemas.pages import Page

MAX_PADDING_BYTES = 2**16
"""Mail and web servers may add bytes before the header and after the trailer of a PDF."""
USUAL_PAGE_LENGTHS = range(700, 1250)
"""The longer side of a page from B5 to A3, in points."""


class PdfFile:
    def __init__(self, file: File) -> None:
        _validate_pdf_markers(file.content)
        try:
            self._document = pypdfium2.PdfDocument(file.content)
        except pypdfium2.PdfiumError as error:
            is_encrypted = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
            cause = "encrypted: save a copy without its password" if is_encrypted else "damaged"
            raise UnreadableFileError(f"the PDF is {cause}") from None
        self._document.init_forms()  # Without this, form fields are rendered empty.
        self._content = file.content
        self._open_page: pypdfium2.PdfPage | None = None

    def __len__(self) -> int:
        return len(self._document)

    def close(self) -> None:
        self._document.close()

    def read_page(self, index: int, is_record: bool) -> Page:
        decode_glyphs = partial(glyphs.decode_glyphs, self._content, index)
        canvas = self._open_canvas(index)
        remove_actual_text(canvas.text_objects)
        return PdfPageReader(PdfCharacters(canvas, decode_glyphs), is_record).read_page(index + 1)

    def render_page(self, index: int, scale: float) -> Image.Image:
        canvas = self._open_canvas(index)
        return Image.fromarray(canvas.render(canvas.limit_scale(scale)))

    def _open_canvas(self, index: int) -> PdfCanvas:
        try:
            page = self._document[index]
        except pypdfium2.PdfiumError:
            raise UnreadableFileError(f"page {index + 1} is missing or damaged: is the file cut off?") from None
        # Close the previous page after opening this one, so that PDFium keeps their shared fonts loaded.
        if self._open_page:
            self._open_page.close()
        self._open_page = page
        return PdfCanvas(page, self._read_user_unit(page, index))

    def _read_user_unit(self, page: pypdfium2.PdfPage, index: int) -> float:
        """Return the /UserUnit of `page`. PDFium ignores it and pdfminer.six is slow, so only odd sizes are checked."""
        if round(max(page.get_size())) in USUAL_PAGE_LENGTHS:
            return 1.0
        from quote_lake.formats.pages.text_layer.fonts import read_user_unit

        return read_user_unit(self._content, index)


def _validate_pdf_markers(content: Path | bytes) -> None:
    """Raise `UnreadableFileError` if `content` has no PDF header or is truncated.

    PDFium would open a truncated file, possibly at a revision that predates its redactions.
    """
    with BytesIO(content) if isinstance(content, bytes) else content.open("rb") as stream:
        if b"%PDF" not in stream.read(MAX_PADDING_BYTES):
            raise UnreadableFileError("not a PDF: is it misnamed?")
        stream.seek(max(0, stream.seek(0, SEEK_END) - MAX_PADDING_BYTES))
        _, eof_marker, trailing_bytes = stream.read().rpartition(b"%%EOF")
    if not eof_marker or b" obj" in trailing_bytes:
        raise UnreadableFileError("the PDF is cut off: fetch it again")
