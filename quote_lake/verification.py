"""Find the damaged and missing files of a lake. Nothing is repaired, and a missing cache is not a fault."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from quote_lake.core.errors import LakeError
from quote_lake.core.integrity import (
    REBUILD_REMEDY,
    DamagedFileError,
    hash_file,
    is_sqlite_intact,
    is_zip_intact,
)
from quote_lake.core.logging import track_progress
from quote_lake.ingestion.cache import ParseCache
from quote_lake.models.encoders.vector_cache import VectorCache
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.settings.schema import Settings
from quote_lake.storage.duckdb_files import is_database_intact
from quote_lake.storage.lake import Lake
from quote_lake.storage.ledger import Ledger
from quote_lake.storage.raw import RAW_FILE_REMEDY, is_raw_file_intact
from quote_lake.warehouse.publishing import NIGHTLY_SNAPSHOT_PATTERN

DAGSTER_REMEDY = "Restore it from a backup, or delete it and lose that part of the run history."
MODEL_REMEDY = "Restore it from a backup, or delete its model version in MLflow."
OLD_SNAPSHOT_REMEDY = "Delete its directory: it is an earlier nightly snapshot."


def find_faults(lake: Lake) -> Iterator[LakeError]:
    """Yield an error for each damaged or missing file of `lake`, reading all that cannot be rebuilt."""
    try:
        Settings.from_lake(lake)
    except LakeError as error:
        yield error
    for area in (lake, lake.review):
        yield from _verify_raw_files(area)
        yield from _verify_decisions(area)
        yield from _verify_caches(area)
    yield from _verify_snapshots(lake)
    yield from find_tracking_faults(lake)


def find_tracking_faults(lake: Lake) -> Iterator[DamagedFileError]:
    """Yield an error for each damaged file of Dagster and MLflow, whose own errors do not name the file."""
    for path in sorted(lake.dagster_directory.rglob("*.db")):
        if not is_sqlite_intact(path):
            yield DamagedFileError(path, DAGSTER_REMEDY)
    store = MlflowStore(lake)
    if not (store.database_path.exists() or any(store.artifact_directory.glob("*"))):
        return
    if not is_sqlite_intact(store.database_path):
        yield DamagedFileError(store.database_path)
        return
    for directory in store.list_version_directories():
        if not (directory / "MLmodel").exists():
            yield DamagedFileError(directory / "MLmodel", MODEL_REMEDY)
        for path in sorted(directory.rglob("*.npz")):
            if not is_zip_intact(path):
                yield DamagedFileError(path, MODEL_REMEDY)


def _verify_raw_files(area: Lake) -> Iterator[DamagedFileError]:
    if not (area.ledger_file.exists() or any(area.raw_directory.glob("??/*")) or os.path.lexists(area.published_file)):
        return
    if not is_sqlite_intact(area.ledger_file):
        yield DamagedFileError(area.ledger_file)
        return
    with Ledger.open(area) as ledger:
        # `forget` deletes the raw copy of a ZIP around an erased file, and keeps its row.
        paths_by_hash = {
            arrival.sha256: arrival.path
            for arrival in ledger.get_arrivals()
            if arrival.sha256 and (arrival.reading_id or area.get_raw_path(arrival.sha256).exists())
        }
    for sha256, path in track_progress(paths_by_hash.items(), "Verifying raw files", len(paths_by_hash)):
        if not is_raw_file_intact(area, sha256):
            yield DamagedFileError(area.get_raw_path(sha256), f"It is the copy of {path}. {RAW_FILE_REMEDY}")


def _verify_decisions(area: Lake) -> Iterator[DamagedFileError]:
    # Every run that publishes also creates the log.
    is_expected = area.decisions_file.exists() or os.path.lexists(area.published_file)
    if is_expected and not is_sqlite_intact(area.decisions_file):
        yield DamagedFileError(area.decisions_file)
    if area.annotations_file.exists() and not is_sqlite_intact(area.annotations_file):
        yield DamagedFileError(area.annotations_file)


def _verify_caches(area: Lake) -> Iterator[DamagedFileError]:
    for batch in ParseCache(area).find_damaged_batches():
        yield DamagedFileError(batch, REBUILD_REMEDY)
    if area.warehouse_file.exists() and not is_database_intact(area, area.warehouse_file):
        yield DamagedFileError(area.warehouse_file, REBUILD_REMEDY)
    if (path := VectorCache(area).path).exists() and not is_sqlite_intact(path):
        yield DamagedFileError(path, "Delete it: it is a cache.")


def _verify_snapshots(lake: Lake) -> Iterator[DamagedFileError]:
    published_path = Path(os.path.realpath(lake.published_file))
    if os.path.lexists(lake.published_file) and not is_database_intact(lake, published_path):
        yield DamagedFileError(published_path, REBUILD_REMEDY)
    for directory in sorted(lake.snapshots_directory.resolve().glob("*/")):
        path = directory / "lake.duckdb"
        if not NIGHTLY_SNAPSHOT_PATTERN.fullmatch(directory.name):
            if not (expected_hash := _read_manifest_hash(directory / "manifest.json")):
                yield DamagedFileError(directory / "manifest.json")
            elif hash_file(path) != expected_hash:
                yield DamagedFileError(path)
        elif path != published_path and not is_database_intact(lake, path):
            yield DamagedFileError(path, OLD_SNAPSHOT_REMEDY)


def _read_manifest_hash(path: Path) -> str | None:
    with suppress(FileNotFoundError, ValueError, KeyError):
        return str(json.loads(path.read_bytes())["sha256"])
    return None
