"""Atomic file writes and SQLite transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from quote_lake.core.integrity import DamagedFileError, is_sqlite_damage

SQLITE_BUSY_TIMEOUT_SECONDS = 60


@contextmanager
def create_atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path that atomically replaces `path` on success.

    Its name starts with a dot, so ingestion ignores it.
    """
    temporary_path = _get_temporary_path(path)
    try:
        yield temporary_path
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with create_atomic_path(path) as temporary_path:
        temporary_path.write_bytes(content)


@contextmanager
def open_sqlite(path: Path, schema: str = "") -> Iterator[sqlite3.Connection]:
    """Run the `schema` script on the database at `path`, then yield a connection that commits on success.

    Deleted rows are overwritten, so that `forget` leaves no data in free pages. Raises `DamagedFileError` if the file
    is damaged or empty: SQLite would take an empty file for a new database, and the loss would go unnoticed.
    """
    if schema and not path.exists():
        _create_sqlite(path, schema)
    if path.stat().st_size == 0:
        raise DamagedFileError(path)
    try:
        with closing(sqlite3.connect(path, timeout=SQLITE_BUSY_TIMEOUT_SECONDS)) as db, db:
            db.executescript(f"pragma secure_delete = on; {schema}")
            yield db
    except sqlite3.DatabaseError as error:
        if is_sqlite_damage(error):
            raise DamagedFileError(path) from None
        raise


def _create_sqlite(path: Path, schema: str) -> None:
    """Create the database `path` with `schema` atomically, unless another process creates it first."""
    temporary_path = _get_temporary_path(path)
    try:
        with closing(sqlite3.connect(temporary_path)) as db:
            db.executescript(schema)
        with suppress(FileExistsError):
            path.hardlink_to(temporary_path)
    finally:
        temporary_path.unlink(missing_ok=True)


def _get_temporary_path(path: Path) -> Path:
    return path.with_name(f".{uuid4().hex}.draft")
