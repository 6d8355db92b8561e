"""Which files a run parses, and what it stores in the parse cache."""

import os
from pathlib import Path

import polars as pl
import pytest

from quote_lake.core.integrity import DamagedFileError
from quote_lake.core.worker_pool import WorkerPool
from quote_lake.ingestion import parsing
from quote_lake.ingestion.cache import ParseCache
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.ingestion.parsing import parse_new_files
from quote_lake.storage.raw import get_verified_raw_path
from tests.support.damage import empty_file, flip_middle_byte
from tests.support.lakes import write_inbox_files

ARTICLE = "- Vi skal have styr på tilstrømningen, siger Signe Holm."


def ingest_and_parse(lake):
    with WorkerPool(1) as pool:
        return parse_new_files(lake, ingest_inbox(lake), pool)


def test_worker_crash_is_retried_and_a_damaged_file_is_not(lake, monkeypatch):
    assert ingest_and_parse(write_inbox_files(lake, {"news/damaged.pdf": "%PDF-1.4 cut off"})) == 1
    with monkeypatch.context() as patch:
        patch.setattr(parsing, "run_parse_job", lambda *job: os._exit(1))
        assert ingest_and_parse(write_inbox_files(lake, {"news/a.txt": ARTICLE})) == 1
    assert [ingest_and_parse(lake), ingest_and_parse(lake)] == [1, 0]


def test_cache_of_another_code_version_is_deleted(lake):
    ingest_and_parse(write_inbox_files(lake, {"news/a.txt": ARTICLE}))
    cache = ParseCache(lake)
    stale_directory = cache.directories["news"].rename(cache.root / "news-older")
    assert ingest_and_parse(lake) == 1
    assert not stale_directory.exists()


def read_cached_column(lake, table, column):
    return [value for file in ParseCache(lake).list_table_files(table) for value in pl.read_parquet(file)[column]]


def test_a_changed_raw_file_is_never_parsed_and_is_restored_from_the_inbox(lake):
    (arrival,) = ingest_inbox(write_inbox_files(lake, {"news/a.txt": ARTICLE}))
    (lake.inbox / "news/a.txt").unlink()
    raw_path = lake.get_raw_path(arrival.sha256)
    raw_path.write_text(ARTICLE.replace("skal", "gad!"))
    ingest_and_parse(lake)
    assert read_cached_column(lake, "read.quotes", "text") == []
    (message,) = read_cached_column(lake, "read.readings", "message")
    assert arrival.sha256 in message and "back in the inbox" in message
    with pytest.raises(DamagedFileError, match=arrival.sha256):
        get_verified_raw_path(lake, arrival.sha256)

    ingest_inbox(write_inbox_files(lake, {"news/a.txt": ARTICLE}))
    raw_path.write_text(ARTICLE.replace("skal", "gad!"))
    ingest_and_parse(lake)
    assert read_cached_column(lake, "read.quotes", "text") == ["Vi skal have styr på tilstrømningen"]


def test_a_batch_with_an_empty_changed_or_missing_file_is_parsed_again(lake):
    with WorkerPool(1) as pool:
        arrivals = ingest_inbox(write_inbox_files(lake, {"news/a.txt": ARTICLE}))
        parse_new_files(lake, arrivals, pool)
        for damage in (empty_file, flip_middle_byte, Path.unlink):
            damage(*ParseCache(lake).list_table_files("read.quotes"))
            assert parse_new_files(lake, arrivals, pool) == 1
            assert read_cached_column(lake, "read.quotes", "text") == ["Vi skal have styr på tilstrømningen"]
