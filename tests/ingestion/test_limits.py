"""Small files that expand beyond each default limit, parsed by a run with a timeout and a memory limit."""

import io
import os
import resource
import subprocess
import sys
import zipfile

import pypdfium2
import pytest
from PIL import Image

from quote_lake.core import limits
from quote_lake.storage.lake import Lake
from tests.support.lakes import build_zip, query_lake, write_inbox_files
from tests.support.pdfs import build_pdf, draw_letter, encode_image

TIMEOUT_SECONDS = 120
MEMORY_LIMIT_BYTES = 3 * 2**30
SHEET_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONSHIPS_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def build_blank_pdf(page_count):
    document, stream = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(page_count):
        document.new_page(595, 842).close()
    document.save(stream)
    return stream.getvalue()


def build_zip_with_declared_size(size, name):
    """Return a ZIP whose one member declares the uncompressed `size`. zipfile reads no more than the declared size."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, "x")
        archive.getinfo(name).file_size = size
    return stream.getvalue()


def build_sparse_workbook():
    rows = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    sheets = '<sheets><sheet name="a" sheetId="1" r:id="a"/></sheets>'
    namespaces = f'xmlns="{SHEET_NAMESPACE}" xmlns:r="{RELATIONSHIPS_NAMESPACE}"'
    relationships = '<Relationships><Relationship Id="a" Type="{}" Target="{}"/></Relationships>'
    return build_zip(
        {
            "_rels/.rels": relationships.format(f"{RELATIONSHIPS_NAMESPACE}/officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f"<workbook {namespaces}>{sheets}</workbook>",
            "xl/_rels/workbook.xml.rels": relationships.format(
                f"{RELATIONSHIPS_NAMESPACE}/worksheet", "worksheets/a.xml"
            ),
            "xl/worksheets/a.xml": f'<worksheet xmlns="{SHEET_NAMESPACE}"><sheetData>{rows}</sheetData></worksheet>',
        }
    )


OVER_LIMIT_CASES = {
    "wob/long.pdf": (lambda: build_blank_pdf(limits.MAX_PAGES + 1), "20,000"),
    "wob/wide.png": (lambda: encode_image(Image.new("1", (15_000, 10_001))), "150,000,000 pixels"),
    "wob/many.zip": (lambda: build_zip(dict.fromkeys(map(str, range(50_001)), "")), "8 GiB or 50,000 files"),
    "wob/swelling.zip": (lambda: build_zip_with_declared_size(limits.MAX_ARCHIVE_BYTES + 1, "a.txt"), "8 GiB"),
    "wob/swelling.docx": (
        lambda: build_zip_with_declared_size(limits.MAX_OFFICE_XML_BYTES + 1, "word/document.xml"),
        "256 MiB",
    ),
    "labels/swelling.xlsx": (
        lambda: build_zip_with_declared_size(limits.MAX_FILE_BYTES + 1, "xl/sharedStrings.xml"),
        "2 GiB",
    ),
    "labels/stray.xlsx": (build_sparse_workbook, "20,000,000 cells"),
}


def limit_resources():
    """Limit CPUs and memory. RLIMIT_DATA counts reserved memory, and the threads of each core reserve some."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    lake = Lake.from_home(tmp_path_factory.mktemp("limits") / "lake").create_directories()
    write_inbox_files(lake, {path: build_content() for path, (build_content, _) in OVER_LIMIT_CASES.items()})
    write_inbox_files(lake, {"wob/poster.pdf": build_pdf(draw_letter, size=(14_400, 14_400))})
    subprocess.run(
        [sys.executable, "-m", "quote_lake", "run", "--skip-models", "--home", lake.home],
        preexec_fn=limit_resources,
        timeout=TIMEOUT_SECONDS,
        check=True,
    )
    return {
        path: (status, message) for path, status, message in query_lake(lake, "select path, status, message from files")
    }


@pytest.mark.parametrize("path", OVER_LIMIT_CASES)
def test_file_over_a_limit_fails_and_names_the_limit(outcomes, path):
    status, message = outcomes[path]
    assert status == "failed"
    assert f"limit of {OVER_LIMIT_CASES[path][1]}" in message


def test_oversized_page_is_read(outcomes):
    assert outcomes["wob/poster.pdf"] == ("ok", None)
