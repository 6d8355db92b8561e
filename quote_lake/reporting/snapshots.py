"""Open snapshots by name, and freeze the published snapshot so that it can be cited."""

import hashlib
import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from quote_lake.core.errors import LakeError
from quote_lake.reporting.report import render_report
from quote_lake.storage.lake import DUCKDB_OFFLINE_CONFIG, Lake

# A single path component that is not a nightly snapshot's timestamp, which would be pruned.
FROZEN_NAME_PATTERN = re.compile(r"(?!\d+T\d+$)\w[\w.-]{0,79}")


def connect_to_snapshot(lake: Lake, name: str | None) -> duckdb.DuckDBPyConnection:
    """Open the snapshot `name` read-only, or the published snapshot if `name` is None."""
    if name is None:
        return lake.connect()
    lake.check_format_version()
    database_paths = {
        database_path.parent.name: database_path
        for database_path in sorted(lake.snapshots_directory.glob("*/lake.duckdb"))
    }
    if name not in database_paths:
        raise LakeError(f"There is no snapshot {name!r}. This lake has: {', '.join(database_paths) or 'none'}.")
    return duckdb.connect(database_paths[name], read_only=True, config={**DUCKDB_OFFLINE_CONFIG})


def freeze_snapshot(lake: Lake, name: str) -> Path:
    """Copy the published snapshot to snapshots/`name`, which is never pruned, and return that directory.

    The directory also receives a manifest and a report.
    """
    if not FROZEN_NAME_PATTERN.fullmatch(name):
        raise LakeError(f"Invalid snapshot name {name!r}. Use letters, digits, - _ and . as in thesis-2026.")
    snapshot_directory = lake.snapshots_directory / name
    lake.connect().close()
    with lake.acquire_lock(), TemporaryDirectory(dir=lake.warehouse_file.parent) as temporary_directory:
        if snapshot_directory.exists():
            raise LakeError(
                f"{snapshot_directory} already exists, and a frozen snapshot is immutable. Choose another name."
            )
        staging_directory = Path(temporary_directory, name)
        staging_directory.mkdir()
        shutil.copy2(lake.published_file, staging_directory / "lake.duckdb")
        write_manifest_and_report(staging_directory)
        return staging_directory.rename(snapshot_directory)


def write_manifest_and_report(snapshot_directory: Path) -> None:
    """Write manifest.json and report.html for the database in `snapshot_directory`."""
    database_path = snapshot_directory / "lake.duckdb"
    with duckdb.connect(database_path, read_only=True, config={**DUCKDB_OFFLINE_CONFIG}) as db:
        (snapshot_directory / "manifest.json").write_text(
            _build_manifest(db, snapshot_directory.name, database_path), encoding="utf-8"
        )
        (snapshot_directory / "report.html").write_text(
            render_report(db, frozen_as=snapshot_directory.name), encoding="utf-8"
        )


def _build_manifest(db: duckdb.DuckDBPyConnection, name: str, database_path: Path) -> str:
    """Return the manifest as JSON, read from the snapshot because settings and champions may have changed since."""
    (info,) = db.sql("from lake_info").to_arrow_table().to_pylist()
    models = db.sql(
        """select task, language, model, model_version, is_champion, is_text_only_champion, mlflow_run_id
        from model_scores where is_champion or is_text_only_champion order by all"""
    )
    with database_path.open("rb") as content:
        sha256 = hashlib.file_digest(content, "sha256").hexdigest()
    manifest = {"name": name, "sha256": sha256} | info
    manifest |= {"settings": json.loads(info["settings"]), "models": models.to_arrow_table().to_pylist()}
    return json.dumps(manifest, indent=2, ensure_ascii=False, default=str) + "\n"
