"""The page cache: re-parsing a file does not read its pages again."""

import shutil
from dataclasses import fields
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from quote_lake.formats.pages import serialization
from quote_lake.formats.pages.serialization import decode_pages, encode_pages
from quote_lake.ingestion import jobs
from quote_lake.ingestion.cache import ParseCache
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.ingestion.page_cache import PageCache
from quote_lake.ingestion.parsing import parse_new_files
from quote_lake.schemas.pages import Box, Line, Page, Redaction, Word
from tests.support.lakes import find_files_containing, write_inbox_files
from tests.support.pdfs import build_pdf, draw_box, draw_letter, draw_text, encode_image, read_single_page, render_scan


class InProcessPool:
    """Runs jobs in this process and in reverse order. If `sends_bytes`, it passes a `Path` as bytes, as Dask does."""

    def __init__(self, sends_bytes=False):
        self.sends_bytes = sends_bytes

    def map(self, function, job_arguments):
        for index, arguments in reversed(list(enumerate(job_arguments))):
            if self.sends_bytes:
                arguments = [value.read_bytes() if isinstance(value, Path) else value for value in arguments]
            yield index, function(*arguments)


def draw_redacted_letter(canvas):
    draw_letter(canvas)
    draw_box(canvas, 60, 160, 90, 14)


def build_long_pdf():
    """Return a PDF that is read in three page ranges."""
    drawers = [lambda canvas, n=n: (draw_letter(canvas), draw_text(canvas, 60, 200, f"Bijlage {n}")) for n in range(7)]
    return build_pdf(*drawers)


def parse_from_empty_parse_cache(lake, sends_bytes=False):
    """Delete the parse cache, as a change to a parser does, parse all files, and return the rows of each table."""
    cache = ParseCache(lake)
    shutil.rmtree(cache.root, ignore_errors=True)
    parse_new_files(lake, ingest_inbox(lake), InProcessPool(sends_bytes))
    return {path.stem: sorted(map(repr, pq.read_table(path).to_pylist())) for path in cache.root.rglob("*.parquet")}


@pytest.fixture
def read_page_indices(monkeypatch):
    """Record the index of each page that a job reads from a file instead of from the page cache."""
    page_indices = []
    read_pages = jobs.read_pages
    monkeypatch.setattr(
        jobs, "read_pages", lambda file, indices: page_indices.extend(indices) or read_pages(file, indices)
    )
    return page_indices


def test_serialisation_preserves_every_field():
    box = Box(0.1, 1 / 3, 0.5, float("inf"))
    line = Line("på █", box, 11.5, True, (Word("på", box), Word("█", box)))
    page = Page(2, (line,), "tesseract", (Redaction(2, "10.2.e", *box, "Wob", "ground"),), True, 100.5, 200.5, 3)
    assert all(getattr(value, field.name) != field.default for value in (line, page) for field in fields(value))
    pages = (page, read_single_page(build_pdf(draw_redacted_letter)))
    assert repr(decode_pages([encode_pages(pages)])) == repr(pages)


def test_reparsing_reads_no_page_and_gives_the_same_rows(lake, read_page_indices, monkeypatch):
    scan = encode_image(render_scan(draw_redacted_letter).crop((100, 200, 1150, 550)), dpi=(200, 200))
    write_inbox_files(lake, {"wob/scan.png": scan, "wob/long.pdf": build_long_pdf()})
    expected_rows = parse_from_empty_parse_cache(lake)
    assert len(read_page_indices) == len(expected_rows["read.pages"]) == 8
    monkeypatch.setattr("quote_lake.formats.pages.loader._open_paged_file", None)
    assert parse_from_empty_parse_cache(lake) == expected_rows
    assert parse_from_empty_parse_cache(lake, sends_bytes=True) == expected_rows


@pytest.mark.parametrize("build_content", [lambda: build_pdf(draw_letter), build_long_pdf], ids=["short", "long"])
def test_pages_are_cached_even_if_the_parser_fails(lake, read_page_indices, monkeypatch, build_content):
    write_inbox_files(lake, {"wob/a.pdf": build_content()})
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "parse_file", lambda file: 1 / 0)
        assert "ZeroDivisionError" in parse_from_empty_parse_cache(lake)["read.readings"][0]
    read_page_indices.clear()
    assert parse_from_empty_parse_cache(lake)["read.documents"]
    assert read_page_indices == []


def test_file_with_a_failed_page_range_is_not_cached(lake, monkeypatch):
    read_pages = jobs.read_pages
    monkeypatch.setattr(jobs, "read_pages", lambda file, indices: 1 / 0 if 3 in indices else read_pages(file, indices))
    rows = parse_from_empty_parse_cache(write_inbox_files(lake, {"wob/a.pdf": build_long_pdf()}))
    assert list(rows) == ["read.readings"] and len(rows["read.readings"]) == 1
    assert not list(PageCache(lake).root.rglob("*.parquet"))


@pytest.mark.parametrize("cause", ["engine version", "code version", "truncation"])
def test_invalid_entry_is_read_again_and_replaced(lake, read_page_indices, monkeypatch, cause):
    expected_rows = parse_from_empty_parse_cache(write_inbox_files(lake, {"wob/a.pdf": build_pdf(draw_letter)}))
    cache = PageCache(lake)
    [entry] = cache.directory.iterdir()
    if cause == "engine version":
        monkeypatch.setattr(serialization, "get_engine_versions", lambda: "tesseract 99")
    elif cause == "code version":
        cache.directory.rename(cache.root / "older")
    else:
        entry.write_bytes(entry.read_bytes()[:100])
    assert parse_from_empty_parse_cache(lake) == parse_from_empty_parse_cache(lake) == expected_rows
    assert read_page_indices == [0, 0]
    assert list(cache.root.glob("*/*")) == [entry]


def test_same_content_is_cached_separately_per_source(lake):
    parse_from_empty_parse_cache(
        write_inbox_files(lake, dict.fromkeys(["wob/a.pdf", "news/a.pdf"], build_pdf(draw_letter)))
    )
    assert len(list(PageCache(lake).directory.iterdir())) == 2


def test_pages_of_an_unreleased_dossier_stay_under_review(lake):
    write_inbox_files(lake, {"review/dossier/a.pdf": build_pdf(draw_letter)})
    parse_from_empty_parse_cache(lake)
    parse_from_empty_parse_cache(lake.review)
    paths = find_files_containing(lake, "nieuwe brug")
    assert any(path.startswith("review/parquet/pages/") for path in paths)
    assert all(path.startswith("review/") for path in paths)


def test_removal_leaves_no_temporary_or_stale_copy(lake):
    parse_from_empty_parse_cache(write_inbox_files(lake, {"wob/a.pdf": build_pdf(draw_letter)}))
    cache = PageCache(lake)
    [entry] = cache.directory.iterdir()
    shutil.copytree(cache.directory, cache.root / "older")
    shutil.copyfile(entry, cache.directory / ".killed.draft")
    cache.remove_entries([entry.stem])
    assert list(cache.root.glob("*/*")) == []
