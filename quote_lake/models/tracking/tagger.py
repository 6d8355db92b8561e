"""The tagger's MLflow runs. The alias `champion` names the active tagger; without it, only the rules apply."""

from pathlib import Path
from tempfile import TemporaryDirectory

from quote_lake.models.tagger.evaluation import TaggerSplit
from quote_lake.models.tagger.examples import SPAN_FIELDS
from quote_lake.models.tracking.runs import TRAINING_IDS_ARTIFACT
from quote_lake.models.tracking.store import (
    MlflowRun,
    MlflowStore,
    fetch_all_pages,
)
from quote_lake.models.tracking.tagger_pyfunc import WEIGHTS_FILE_NAME, save_tagger_model
from quote_lake.schemas.models import TaggerScore

RULES_RUN_NAME, TRANSFORMER_RUN_NAME = "rules", "transformer"
WEIGHTS_ARTIFACT_PATH = f"model/{WEIGHTS_FILE_NAME}"


def get_tagger_name(store: MlflowStore) -> str:
    """Return the name of the tagger's experiment and registered model."""
    return f"{store.prefix}tagger"


def may_have_tagger_runs(store: MlflowStore) -> bool:
    """Return False if the store certainly has no tagger run. MLflow is not imported."""
    return store.may_have_experiment(get_tagger_name(store))


def log_tagger_run(
    store: MlflowStore,
    run_name: str,
    split: TaggerSplit,
    metrics: dict[str, float],
    base_model: str,
    weights: bytes | None,
) -> MlflowRun:
    """Log a run of the rules or of the transformer. With `weights`, it also holds a loadable model."""
    client = store.client
    experiment_id = store.get_or_create_experiment(get_tagger_name(store)).experiment_id
    run = client.create_run(experiment_id, tags={"is_validated": str(split.is_validated)}, run_name=run_name)
    run_id = run.info.run_id
    for key, value in (metrics | {"examples": len(split.test_examples), "corrections": split.correction_count}).items():
        client.log_metric(run_id, key, value)
    if run_name == TRANSFORMER_RUN_NAME:
        client.log_param(run_id, "base", base_model)
        client.log_text(
            run_id, "\n".join(example.quote_id for example in split.training_examples), TRAINING_IDS_ARTIFACT
        )
    if weights:
        with TemporaryDirectory() as directory:
            save_tagger_model(base_model, weights, model_directory := Path(directory, "model"))
            client.log_artifacts(run_id, str(model_directory), "model")
    client.set_terminated(run_id)
    return run


def set_tagger_champion(store: MlflowStore, run: MlflowRun | None) -> None:
    """Register the tagger of `run` as the champion. If `run` is None, delete the alias, so that the rules apply."""
    store.set_champion(get_tagger_name(store), "Tags roles, employers and media in attributions.", run)


def get_tagger_champion(store: MlflowStore) -> MlflowRun | None:
    """Return the run of the champion tagger, or None."""
    return store.get_champion_run(get_tagger_name(store))


def get_tagger_scores(store: MlflowStore, champion_run: MlflowRun | None) -> list[TaggerScore]:
    """Return the scores of the latest rules run, the latest transformer run and `champion_run`."""
    experiment = store.client.get_experiment_by_name(get_tagger_name(store))
    all_runs = (
        fetch_all_pages(store.client.search_runs, experiment_ids=[experiment.experiment_id]) if experiment else []
    )
    finished = sorted((run for run in all_runs if run.info.status == "FINISHED"), key=lambda run: run.info.start_time)
    latest = {run.info.run_name: run for run in finished}
    champion_run = champion_run or latest.get(RULES_RUN_NAME)
    runs = {run.info.run_id: run for run in (*latest.values(), champion_run) if run}
    return [
        _build_score(run, is_champion=bool(champion_run and run_id == champion_run.info.run_id))
        for run_id, run in runs.items()
    ]


def _build_score(run: MlflowRun, is_champion: bool) -> TaggerScore:
    metrics = run.data.metrics
    return TaggerScore(
        model=run.info.run_name,
        f1=round(metrics["f1"], 4),
        **{key: round(metrics[key], 4) if key in metrics else None for key in (f"{field}_f1" for field in SPAN_FIELDS)},
        examples=int(metrics["examples"]),
        corrections=int(metrics["corrections"]),
        is_validated=run.data.tags["is_validated"] == "True",
        is_champion=is_champion,
        mlflow_run_id=run.info.run_id,
    )
