import pytest

from quote_lake.erasure.selection import ErasureSelection
from quote_lake.erasure.service import erase_files
from quote_lake.ingestion.page_cache import PageCache
from tests.support.lakes import find_files_containing, write_inbox_files
from tests.support.pdfs import build_pdf, draw_letter


@pytest.mark.parametrize("directory", ["wob", "review/dossier"])
def test_forget_deletes_only_the_cached_pages_of_the_forgotten_file(lake, directory):
    secret_pdf = build_pdf(lambda canvas: draw_letter(canvas, lines=["Quirijn Zwartvoet heeft gisteren gebeld."]))
    write_inbox_files(lake, {f"{directory}/secret.pdf": secret_pdf, f"{directory}/other.pdf": build_pdf(draw_letter)})
    selection = ErasureSelection.from_name(lake, f"{directory}/secret.pdf")

    erase_files(selection)  # It parses every file first, which fills the page cache.

    assert find_files_containing(lake, "Zwartvoet") == []
    assert len(list(PageCache(selection.lake).directory.iterdir())) == 1
