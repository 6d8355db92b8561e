"""Compare a run on a dossier of scanned and digital pages with OCRmyPDF, both using Tesseract and as many jobs.

python -m benchmarks.scans DUTCH_TXT_DIRECTORY PAGES...
"""

import io
import os
import re
import sys
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from textwrap import wrap

import pypdfium2
from PIL import ImageFilter
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from benchmarks.timing import BASELINE_PYTHON, create_inbox_directory, read_texts, time_command, time_nightly_run
from quote_lake.storage.lake import Lake

LINES_PER_PAGE = 42


def write_dossier(file: Path, lines: list[str]) -> None:
    """Write `lines` to `file`. Two pages in three are JPEG scans at 200 dpi, slightly skewed and blurred."""
    dossier, rng = Canvas(str(file), A4), Random(0)
    for page_index, start in enumerate(range(0, len(lines), LINES_PER_PAGE)):
        canvas = Canvas(page_buffer := io.BytesIO(), A4) if page_index % 3 else dossier
        canvas.setFont("Times-Roman" if page_index % 2 else "Helvetica", 10.5)
        for row, line in enumerate(lines[start : start + LINES_PER_PAGE]):
            canvas.drawString(70, 770 - 16 * row, line)
        if canvas is not dossier:
            canvas.save()
            image = pypdfium2.PdfDocument(page_buffer.getvalue())[0].render(200 / 72, grayscale=True).to_pil()
            image = image.rotate(rng.uniform(-0.6, 0.6), 3, fillcolor=255).filter(ImageFilter.GaussianBlur(0.6))
            image.save(scan := io.BytesIO(), "jpeg", quality=55)
            dossier.drawImage(ImageReader(scan), 0, 0, *A4)
        dossier.showPage()
    dossier.save()


def compute_word_f1(expected: str, actual: str) -> float:
    expected_counts, actual_counts = (Counter(re.findall(r"\w+", text)) for text in (expected, actual))
    return 2 * (expected_counts & actual_counts).total() / (expected_counts.total() + actual_counts.total())


if __name__ == "__main__":
    prose = wrap(" ".join(read_texts(sys.argv[1])).encode("cp1252", "ignore").decode("cp1252"), 90)
    for page_count in map(int, sys.argv[2:]):
        with TemporaryDirectory() as home:
            lines, file = (
                list(islice(cycle(prose), page_count * LINES_PER_PAGE)),
                create_inbox_directory(Path(home), "wob") / "dossier.pdf",
            )
            write_dossier(file, lines)
            timing = time_nightly_run(Path(home), "--skip-models")
            options = ("--skip-text", "--quiet", "--language", "nld", "--jobs", os.cpu_count())
            baseline_timing = time_command(BASELINE_PYTHON, "-m", "ocrmypdf", *options, file, f"{home}/baseline.pdf")
            with Lake.from_home(home).connect() as db:
                quote_lake_text = " ".join(text for (text,) in db.sql("select text from documents").fetchall())
            baseline_pages = pypdfium2.PdfDocument(f"{home}/baseline.pdf")
            baseline_text = " ".join(page.get_textpage().get_text_range() for page in baseline_pages)
            quote_lake_f1, baseline_f1 = (
                compute_word_f1(" ".join(lines), text) for text in (quote_lake_text, baseline_text)
            )
            print(f"{page_count} pages: quote-lake {timing}, word F1 {quote_lake_f1:.4f}")
            print(
                f"  OCRmyPDF {baseline_timing}, word F1 {baseline_f1:.4f}; "
                f"{baseline_timing.seconds / timing.seconds:.2f}x"
            )
