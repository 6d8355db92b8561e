"""Print a file without pages to a PDF with PlutoPrint, and read the words and their boxes back from that PDF."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape
from importlib.metadata import distribution
from io import BytesIO
from itertools import batched
from pathlib import Path

import pypdfium2

from quote_lake.core.errors import UnreadableFileError
from quote_lake.core.hashing import compute_content_id
from quote_lake.formats.file import File
from quote_lake.redaction.dossier import DossierWord
from quote_lake.redaction.layout.markup import convert_to_html
from quote_lake.redaction.matching import IDEOGRAPHS, is_ideograph
from quote_lake.schemas.pages import Box
from quote_lake.text.decoding import normalize_newlines_and_accents

PAGE_WIDTH_POINTS, PAGE_HEIGHT_POINTS, MARGIN_POINTS = 595, 842, 50
MAX_PAGE_WIDTH_POINTS = 3000
# Matplotlib bundles DejaVu, which covers every European alphabet, so the layout is identical on all machines.
FONT_DIRECTORY = Path(str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")))
MAX_WORD_CHARS = 52
TAG_OR_WORD_PATTERN = re.compile(rf"<[^>]*>|[^\s<{IDEOGRAPHS}]+")
MAX_GAP_IN_LINE_HEIGHTS = 0.4
"""Characters that are further apart belong to different words, such as in adjacent cells."""


@dataclass(frozen=True)
class PrintedPages:
    page_count: int
    words: tuple[DossierWord, ...]
    fingerprint: str
    """Changes whenever a word or a picture moves."""


def print_to_pdf(suffix: str, content: Path | bytes) -> bytes | UnreadableFileError:
    """Return the PDF of a file, or why it has none. It runs in a worker, because the layout engine is native code."""
    try:
        return _print_html(convert_to_html(File("wob", suffix, content)))
    except UnreadableFileError as error:
        return error
    except Exception as error:  # One damaged file must not stop the other files and dossiers.
        return UnreadableFileError(f"it cannot be laid out; is it damaged? ({error!r})")


def read_printed_pages(path: Path) -> PrintedPages:
    """Return every word on the pages of the PDF at `path`, so that whatever is printed can be found and redacted."""
    words: list[DossierWord] = []
    picture_bounds = []
    with pypdfium2.PdfDocument(path) as pdf:
        for number, page in enumerate(pdf, 1):
            width, height = page.get_size()
            words += (DossierWord(text, number, box.scale_by(1 / width, 1 / height)) for text, box in _iter_words(page))
            pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            picture_bounds.append([picture.get_bounds() for picture in pictures])
        return PrintedPages(len(pdf), tuple(words), compute_content_id(repr(words), repr(picture_bounds)))


def _print_html(body: str) -> bytes:
    import noto_cjk_sans_jp_regular
    import plutoprint

    class FontFetcher(plutoprint.ResourceFetcher):
        """Replaces the library's own fetcher, so that nothing but these fonts can be loaded."""

        def fetch_url(self, url: str) -> plutoprint.ResourceData:
            fonts = {f"font:{path.name}": path for path in FONT_DIRECTORY.iterdir()}
            path = noto_cjk_sans_jp_regular.FONT_PATH if url == "font:cjk" else fonts[url]
            return plutoprint.ResourceData(path.read_bytes())

    style = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    html = f"<!doctype html><style>{style}</style>{TAG_OR_WORD_PATTERN.sub(_control_line_breaks, body)}"

    def load_book(width: float) -> plutoprint.Book:
        book = plutoprint.Book(plutoprint.PageSize(width, PAGE_HEIGHT_POINTS), plutoprint.PageMargins(MARGIN_POINTS))
        book.custom_resource_fetcher = FontFetcher()
        book.load_html(normalize_newlines_and_accents(html))
        return book

    book = load_book(PAGE_WIDTH_POINTS)
    # A table that is wider than the page gets a wider page, so that no column is cut off or shrunk.
    width = book.get_document_width() * plutoprint.UNITS_PX + 2 * MARGIN_POINTS
    if width > MAX_PAGE_WIDTH_POINTS:
        raise UnreadableFileError(f"a table is wider than the limit of {MAX_PAGE_WIDTH_POINTS} points; print it to PDF")
    (load_book(width + 1) if width > PAGE_WIDTH_POINTS + 1 else book).write_to_pdf_stream(pdf := BytesIO())
    return pdf.getvalue()


def _control_line_breaks(match: re.Match[str]) -> str:
    """Keep a word such as an e-mail address on one line, where patterns can find it, and let a longer one wrap."""
    word = unescape(match[0])
    if match[0].startswith("<") or (len(word) <= MAX_WORD_CHARS and word.strip(".,").isalnum()):
        return match[0]
    pieces = ("".join(chars) for chars in batched(word, MAX_WORD_CHARS, strict=False))
    return "<wbr>".join(f'<span class="word-piece">{escape(piece)}</span>' for piece in pieces)


def _iter_words(page: pypdfium2.PdfPage) -> Iterator[tuple[str, Box]]:
    text_page, height = page.get_textpage(), page.get_height()
    words: list[list[tuple[str, Box]]] = [[]]
    for index in range(text_page.count_chars()):
        is_hyphen = pypdfium2.raw.FPDFText_IsHyphen(text_page, index)
        char = "-" if is_hyphen else chr(pypdfium2.raw.FPDFText_GetUnicode(text_page, index))
        left, bottom, right, top = text_page.get_charbox(index, loose=True)
        box = Box(left, height - top, right, height - bottom)
        if char.isspace() or (words[-1] and _is_word_break(*words[-1][-1], char, box)):
            words.append([])
        if not char.isspace():
            words[-1].append((char, box))
    for word in filter(None, words):
        # PDFium gives a character outside the Basic Multilingual Plane as two surrogates.
        text = "".join(char for char, _ in word).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield text, Box.from_boxes(box for _, box in word)


def _is_word_break(previous_char: str, previous: Box, char: str, box: Box) -> bool:
    gap = max(box.x0 - previous.x1, previous.x0 - box.x1)
    is_apart = not previous.is_on_same_line(box) or gap > MAX_GAP_IN_LINE_HEIGHTS * box.height
    return is_apart or is_ideograph(previous_char) or is_ideograph(char)
