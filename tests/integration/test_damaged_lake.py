"""`run` and `verify` on a damaged lake, whose path has characters that are special in globs and URLs."""

import re
import shutil

import dagster as dg
import pytest

from quote_lake.core.errors import LakeError
from quote_lake.ingestion.cache import ParseCache
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.reporting.snapshots import freeze_snapshot
from quote_lake.storage.lake import Lake
from quote_lake.warehouse.publishing import repair_published_link
from tests.support.damage import empty_file, flip_middle_byte, truncate_file
from tests.support.inbox import FIRST_RUN_FILES
from tests.support.lakes import build_lake, invoke_cli, read_published_tables, run_job, write_inbox_files

SPECIAL_NAME = "year=2018/why? [2018] a%20b"


@pytest.fixture(scope="module")
def intact_lake(tmp_path_factory):
    lake = build_lake(tmp_path_factory.mktemp("intact") / "lake", FIRST_RUN_FILES)
    freeze_snapshot(lake, "thesis")
    return lake


@pytest.fixture
def lake(intact_lake, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return Lake.from_home(shutil.copytree(intact_lake.home, tmp_path / SPECIAL_NAME, symlinks=True))


def list_reported_paths(lake):
    result = invoke_cli(lake, "verify")
    paths = re.findall(r"^(.+) is (?:damaged|missing)\. \w.*\.$", result.stdout, re.MULTILINE)
    assert result.exit_code == bool(paths), result.output
    return sorted(paths)


def test_a_run_rebuilds_damaged_caches_and_the_snapshot(intact_lake, lake):
    (quotes_file, _) = ParseCache(lake).list_table_files("read.quotes")
    snapshot = lake.published_file.resolve()
    for path in (quotes_file, snapshot, *lake.parquet_directory.glob("topics/*")):
        empty_file(path)
    truncate_file(lake.warehouse_file)
    assert list_reported_paths(lake) == sorted(map(str, (quotes_file.parent, snapshot, lake.warehouse_file)))
    result = invoke_cli(lake, "sql", "from quotes")
    assert result.output == f"Error: {snapshot} is damaged. The next `quote-lake run` rebuilds it.\n"

    run_job(lake)

    assert read_published_tables(lake) == read_published_tables(intact_lake)
    assert list_reported_paths(lake) == []
    with dg.DagsterInstance.from_config(str(lake.dagster_home)) as instance:
        assert not instance.telemetry_enabled
        assert [run.is_success for run in instance.get_runs()] == [True, True]
    assert list(lake.home.parent.iterdir()) == [lake.home]


def test_the_previous_snapshot_replaces_a_damaged_one_as_the_baseline(lake):
    snapshot = lake.published_file.resolve()
    previous_directory = shutil.copytree(snapshot.parent, lake.snapshots_directory / "20000101T000000000000")
    truncate_file(snapshot)
    repair_published_link(lake)
    assert lake.published_file.resolve() == previous_directory / "lake.duckdb"
    assert not snapshot.parent.exists()


def test_verify_names_each_file_that_cannot_be_rebuilt(lake):
    write_inbox_files(lake, {"review/memo.txt": "Geheim."})
    changed_paths = [area.get_raw_path(ingest_inbox(area)[0].sha256) for area in (lake, lake.review)]
    changed_paths.append(lake.snapshots_directory / "thesis/lake.duckdb")
    missing_paths = [lake.get_raw_path(ingest_inbox(lake)[1].sha256), lake.decisions_file]
    for path in changed_paths:
        flip_middle_byte(path)
    for path in missing_paths:
        path.unlink()
    assert list_reported_paths(lake) == sorted(map(str, changed_paths + missing_paths))


def test_verify_accepts_a_backup_without_caches_and_rejects_another_directory(lake, tmp_path):
    for directory in (lake.parquet_directory, lake.warehouse_file.parent):
        shutil.rmtree(directory)
    assert invoke_cli(lake, "verify").output == f"{lake.home} is intact.\n"
    assert "is not a lake" in invoke_cli(Lake(tmp_path / "typo"), "verify").output
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize("name", ["dagster/history/runs.db", "raw/ledger.sqlite"])
def test_a_run_names_a_damaged_database_in_one_line(lake, name):
    truncate_file(lake.home / name)
    with pytest.raises(LakeError) as error:
        run_job(lake)
    assert re.fullmatch(
        rf"{re.escape(str(lake.home / name))} is damaged\. Restore it from a backup.*", str(error.value)
    )
