"""The asset that asks the language model."""

import dagster as dg

from quote_lake.models.annotator.client import Annotator
from quote_lake.models.annotator.pipeline import update_annotations
from quote_lake.models.annotator.planning import PLANNING_RELATIONS
from quote_lake.models.context import ModelContext
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.orchestration.assets.metadata import build_asset_result, get_upstream_asset_keys
from quote_lake.warehouse.database import Warehouse


# It also reads the previous run's predictions, to find the least certain ones. That dependency would be a cycle.
@dg.asset(group_name="models", kinds={"openai"}, deps=get_upstream_asset_keys(*PLANNING_RELATIONS))
def annotations(
    warehouse: dg.ResourceParam[Warehouse],
    mlflow: dg.ResourceParam[MlflowStore],
    annotator: dg.ResourceParam[Annotator],
) -> dg.MaterializeResult[None]:
    """Ask the language model of [llm], if there is one, within its request budget, and load all stored answers."""
    update_annotations(ModelContext(warehouse, mlflow, None), annotator)
    return build_asset_result(warehouse, "model.prompts", requests=annotator.request_count)
