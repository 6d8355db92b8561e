"""Publish the warehouse as a read-only snapshot behind the lake.duckdb symlink, if the blocking checks pass."""

import logging
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from quote_lake.core.errors import LakeError
from quote_lake.core.hashing import compute_content_id
from quote_lake.core.sql_literals import format_sql_string
from quote_lake.schemas.inputs import RunRow
from quote_lake.storage.duckdb_files import is_database_intact, provide_writable_path, record_checksum
from quote_lake.storage.lake import FORMAT_VERSION, Lake
from quote_lake.warehouse import catalog
from quote_lake.warehouse.database import Warehouse
from quote_lake.warehouse.validation import run_all_checks

logger = logging.getLogger(__name__)

SNAPSHOT_STORAGE_OPTION = "storage_version 'v1.4.0'"
"""The storage version that DuckDB 1.4 and 1.5 clients can also open."""
NIGHTLY_SNAPSHOT_PATTERN = re.compile(r"\d{8}T\d{12}")
"""Matches the names of prunable snapshots. Any other directory in snapshots/ is frozen and is never pruned."""


def publish_snapshot(warehouse: Warehouse, run_id: str) -> Path:
    """Run the checks, publish a snapshot and return the path of its database.

    If no input has changed, return the current snapshot. Raise LakeError if a blocking check fails.
    """
    lake = warehouse.lake
    failed_results = [result for result in run_all_checks(warehouse) if result.is_blocking and not result.has_passed]
    if failed_results:
        raise LakeError(format_check_failures({result.check_name: result.offenders for result in failed_results}))
    names = catalog.sort_topologically(
        name for name, relation in catalog.load_relations().items() if relation.is_published
    )
    versions = [warehouse.build_relation(name) for name in ("input.settings", *names) if name != "lake_info"]
    fingerprint = compute_content_id(*versions)
    last_fingerprint, last_published_at = _read_last_publication(lake)
    if fingerprint != last_fingerprint:
        now = datetime.now(UTC).replace(tzinfo=None)
        name = f"{now:%Y%m%dT%H%M%S%f}"
        warehouse.load_table(
            RunRow, [RunRow(run_id, name, now, last_published_at, FORMAT_VERSION, version("quote-lake"), fingerprint)]
        )
        warehouse.build_relation("lake_info")
        _update_published_link(lake, _write_snapshot(warehouse, names, lake.snapshots_directory / name))
        record_checksum(lake, lake.published_file)
    prune_snapshots(lake, warehouse.settings.run.keep_snapshots)
    return lake.published_file.resolve()


def format_check_failures(offenders: Mapping[str, Sequence[str]]) -> str:
    descriptions = {name: catalog.load_relations()[f"checks.{name}"].about for name in offenders}
    lines = [
        f"  {name}: {description} Offending: {'; '.join(offenders[name][:5])}"
        for name, description in descriptions.items()
    ]
    return "\n".join(["Not published; lake.duckdb is unchanged. These blocking checks failed:", *lines])


def repair_published_link(lake: Lake) -> None:
    """Replace a damaged or missing published snapshot with the newest intact nightly one, if there is any.

    That keeps a baseline for rows_are_not_lost. The run then publishes a current snapshot.
    """
    while os.path.lexists(lake.published_file):
        if is_database_intact(lake, lake.published_file):
            record_checksum(lake, lake.published_file)
            return
        snapshot = Path(os.path.realpath(lake.published_file))
        logger.warning(f"{snapshot} is damaged or missing. Publishing a new snapshot.")
        if snapshot.parent in _list_nightly_directories(lake):
            shutil.rmtree(snapshot.parent)
        lake.published_file.unlink()
        for snapshot_directory in _list_nightly_directories(lake)[:1]:
            _update_published_link(lake, snapshot_directory / "lake.duckdb")


def prune_snapshots(lake: Lake, keep_count: int) -> None:
    """Delete nightly snapshots until `keep_count` remain: the published one and the newest of the others."""
    published_directory = lake.published_file.resolve().parent
    other_directories = [path for path in _list_nightly_directories(lake) if path != published_directory]
    for snapshot_directory in other_directories[keep_count - 1 :]:
        shutil.rmtree(snapshot_directory)


def _list_nightly_directories(lake: Lake) -> list[Path]:
    """Return the real paths of the nightly snapshots' directories, newest first."""
    directories = lake.snapshots_directory.resolve().glob("*/")
    return sorted((path for path in directories if NIGHTLY_SNAPSHOT_PATTERN.fullmatch(path.name)), reverse=True)


def _read_last_publication(lake: Lake) -> tuple[str | None, datetime | None]:
    if not lake.published_file.exists():
        return None, None
    with lake.connect() as published:
        fingerprint, published_at = published.sql("select fingerprint, published_at from lake_info").fetchall()[0]
    # A lake that was copied with symlinks dereferenced has a regular file here, and needs a new snapshot.
    return fingerprint if lake.published_file.is_symlink() else None, published_at


def _write_snapshot(warehouse: Warehouse, names: list[str], snapshot_directory: Path) -> Path:
    temporary_directory = warehouse.lake.warehouse_file.with_name("draft")
    shutil.rmtree(temporary_directory, ignore_errors=True)
    temporary_directory.mkdir()
    database_path = temporary_directory / "lake.duckdb"
    # Use a separate connection, so that unqualified names resolve only to the snapshot's relations.
    with provide_writable_path(database_path) as writable_path, warehouse.db.cursor() as db:
        db.execute(f"attach {format_sql_string(writable_path)} as snapshot ({SNAPSHOT_STORAGE_OPTION}); use snapshot")
        try:
            db.begin()
            for relation in map(catalog.load_relations().__getitem__, names):
                is_table = relation.layer == "tables"
                db.execute(
                    relation.build_create_statement(f"from warehouse.main.{relation.name}" if is_table else None)
                )
                db.execute(";".join(warehouse.build_comment_statements(relation)))
            db.commit()
            db.execute("checkpoint snapshot")
        finally:
            warehouse.db.execute("detach snapshot")
    database_path.chmod(0o444)
    snapshot_directory.parent.mkdir(exist_ok=True)
    return temporary_directory.rename(snapshot_directory) / "lake.duckdb"


def _update_published_link(lake: Lake, snapshot: Path) -> None:
    """Atomically point lake.duckdb at `snapshot`, with a relative symlink so that the lake can be moved."""
    temporary_link = lake.published_file.with_suffix(".next")
    temporary_link.unlink(missing_ok=True)
    temporary_link.symlink_to(os.path.relpath(snapshot, temporary_link.parent))
    temporary_link.replace(lake.published_file)
