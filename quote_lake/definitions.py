"""The Dagster definitions, which `dagster dev`, `quote-lake ui` and `quote-lake run` load."""

from typing import cast

import dagster as dg

from quote_lake.core.runtime import configure_gc
from quote_lake.orchestration import assets
from quote_lake.orchestration.jobs import annotation_inputs, nightly, without_models
from quote_lake.orchestration.resources.annotator import AnnotatorResource
from quote_lake.orchestration.resources.lake import LakeResource
from quote_lake.orchestration.resources.mlflow import MlflowResource
from quote_lake.orchestration.resources.warehouse import WarehouseResource
from quote_lake.orchestration.resources.worker_pool import WorkerPoolResource
from quote_lake.orchestration.schedules import build_nightly_schedule
from quote_lake.orchestration.sensors import build_failure_sensor
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake


def build_definitions(lake: Lake) -> dg.Definitions:
    # Dagster initialises a partial resource once per run, and a fully configured one for each resource that nests it.
    lake_resource = cast(LakeResource, LakeResource.configure_at_launch(home=str(lake.home)))
    return dg.Definitions(
        assets=dg.load_assets_from_package_module(assets),
        asset_checks=dg.load_asset_checks_from_package_module(assets),
        jobs=[nightly, without_models, annotation_inputs],
        schedules=[build_nightly_schedule(Settings.from_lake(lake).schedule)],
        sensors=[build_failure_sensor(lake)],
        resources={
            "lake": lake_resource,
            "warehouse": WarehouseResource(lake=lake_resource),
            "mlflow": MlflowResource(lake=lake_resource),
            "annotator": AnnotatorResource(lake=lake_resource),
            "pool": WorkerPoolResource(lake=lake_resource),
        },
        # A process per step would cost more than most steps take. Assets parallelise through the pool instead.
        executor=dg.in_process_executor,
    )


@dg.definitions
def defs() -> dg.Definitions:
    configure_gc()
    return build_definitions(Lake.from_home())
