"""Detection of damaged SQLite and DuckDB files, and the recovery of the caches among them."""

import shutil

import duckdb
import numpy as np
import pytest

from quote_lake.core.integrity import DamagedFileError
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.models.encoders.vector_cache import VectorCache
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.duckdb_files import is_database_intact, record_checksum
from tests.support.damage import empty_file, truncate_file

DUCKDB_HEADER_BYTES, DUCKDB_BLOCK_BYTES = 3 * 4096, 2**18


@pytest.mark.parametrize("damage", [empty_file, truncate_file])
def test_a_damaged_ledger_or_decision_log_is_reported_and_left_alone(lake, damage):
    for path, read in (
        (lake.decisions_file, DecisionLog(lake).get_active_decisions),
        (lake.ledger_file, lambda: ingest_inbox(lake)),
    ):
        read()
        damage(path)
        content = path.read_bytes()
        with pytest.raises(DamagedFileError) as error:
            read()
        assert str(error.value) == f"{path} is damaged. Restore it from a backup."
        assert path.read_bytes() == content


@pytest.mark.parametrize("damage", [empty_file, truncate_file, lambda path: path.write_text("not a database" * 99)])
def test_a_damaged_vector_cache_starts_again(lake, damage):
    cache, vectors = VectorCache(lake), {str(number): np.ones(384, np.float16) for number in range(50)}
    cache.put_vectors("encoder", vectors)
    damage(cache.path)
    assert cache.get_vectors("encoder", vectors) == {}
    cache.put_vectors("encoder", vectors)
    assert cache.get_vectors("encoder", vectors).keys() == vectors.keys()


def test_a_changed_byte_in_any_block_of_a_database_is_detected(lake, tmp_path):
    path = tmp_path / "original.duckdb"
    with duckdb.connect(path) as db:
        db.execute("create table quotes as select range as id, [md5(range::text)] as words from range(40000)")
    assert is_database_intact(lake, path)
    record_checksum(lake, path)
    offsets = range(DUCKDB_HEADER_BYTES + 100, path.stat().st_size, DUCKDB_BLOCK_BYTES)
    assert len(offsets) > 2
    for offset in offsets:
        (directory := tmp_path / str(offset)).mkdir()
        with (copy := shutil.copyfile(path, directory / path.name)).open("r+b") as stream:
            stream.seek(offset)
            stream.write(b"damage")
        assert not is_database_intact(lake, copy), offset


def test_a_damaged_format_file_is_named(lake):
    (lake.home / "format").write_bytes(b"\0\0")
    with pytest.raises(DamagedFileError, match="format is damaged"):
        lake.check_format_version()
