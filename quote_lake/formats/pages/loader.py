"""Read PDFs and page images as pages of lines. Only text that is visible on the rendered page is returned.

`pdf` and `images` open a file, and `pdf_page` selects how a PDF page is read. Words come from `text_layer` or `ocr`,
`boxes` detects rectangles in the raster, `redactions` classifies them, and `compose` builds the `Page`.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from itertools import groupby
from threading import Lock
from typing import TYPE_CHECKING

from quote_lake.core import limits
from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.schemas.pages import Page

if TYPE_CHECKING:
    from PIL.Image import Image

    from quote_lake.formats.pages.images import PageImageFile
    from quote_lake.formats.pages.pdf import PdfFile

PAGED_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff")
_NATIVE_LIBRARY_LOCK = Lock()
"""PDFium and Tesseract are not thread-safe, and the workbench and Dask workers are multithreaded."""


def count_pages(file: File) -> int:
    with _open_paged_file(file) as paged_file:
        if len(paged_file) > limits.MAX_PAGES:
            raise UnreadableFileError(
                f"{len(paged_file):,} pages is more than the limit of {limits.MAX_PAGES:,}: split the file"
            )
        return len(paged_file)


def read_pages(file: File, indices: range) -> tuple[Page, ...]:
    """Read the pages at the 0-based `indices`.

    Pages are independent, so the result for one does not depend on the range.
    """
    with _open_paged_file(file) as paged_file:
        return tuple(paged_file.read_page(index, is_record=file.source != "news") for index in indices)


def render_page(file: File, page_number: int, scale: float) -> Image:
    """Render the 1-based `page_number` with unapplied redaction annotations filled in. A `scale` of 1 is 72 dpi."""
    with _open_paged_file(file) as paged_file:
        return paged_file.render_page(page_number - 1, scale)


@cache
def get_engine_versions() -> str:
    """Return the versions of PDFium and the OCR engines on this machine, on which the pages of a file depend."""
    from importlib.metadata import version

    from pypdfium2 import PDFIUM_INFO

    from quote_lake.formats.pages.ocr.tesseract import describe_installation

    return f"PDFium {PDFIUM_INFO}; RapidOCR {version('rapidocr')}; {describe_installation()}"


def format_hidden_text_notice(pages: Iterable[Page]) -> str | None:
    """Return the `files.message` that lists the `pages` with hidden text, or None if there are none."""
    numbers = [page.number for page in pages if page.has_hidden_text]
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    page_ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    noun = "page" if len(numbers) == 1 else "pages"
    return (
        f"failed redactions or other hidden text on {noun} {page_ranges}; that text was left out" if numbers else None
    )


@contextmanager
def _open_paged_file(file: File) -> Iterator[PdfFile | PageImageFile]:
    from quote_lake.formats.pages.images import PageImageFile
    from quote_lake.formats.pages.pdf import PdfFile

    with _NATIVE_LIBRARY_LOCK, closing(PdfFile(file) if file.suffix == ".pdf" else PageImageFile(file)) as paged_file:
        yield paged_file
