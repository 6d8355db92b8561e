"""The assets that train each task, select the champions and compute their predictions."""

from itertools import compress

import dagster as dg
from pydantic import Field

from quote_lake.core.worker_pool import WorkerPool
from quote_lake.models import inference as model_inference
from quote_lake.models import training
from quote_lake.models.annotator.client import Annotator
from quote_lake.models.context import ModelContext
from quote_lake.models.evaluation import studies
from quote_lake.models.registry import TASKS
from quote_lake.models.speakers.pipeline import SPEAKER_INPUT_RELATIONS, update_speakers
from quote_lake.models.tagger.pipeline import TAGGER_INPUT_RELATIONS, update_tags
from quote_lake.models.tasks.tone import clusters
from quote_lake.models.tracking.champions import sync_champions
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.orchestration.assets.metadata import build_asset_result, get_upstream_asset_keys
from quote_lake.warehouse.database import Warehouse


class TrainingConfig(dg.Config):
    force: bool = Field(default=False, description="Train even if the examples have not changed.")
    everything: bool = Field(default=False, description="Compare every candidate, the slow ones too.")
    only: list[str] = Field(default=[], description="Compare these candidates with the baselines.")
    search: int = Field(default=0, ge=0, description="Trials of a hyperparameter search within each fold.")
    ablation: bool = Field(default=False, description="Measure what the party and the speaker add.")
    curve: bool = Field(default=False, description="Measure a learning curve.")

    def to_request(self) -> training.TrainingRequest:
        requested_studies = tuple(
            compress((studies.run_ablation, studies.run_learning_curve), (self.ablation, self.curve))
        )
        is_forced = self.force or self.everything or bool(self.only or self.search or requested_studies)
        return training.TrainingRequest(is_forced, self.everything, tuple(self.only), self.search, requested_studies)


def build_training_asset(name: str) -> dg.AssetsDefinition:
    @dg.asset(
        name=f"{name}_model",
        description=" ".join(task.description for task in TASKS[name]),
        deps=get_upstream_asset_keys(*training.get_training_inputs(name)),
        group_name="models",
        kinds={"mlflow"},
    )
    def train(
        config: TrainingConfig,
        warehouse: dg.ResourceParam[Warehouse],
        mlflow: dg.ResourceParam[MlflowStore],
        pool: dg.ResourceParam[WorkerPool],
    ) -> dg.MaterializeResult[None]:
        model_context = ModelContext(warehouse, mlflow, pool)
        trained = training.train_task(model_context, name, config.to_request())
        fingerprint = model_context.compute_fingerprint(training.get_training_inputs(name))
        return dg.MaterializeResult(metadata={"trained": trained}, data_version=dg.DataVersion(fingerprint))

    return train


training_assets = [build_training_asset(name) for name in TASKS]


@dg.asset(group_name="models", kinds={"mlflow"}, deps=training_assets)
def champions(
    warehouse: dg.ResourceParam[Warehouse], mlflow: dg.ResourceParam[MlflowStore]
) -> dg.MaterializeResult[None]:
    """Load the targets of the MLflow aliases, including pins and rollbacks, and the latest comparison scores."""
    sync_champions(ModelContext(warehouse, mlflow, None))
    return build_asset_result(warehouse, "model.champions")


@dg.asset(group_name="models", kinds={"python"}, deps=get_upstream_asset_keys(*model_inference.get_inference_inputs()))
def inference(
    warehouse: dg.ResourceParam[Warehouse], mlflow: dg.ResourceParam[MlflowStore], pool: dg.ResourceParam[WorkerPool]
) -> dg.MaterializeResult[None]:
    """Predict with the champions, only for quotes that are new or whose champion has changed."""
    prediction_count = model_inference.update_predictions(ModelContext(warehouse, mlflow, pool))
    return build_asset_result(warehouse, "model.predictions", predicted=prediction_count)


@dg.asset(group_name="models", kinds={"mlflow"}, deps=get_upstream_asset_keys(*TAGGER_INPUT_RELATIONS))
def tagger_model(
    config: TrainingConfig, warehouse: dg.ResourceParam[Warehouse], mlflow: dg.ResourceParam[MlflowStore]
) -> dg.MaterializeResult[None]:
    """Tag attributions if the tagger outperforms the rules. Only `quote-lake train --all` fine-tunes it."""
    update_tags(ModelContext(warehouse, mlflow, None), should_train=config.everything)
    return build_asset_result(warehouse, "model.tags")


@dg.asset(group_name="models", kinds={"mlflow"}, deps=get_upstream_asset_keys(*SPEAKER_INPUT_RELATIONS))
def speaker_ranker(
    warehouse: dg.ResourceParam[Warehouse],
    mlflow: dg.ResourceParam[MlflowStore],
    annotator: dg.ResourceParam[Annotator],
) -> dg.MaterializeResult[None]:
    """Retrain the speaker ranker on users' corrections, and let the annotator decide where it abstains."""
    update_speakers(ModelContext(warehouse, mlflow, None), annotator)
    return build_asset_result(warehouse, "model.speakers")


@dg.asset(group_name="models", kinds={"scikitlearn"}, deps=get_upstream_asset_keys("stage.tone_features"))
def tone_centres(warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult[None]:
    """Fit the centres of six tone clusters on a sample of the news quotes."""
    clusters.update_tone_clusters(warehouse)
    return build_asset_result(warehouse, "model.tone_centres")
