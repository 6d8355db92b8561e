"""Check DuckDB database files for damage, and write them under any path."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from quote_lake.core.files import create_atomic_path
from quote_lake.core.integrity import hash_file
from quote_lake.core.sql_literals import format_sql_string
from quote_lake.storage.lake import DUCKDB_OFFLINE_CONFIG, Lake, is_duckdb_damage

TABLE_NAMES_SQL = "select schema_name, table_name from duckdb_tables() where database_name = 'inspected'"


def is_database_intact(lake: Lake, path: Path) -> bool:
    """Return True if `path` has the hash that `record_checksum` stored, or else if all its tables can be read.

    Hashing is far quicker than the scan, which is needed only after a killed run, an upgrade or damage.
    """
    checksum_file = _get_checksum_path(lake, path)
    if not (sha256 := hash_file(path)):
        return False
    if checksum_file.exists() and checksum_file.read_bytes() == sha256.encode() and not get_wal_path(path).exists():
        return True
    with duckdb.connect(config={**DUCKDB_OFFLINE_CONFIG}) as db:
        try:
            db.execute(f"attach {format_sql_string(path)} as inspected (type duckdb, read_only)")
            # DuckDB verifies the checksum of each block that it reads.
            for schema, table in db.execute(TABLE_NAMES_SQL).fetchall():
                db.execute(f'select max(hash(*columns(*))) from inspected."{schema}"."{table}"').fetchall()
        except duckdb.Error as error:
            return not is_duckdb_damage(error)
    return True


def record_checksum(lake: Lake, path: Path) -> None:
    """Store the hash of the intact database at `path` in work/, for `is_database_intact`."""
    _get_checksum_path(lake, path).write_text(hash_file(path) or "")


def get_wal_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


@contextmanager
def provide_writable_path(path: Path) -> Iterator[Path]:
    """Yield the path at which DuckDB can write the database `path`. Close the database within the block.

    DuckDB takes a `?` anywhere in the real path for the start of a URL query, and then cannot create its write-ahead
    log. Such a database is written in the system's temporary directory and moved back.
    """
    if "?" not in str(path.resolve()):
        yield path
        return
    with TemporaryDirectory() as temporary_directory:
        copy = Path(temporary_directory, path.name)
        if path.exists():
            shutil.copyfile(path, copy)
        yield copy
        get_wal_path(path).unlink(missing_ok=True)
        with create_atomic_path(path) as temporary_path:
            shutil.move(copy, temporary_path)


def _get_checksum_path(lake: Lake, path: Path) -> Path:
    return lake.warehouse_file.with_name(f"{path.name}.sha256")
