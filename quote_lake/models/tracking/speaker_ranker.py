"""The speaker ranker's MLflow runs. The alias `champion` names the weights that replace the shipped ones."""

import json
from collections.abc import Mapping, Sequence

from quote_lake.models.tracking.runs import TRAINING_IDS_ARTIFACT, read_artifact
from quote_lake.models.tracking.store import MlflowRun, MlflowStore

WEIGHTS_ARTIFACT_PATH = "model/weights.json"
FINGERPRINT_TAG = "training_fingerprint"


def get_ranker_name(store: MlflowStore) -> str:
    """Return the name of the ranker's experiment and registered model."""
    return f"{store.prefix}speaker_ranker"


def may_have_runs(store: MlflowStore) -> bool:
    return store.may_have_experiment(get_ranker_name(store))


def has_latest_run(store: MlflowStore, fingerprint: str) -> bool:
    """Return True if the latest finished run was trained on the inputs that have `fingerprint`."""
    experiment = store.client.get_experiment_by_name(get_ranker_name(store))
    runs = (
        store.client.search_runs([experiment.experiment_id], "status = 'FINISHED'", max_results=1) if experiment else []
    )
    return any(run.data.tags.get(FINGERPRINT_TAG) == fingerprint for run in runs)


def log_run(
    store: MlflowStore,
    weights: Mapping[str, float],
    metrics: Mapping[str, float],
    quote_ids: Sequence[str],
    fingerprint: str,
) -> MlflowRun:
    client, experiment_id = store.client, store.get_or_create_experiment(get_ranker_name(store)).experiment_id
    run = client.create_run(experiment_id, tags={FINGERPRINT_TAG: fingerprint}, run_name="retrained")
    for key, value in metrics.items():
        client.log_metric(run.info.run_id, key, value)
    client.log_text(run.info.run_id, "\n".join(quote_ids), TRAINING_IDS_ARTIFACT)
    client.log_dict(run.info.run_id, dict(weights), WEIGHTS_ARTIFACT_PATH)
    client.set_terminated(run.info.run_id)
    return run


def set_champion(store: MlflowStore, run: MlflowRun | None) -> None:
    store.set_champion(get_ranker_name(store), "Ranks the candidate speakers of news quotes.", run)


def get_champion_run_id(store: MlflowStore) -> str | None:
    run = store.get_champion_run(get_ranker_name(store))
    return run.info.run_id if run else None


def load_weights(store: MlflowStore, run_id: str) -> dict[str, float]:
    return dict(json.loads(read_artifact(store, run_id, WEIGHTS_ARTIFACT_PATH)))
