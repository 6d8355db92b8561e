"""Delete the models and cached vectors that were derived from given quotes."""

import shutil
from collections.abc import Collection

import polars as pl

from quote_lake.core.sql_literals import format_sql_string
from quote_lake.models.datasets.passages import split_passages
from quote_lake.models.datasets.schema import EXAMPLE_SCHEMA, conform_to_schema
from quote_lake.models.encoders.vector_cache import VectorCache
from quote_lake.models.registry import TASKS
from quote_lake.models.tracking import registry, runs
from quote_lake.models.tracking.speaker_ranker import get_ranker_name
from quote_lake.models.tracking.store import (
    MlflowExperiment,
    MlflowStore,
    fetch_all_pages,
)
from quote_lake.models.tracking.tagger import get_tagger_name
from quote_lake.warehouse.database import Warehouse


def erase_quotes_from_models(warehouse: Warehouse, quote_ids: Collection[str]) -> None:
    """Delete the cached vectors of `quote_ids` and every run trained on one of them, with its artifacts and versions.

    Pinned versions are deleted too, and the next run retrains on the remaining examples. Call this while the quotes are
    still in `warehouse`.
    """
    rows = warehouse.fetch_frame("select * from quotes where quote_id in (select unnest(?::text[]))", list(quote_ids))
    VectorCache(warehouse.lake).purge_texts(_collect_text_variants(conform_to_schema(rows)))
    store = MlflowStore.from_lake(warehouse.lake)
    with store.translate_server_errors():
        for experiment in _list_all_experiments(store):
            _delete_affected_runs(store, experiment, set(quote_ids))
    shutil.rmtree(registry.get_model_cache_directory(store), ignore_errors=True)


def _collect_text_variants(rows: pl.DataFrame) -> set[str]:
    """Return the texts of `rows`, unchanged and as each task masks or crops them, and their passages."""
    texts = set(rows["text"])
    for task in (task for variants in TASKS.values() for task in variants if len(rows)):
        prepared = (
            task.prepare_rows(rows.select(*EXAMPLE_SCHEMA))
            .drop(EXAMPLE_SCHEMA.keys() - {"text"})
            .select(pl.col(pl.String))
        )
        texts.update(*(column.drop_nulls() for column in prepared))
    return texts | {passage for text in texts for passage in split_passages(text)}


def _list_all_experiments(store: MlflowStore) -> list[MlflowExperiment]:
    """Return the lake's experiments, including deleted ones, which MLflow only hides."""
    if not store.exists:
        return []
    from mlflow.entities import ViewType

    experiments = fetch_all_pages(store.client.search_experiments, view_type=ViewType.ALL)
    return [
        experiment
        for experiment in experiments
        if store.is_task_experiment(experiment) or experiment.name in (get_tagger_name(store), get_ranker_name(store))
    ]


def _delete_affected_runs(store: MlflowStore, experiment: MlflowExperiment, quote_ids: set[str]) -> None:
    from mlflow.entities import ViewType
    from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

    client = store.client
    for run in fetch_all_pages(
        client.search_runs, experiment_ids=[experiment.experiment_id], run_view_type=ViewType.ALL
    ):
        run_id = run.info.run_id
        if runs.TRAINING_IDS_ARTIFACT not in {artifact.path for artifact in client.list_artifacts(run_id)}:
            continue
        if quote_ids.isdisjoint(runs.read_artifact(store, run_id, runs.TRAINING_IDS_ARTIFACT).decode().split()):
            continue
        for version in client.search_model_versions(f"run_id = {format_sql_string(run_id)}"):
            client.delete_model_version(version.name, version.version)
        client.delete_run(run_id)
        get_artifact_repository(run.info.artifact_uri, tracking_uri=store.uri).delete_artifacts()
