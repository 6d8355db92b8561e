"""The directory layout, writer lock and format version of a lake."""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from quote_lake.core.errors import LakeError
from quote_lake.core.hashing import compute_content_id
from quote_lake.core.integrity import REBUILD_REMEDY, DamagedFileError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
SOURCE_NAMES = ("news", "minutes", "wob", "labels", "reference")
DUCKDB_OFFLINE_CONFIG = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}
DUCKDB_DAMAGE_ERRORS = ("Error", "IOException", "SerializationException", "InternalException", "FatalException")
"""Class names. A checksum mismatch is raised as the base class, `duckdb.Error`."""


@dataclass(frozen=True)
class Lake:
    """The paths of a lake.

    `Lake(home).review` gives the paths for unreleased dossiers. They have a separate ledger, raw files, cache and
    snapshots under review/, so that code which reads the public area cannot reach them.
    """

    home: Path
    is_review: bool = False

    @classmethod
    def from_home(cls, home: str | Path | None = None) -> Lake:
        return cls(Path(home or os.environ.get("QUOTE_LAKE_HOME") or "lake").expanduser().resolve())

    @property
    def review(self) -> Lake:
        return Lake(self.home, is_review=True)

    @property
    def sources(self) -> dict[str, str]:
        """The source name for each subdirectory of the inbox."""
        return {"review": "wob"} if self.is_review else {source: source for source in SOURCE_NAMES}

    @property
    def root(self) -> Path:
        return self.home / "review" if self.is_review else self.home

    @property
    def settings_file(self) -> Path:
        return self.home / "quote_lake.toml"

    @property
    def inbox(self) -> Path:
        return self.home / "inbox"

    @property
    def internal_paths(self) -> list[Path]:
        """The files and directories of the lake other than the inbox. None of them may be ingested."""
        public = Lake(self.home)
        return [
            *(self.review.root, self.settings_file, self.mlflow_directory, self.dagster_directory),
            *(public.raw_directory, public.parquet_directory, public.warehouse_file.parent),
            *(public.decisions_file, public.annotations_file, public.snapshots_directory),
        ]

    @property
    def ledger_file(self) -> Path:
        return self.raw_directory / "ledger.sqlite"

    @property
    def decisions_file(self) -> Path:
        return self.root / "decisions.sqlite"

    @property
    def annotations_file(self) -> Path:
        return self.root / "annotations.sqlite"

    @property
    def mlflow_directory(self) -> Path:
        return self.home / "mlflow"

    @property
    def dagster_directory(self) -> Path:
        return self.home / "dagster"

    @property
    def dagster_home(self) -> Path:
        """The path by which Dagster reaches `dagster_directory`.

        Dagster puts it unescaped into glob patterns and database URLs. So a path with one of their special characters
        is replaced by a link in the user's cache directory.
        """
        if not re.search(r"[\[*?%]", str(self.home)):
            return self.dagster_directory
        cache_directory = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return cache_directory / "quote-lake" / f"dagster-{compute_content_id(self.home)}"

    @property
    def raw_directory(self) -> Path:
        return self.root / "raw"

    @property
    def parquet_directory(self) -> Path:
        return self.root / "parquet"

    @property
    def warehouse_file(self) -> Path:
        """The pipeline's private database. A reader would block its writer, so analysts query snapshots."""
        return self.root / "work" / "warehouse.duckdb"

    @property
    def snapshots_directory(self) -> Path:
        return self.root / "snapshots"

    @property
    def published_file(self) -> Path:
        return self.root / "lake.duckdb"

    def get_raw_path(self, sha256: str) -> Path:
        return self.raw_directory / f"{sha256[:2]}/{sha256}"

    def create_directories(self) -> Lake:
        """Create the missing directories, dagster.yaml and the format version file. Returns `self`.

        The unreleased dossiers and the settings, which can hold a password, are restricted to their owner.
        """
        self.check_format_version()
        for directory in (self.review.root, self.inbox / "review"):
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            _restrict_to_owner(directory)
        # Ingestion treats inbox/Review as inbox/review, also on a case-sensitive file system.
        for path in (self.settings_file, *self.inbox.glob("review", case_sensitive=False)):
            _restrict_to_owner(path)
        for area in (self, self.review):
            for directory in (
                area.raw_directory,
                area.warehouse_file.parent,
                *(self.inbox / name for name in area.sources),
            ):
                directory.mkdir(parents=True, exist_ok=True)
        self.dagster_directory.mkdir(exist_ok=True)
        if not self.dagster_home.exists():
            self.dagster_home.parent.mkdir(parents=True, exist_ok=True)
            self.dagster_home.symlink_to(self.dagster_directory)
        if not (self.dagster_directory / "dagster.yaml").exists():
            shutil.copyfile(Path(__file__).parents[1] / "dagster.yaml", self.dagster_directory / "dagster.yaml")
        if not (self.home / "format").exists():
            (self.home / "format").write_text(f"{FORMAT_VERSION}\n")
        return self

    def check_format_version(self) -> None:
        """Raise `LakeError` if the format version of the lake is newer than `FORMAT_VERSION`."""
        version_file = self.home / "format"
        try:
            version = int(version_file.read_text() or FORMAT_VERSION) if version_file.exists() else FORMAT_VERSION
        except ValueError:
            raise DamagedFileError(version_file) from None
        if version > FORMAT_VERSION:
            raise LakeError(
                f"{self.home} is a lake of format {version}, and this Quote Lake reads formats up to {FORMAT_VERSION}. "
                "Upgrade Quote Lake to open it."
            )

    def connect(self) -> DuckDBPyConnection:
        """Open the newest published snapshot, read-only."""
        import duckdb

        self.check_format_version()
        if not self.published_file.exists():
            raise LakeError(f"{self.home} has no published lake yet. Put files in its inbox, then: quote-lake run")
        # Resolve the link: DuckDB caches one instance per path, and would keep serving an older snapshot.
        try:
            return duckdb.connect(self.published_file.resolve(), read_only=True, config={**DUCKDB_OFFLINE_CONFIG})
        except duckdb.Error as error:
            if is_duckdb_damage(error):
                self.published_file.open("rb").close()  # Report a missing permission as such.
                raise DamagedFileError(self.published_file.resolve(), REBUILD_REMEDY) from None
            # Root can open a snapshot for writing despite its file mode, which locks out all readers.
            with TemporaryDirectory() as temporary_directory:
                copy = shutil.copyfile(self.published_file, Path(temporary_directory, "lake.duckdb"))
                return duckdb.connect(copy, read_only=True, config={**DUCKDB_OFFLINE_CONFIG})

    @contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Hold the writer lock, blocking until it is free. The kernel releases it if the process is killed."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.create_directories().home / ".lock", is_singleton=True, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.info("Another run is using this lake. Waiting for it to end.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def is_duckdb_damage(error: Exception) -> bool:
    """Return True if `error` reports an unreadable database, as opposed to a lock or a lack of memory."""
    return type(error).__name__ in DUCKDB_DAMAGE_ERRORS and "Could not set lock" not in str(error)


def _restrict_to_owner(path: Path) -> None:
    """Remove the group's and others' permissions from `path`, if it exists."""
    if path.exists() and (mode := path.stat().st_mode) & 0o077:
        try:
            path.chmod(mode & ~0o077)
        except OSError as error:
            logger.warning(f"Other users can read {path}, and `chmod go=` failed on it: {error.strerror}.")
