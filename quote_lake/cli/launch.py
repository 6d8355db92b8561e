"""Execute a job in this process, and record the run in the lake's Dagster instance."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg

from quote_lake.core.errors import LakeError
from quote_lake.definitions import build_definitions
from quote_lake.orchestration.failures import describe_tracking_faults, format_failure_message
from quote_lake.orchestration.resources.event_log import pool_event_log_connections
from quote_lake.storage.lake import Lake

MIN_FREE_DISK_BYTES = 16 * 2**20
QUIET_LOGGER_CONFIG = {"console": {"config": {"log_level": "CRITICAL"}}}


def execute_job(
    lake: Lake,
    job: str,
    *,
    dask: str | None = None,
    accept_drop: bool = False,
    is_offline: bool = False,
    ops: dict[str, Any] | None = None,
) -> dg.ExecuteInProcessResult:
    """Execute the job named `job`, with `ops` as its op config. Raises `LakeError` with the cause if it fails."""
    resources: dict[str, Any] = {
        "warehouse": {"config": {"accept_drop": accept_drop}},
        "pool": {"config": {"dask": dask}},
    }
    if is_offline:
        resources["annotator"] = {"config": {"is_offline": True}}
    config = {"loggers": QUIET_LOGGER_CONFIG, "resources": resources, "ops": ops or {}}
    definition = build_definitions(lake).resolve_job_def(job)
    with _report_storage_faults(lake), lake.acquire_lock():
        with pool_event_log_connections(lake), dg.DagsterInstance.from_config(str(lake.dagster_home)) as instance:
            result = definition.execute_in_process(config, instance=instance, raise_on_error=False)
        if not result.success:
            raise LakeError(format_failure_message(lake, result.all_events))
    return result


def count_files_read(result: dg.ExecuteInProcessResult) -> int:
    return int(str(result.asset_materializations_for_node("readings")[0].metadata["files_read"].value))


@contextmanager
def _report_storage_faults(lake: Lake) -> Iterator[None]:
    """Replace an exception with a `LakeError` if the disk is full or a file is damaged: libraries do not say so."""
    try:
        yield
    except Exception as error:
        if lake.home.exists() and shutil.disk_usage(lake.home).free < MIN_FREE_DISK_BYTES:
            raise LakeError(
                f"The disk of {lake.home} is full. Nothing is lost: free some space and run again."
            ) from None
        if not isinstance(error, LakeError) and (faults := describe_tracking_faults(lake)):
            raise LakeError(faults) from None
        raise
