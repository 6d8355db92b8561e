"""Measure the time and memory, workers included, of a run on one long digital dossier.

python -m benchmarks.bundle DUTCH_TXT_DIRECTORY PAGES...
"""

import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import wrap

from reportlab.pdfgen.canvas import Canvas

from benchmarks.timing import create_inbox_directory, read_texts, time_nightly_run

LINES_PER_PAGE = 42
PAGES_PER_DOCUMENT = 4

if __name__ == "__main__":
    lines = cycle(wrap(" ".join(read_texts(sys.argv[1])), 90))
    for page_count in map(int, sys.argv[2:]):
        with TemporaryDirectory() as home:
            canvas = Canvas(str(create_inbox_directory(Path(home), "wob") / "bundle.pdf"))
            for page in range(page_count):
                canvas.setFont("Helvetica", 10)
                canvas.drawString(480, 810, f"Document {page // PAGES_PER_DOCUMENT + 1}")
                for row, line in enumerate(islice(lines, LINES_PER_PAGE)):
                    canvas.drawString(70, 740 - 15 * row, line)
                canvas.showPage()
            canvas.save()
            timing = time_nightly_run(Path(home), "--skip-models")
            print(f"{page_count} pages,{timing.output.splitlines()[2]}: {timing}")
