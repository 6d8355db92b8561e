"""The resource that provides the `WorkerPool`."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
from pydantic import Field

from quote_lake.core.worker_pool import DaskWorkerPool, WorkerPool
from quote_lake.orchestration.resources.lake import LakeResource


class WorkerPoolResource(dg.ConfigurableResource[WorkerPool]):
    """A pool of local worker processes, or a Dask cluster."""

    lake: LakeResource
    dask: str | None = Field(default=None, description="A Dask scheduler's address, which overrides run.dask.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[WorkerPool]:
        settings = self.lake.settings.run
        address = self.dask or settings.dask
        with DaskWorkerPool(address) if address else WorkerPool(settings.workers) as pool:
            yield pool
