"""Runs in subprocesses, with injected faults."""

import shutil
import subprocess
import sys

import dagster as dg
import pytest

from quote_lake.orchestration.failures import INTERRUPTED_MESSAGE
from quote_lake.storage.lake import Lake
from tests.support.faults import run_with_fault
from tests.support.inbox import FIRST_RUN_FILES, SECOND_RUN_FILES
from tests.support.lakes import build_lake, read_published_tables, run_job, write_inbox_files

FAULT_INJECTION_POINTS = {
    "SIGKILL": [
        "quote_lake.storage.ledger.Ledger.record_arrivals",
        "pyarrow.parquet.write_table",
        "quote_lake.warehouse.database.Warehouse.build_comment_statements",
        "quote_lake.warehouse.publishing.format_sql_string",
        "quote_lake.warehouse.publishing._write_snapshot",
    ],
    "full disk": [
        "quote_lake.ingestion.intake._FileIngestor._store_raw_file",
        "pyarrow.parquet.write_table",
        "quote_lake.warehouse.publishing._write_snapshot",
    ],
}


@pytest.fixture(scope="module")
def initial_lake(tmp_path_factory):
    return build_lake(tmp_path_factory.mktemp("first"), FIRST_RUN_FILES)


@pytest.fixture(scope="module")
def expected_tables(initial_lake, tmp_path_factory):
    lake = copy_with_second_run_files(initial_lake, tmp_path_factory.mktemp("undisturbed"))
    run_job(lake)
    return read_published_tables(lake)


def copy_with_second_run_files(initial_lake, directory):
    return write_inbox_files(
        Lake.from_home(shutil.copytree(initial_lake.home, directory / "lake", symlinks=True)), SECOND_RUN_FILES
    )


@pytest.mark.parametrize("fault", FAULT_INJECTION_POINTS)
def test_a_fault_at_each_stage_leaves_the_snapshot_intact_and_the_next_run_recovers(
    initial_lake, expected_tables, tmp_path, fault
):
    lake = copy_with_second_run_files(initial_lake, tmp_path)
    for function_path in FAULT_INJECTION_POINTS[fault]:
        result = run_with_fault(lake, fault, function_path, "--skip-models")
        assert result.returncode == (-9 if fault == "SIGKILL" else 1), (function_path, result.stderr)
        assert fault == "SIGKILL" or "File too large" in result.stderr
        assert read_published_tables(lake) == read_published_tables(initial_lake), function_path
    run_job(lake)
    assert read_published_tables(lake) == expected_tables
    with dg.DagsterInstance.from_config(str(lake.dagster_directory)) as instance:
        assert sum(run.is_failure for run in instance.get_runs()) == len(FAULT_INJECTION_POINTS[fault])


def test_an_interrupted_run_prints_a_message_without_a_traceback(initial_lake, tmp_path):
    lake = copy_with_second_run_files(initial_lake, tmp_path)
    result = run_with_fault(lake, "SIGINT", "quote_lake.storage.ledger.Ledger.record_arrivals", "--skip-models")
    assert (result.returncode, result.stderr) == (1, f"Error: {INTERRUPTED_MESSAGE}\n")


def test_a_full_file_system_is_reported_as_the_cause(initial_lake, tmp_path):
    unshare_command = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if subprocess.run([*unshare_command, "true"]).returncode:
        pytest.skip("mounting a tmpfs requires user namespaces")
    script = """mount -t tmpfs -o size=100m none "$1"; cp -a "$2" "$1/lake"; cat /dev/zero > "$1/filler" || true
    exec "$3" -m quote_lake run --skip-models --home "$1/lake" """
    arguments = [*unshare_command, script, "sh", tmp_path, initial_lake.home, sys.executable]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.endswith("is full. Nothing is lost: free some space and run again.\n")
    assert "Traceback" not in result.stderr


def test_concurrent_runs_are_serialised(initial_lake, expected_tables, tmp_path):
    lake = copy_with_second_run_files(initial_lake, tmp_path)
    arguments = [sys.executable, "-m", "quote_lake", "run", "--skip-models", "--home", lake.home]
    runs = [subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    summaries = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert sum("(0 read in this run)" in summary for summary in summaries) == 1
    assert read_published_tables(lake) == expected_tables
