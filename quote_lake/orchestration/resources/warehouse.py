"""The resource that provides the `Warehouse`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import dagster as dg
from dagster_duckdb import DuckDBResource
from pydantic import Field

from quote_lake.orchestration.resources.lake import LakeResource
from quote_lake.storage.lake import Lake
from quote_lake.warehouse.database import WAREHOUSE_CONFIG, Warehouse, prepare_warehouse_file
from quote_lake.warehouse.publishing import repair_published_link
from quote_lake.warehouse.validation import load_row_count_baseline


class WarehouseResource(dg.ConfigurableResource[Warehouse]):
    """The private database. A run holds it, and the lake's lock, from its first step to its last."""

    lake: LakeResource
    accept_drop: bool = Field(default=False, description="Publish even if a table has lost many rows.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Warehouse]:
        lake = self.lake.paths
        # DuckDBResource leaves its connection open on an exception.
        with (
            lake.acquire_lock(),
            _track_active_run(lake, context),
            prepare_warehouse_file(lake) as path,
            DuckDBResource(database=str(path), connection_config=WAREHOUSE_CONFIG).get_connection() as db,
            closing(db),
        ):
            warehouse = Warehouse(lake, db, self.lake.settings)
            repair_published_link(lake)
            load_row_count_baseline(warehouse, self.accept_drop)
            yield warehouse


@contextmanager
def _track_active_run(lake: Lake, context: dg.InitResourceContext) -> Iterator[None]:
    """Keep the run's id in a file while it executes, and mark a killed predecessor as failed.

    A killed process cannot report its own failure to Dagster, but leaves the file behind.
    """
    run_id_file = lake.warehouse_file.with_name("running")
    if context.instance and run_id_file.exists():
        killed_run = context.instance.get_run_by_id(run_id_file.read_text())
        if killed_run and not killed_run.is_finished:
            context.instance.report_run_failed(killed_run, "The run was killed.")
    run_id_file.write_text(context.run.run_id if context.run else "")
    try:
        yield
    finally:
        run_id_file.unlink(missing_ok=True)
