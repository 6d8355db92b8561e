"""Compare a run from digital PDFs to published quotes with pdfminer.six's text extraction alone.

python -m benchmarks.pdfs DANISH_TXT_DIRECTORY PAGES...
"""

import shutil
import sys
from collections.abc import Callable
from html import escape
from itertools import cycle, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from playwright.sync_api import sync_playwright
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph, SimpleDocTemplate

from benchmarks.timing import create_inbox_directory, read_texts, time_command, time_nightly_run

Blocks = list[tuple[str, str]]
PdfWriter = Callable[[Path, Blocks], None]
ARTICLES_PER_FILE = 200
BASELINE_FILE_COUNT = 3
"""pdfminer.six reads this many files; its time is extrapolated by their share of the pages."""
BASELINE_SCRIPT = (
    "import sys; from pdfminer.high_level import extract_text; [extract_text(file) for file in sys.argv[1:]]"
)


def write_with_reportlab(file: Path, blocks: Blocks) -> None:
    """Write `blocks` with one string per line, the cheapest kind of PDF for both tools to parse."""
    registerFont(TTFont("Vera", "Vera.ttf"))
    styles = {
        "h2": ParagraphStyle("title", fontName="Vera", fontSize=16, leading=20, spaceBefore=20, spaceAfter=6),
        "p": ParagraphStyle("body", fontName="Vera", fontSize=10, leading=13, spaceAfter=7),
    }
    SimpleDocTemplate(str(file)).build([Paragraph(text, styles[tag]) for tag, text in blocks])


def write_with_chromium(file: Path, blocks: Blocks) -> None:
    """Write `blocks` as a browser prints a news archive's page, with kerning and ligatures."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content("<body style='font: 11pt serif'>" + "".join(f"<{tag}>{text}</{tag}>" for tag, text in blocks))
        page.pdf(path=file, format="A4", margin=dict.fromkeys(("top", "right", "bottom", "left"), "25mm"))


def write_exports(directory: Path, articles: list[str], page_count: int, write_pdf: PdfWriter) -> dict[Path, int]:
    """Write PDFs with at least `page_count` pages in total to `directory`, and return the page count of each file."""
    numbered_articles, files = enumerate(cycle(articles)), {}
    while (written_pages := sum(files.values())) < page_count:
        blocks = []
        for number, text in islice(numbered_articles, min(ARTICLES_PER_FILE, page_count - written_pages + 10)):
            blocks += [("h2", f"Artikel nummer {number}"), ("p", f"Avisen, {number % 28 + 1}. maj 2018")]
            blocks += [("p", escape(paragraph)) for paragraph in text.split("\n\n")]
        write_pdf(file := directory / f"{written_pages}.pdf", blocks)
        files[file] = len(pypdfium2.PdfDocument(file))
    return files


if __name__ == "__main__":
    for write_pdf, requested_pages in product((write_with_chromium, write_with_reportlab), map(int, sys.argv[2:])):
        with TemporaryDirectory() as home:
            files = write_exports(
                create_inbox_directory(Path(home), "news"), read_texts(sys.argv[1]), requested_pages, write_pdf
            )
            timing, page_count = time_nightly_run(Path(home), "--skip-models"), sum(files.values())
            sample = list(files)[:BASELINE_FILE_COUNT]
            baseline_seconds = (
                time_command(sys.executable, "-c", BASELINE_SCRIPT, *sample).seconds
                * page_count
                / sum(map(files.__getitem__, sample))
            )
            print(f"{write_pdf.__name__}, {page_count} pages,{timing.output.splitlines()[2]}")
            print(
                f"  quote-lake {timing}; pdfminer.six {baseline_seconds:.1f} s; "
                f"{baseline_seconds / timing.seconds:.1f}x",
                flush=True,
            )
