"""Detect damaged files."""

import hashlib
import os
import sqlite3
import zipfile
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from quote_lake.core.errors import LakeError

RESTORE_REMEDY = "Restore it from a backup."
REBUILD_REMEDY = "The next `quote-lake run` rebuilds it."
SQLITE_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
MAX_CACHED_HASHES = 2**14


class DamagedFileError(LakeError):
    """A file of the lake is damaged or missing. The message is one line with the file and the remedy."""

    def __init__(self, path: Path, remedy: str = RESTORE_REMEDY) -> None:
        super().__init__(f"{path} is {'damaged' if path.exists() else 'missing'}. {remedy}")


def get_stat_signature(path: str | os.PathLike[str]) -> str | None:
    """Return the size, mtime and ctime of `path`, or None. A file with an unchanged signature is not hashed again."""
    try:
        stat = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def hash_file(path: Path) -> str | None:
    """Return the SHA-256 of `path`, or None if it does not exist. A process hashes an unchanged file only once."""
    signature = get_stat_signature(path)
    return _hash_file_version(path, signature) if signature else None


@lru_cache(MAX_CACHED_HASHES)
def _hash_file_version(path: Path, stat_signature: str) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_zip_intact(path: Path) -> bool:
    """Return True if `path` is a ZIP, such as an .npz file, whose members match their checksums."""
    signature = get_stat_signature(path)
    return signature is not None and _test_zip_version(path, signature)


@lru_cache(MAX_CACHED_HASHES)
def _test_zip_version(path: Path, stat_signature: str) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except zipfile.BadZipFile, EOFError:
        return False


def is_sqlite_damage(error: sqlite3.DatabaseError) -> bool:
    """Return True if `error` reports a damaged database, as opposed to a lock, a full disk or a bad statement."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in SQLITE_DAMAGE_CODES


def is_sqlite_intact(path: Path) -> bool:
    """Return True if the SQLite database at `path` exists, is not empty and passes `pragma integrity_check`."""
    if not path.exists() or path.stat().st_size == 0:
        return False
    try:
        with closing(sqlite3.connect(path)) as db:
            return db.execute("pragma integrity_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        if not is_sqlite_damage(error):
            raise LakeError(f"Cannot check {path}: {error}") from None
        return False
