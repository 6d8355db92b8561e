"""Log a candidate's trial as an MLflow run, and read its scores back."""

import re
import time
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from quote_lake.models.evaluation import metrics
from quote_lake.models.evaluation.comparison import CandidateComparison, Trial
from quote_lake.models.tracking.store import MlflowExperiment, MlflowRun, MlflowStore
from quote_lake.schemas.models import ConfusionRow, ScoreRow

TRAINING_IDS_ARTIFACT = "trained_on.txt"
CONFUSION_MATRIX_ARTIFACT = "confusion_matrix.csv"
SCORE_METRICS = ("macro_f1", "macro_f1_low", "macro_f1_high", "accuracy")


def log_trial(
    store: MlflowStore,
    experiment: MlflowExperiment,
    comparison: CandidateComparison,
    trial: Trial,
    tags: dict[str, str],
) -> MlflowRun:
    """Log the metrics, parameters and artifacts of `trial` as a new run, and return it. No quote text is logged."""
    from mlflow.entities import Metric, Param

    classifier, corpus = trial.classifier, comparison.corpus
    flags = {
        "is_baseline": classifier.is_baseline,
        "is_text_only": not classifier.uses_speaker,
        "is_validated": bool(comparison.find_validated_keys(trial)),
    }
    tags = tags | {name: str(flag) for name, flag in flags.items()}
    run = store.client.create_run(experiment.experiment_id, tags=tags, run_name=classifier.name)
    labels, slices = metrics.compute_label_metrics(trial.scored_rows), metrics.compute_slice_metrics(trial.scored_rows)
    run_metrics = trial.summary_metrics | corpus.task.compute_extra_metrics(corpus, trial.scored_rows)
    run_metrics |= {f"f1/{label}": f1 for label, f1 in labels.select("label", "f1").rows()}
    speaker_slices = slices.filter(pl.col("by").is_in(["party", "gender", "axis"]))
    run_metrics |= {f"{by}/{value}": f1 for by, value, f1 in speaker_slices.select("by", "value", "macro_f1").rows()}
    parameters = {field.name: getattr(classifier, field.name) for field in fields(classifier)}
    parameters |= {"encoder": corpus.features.settings.encoder, "data_version": tags["data_version"]}
    input_parameters, input_metrics = classifier.describe_inputs(corpus)
    parameters, run_metrics = parameters | input_parameters, run_metrics | input_metrics
    timestamp_ms = int(time.time() * 1000)
    store.client.log_batch(
        run.info.run_id,
        [Metric(format_metric_name(name), value, timestamp_ms, 0) for name, value in run_metrics.items()],
        [Param(name, str(value)[:2000]) for name, value in parameters.items()],
    )
    with TemporaryDirectory() as name:
        directory = Path(name)
        labels.write_csv(directory / "by_label.csv", float_precision=4)
        slices.write_csv(directory / "by_slice.csv", float_precision=4)
        cells = trial.scored_rows.group_by("label", "predicted").len("quotes")
        cells.sort("label", "predicted").write_csv(directory / CONFUSION_MATRIX_ARTIFACT)
        columns = ("quote_id", "target", "origin", "group", "fold", "is_scored", "label", "predicted", "probability")
        trial.rows.select(columns).write_csv(directory / "out_of_fold.csv")
        (directory / TRAINING_IDS_ARTIFACT).write_text(
            "\n".join(sorted(corpus.seen_quote_ids | set(trial.rows["quote_id"])))
        )
        store.client.log_artifacts(run.info.run_id, name)
    store.client.set_terminated(run.info.run_id)
    return run


def format_metric_name(name: str) -> str:
    """Return `name`, which can hold a user's party or topic, with only the characters that MLflow accepts."""
    return re.sub(r"[^\w/]+|/(?=.*/)|/$", "_", name)[:200]


def log_study(
    store: MlflowStore, experiment: MlflowExperiment, run_name: str, metric_points: Iterable[tuple[str, float, int]]
) -> None:
    """Log a run with `metric_points`, each a metric's key, value and step."""
    run_id = store.client.create_run(experiment.experiment_id, run_name=run_name).info.run_id
    for key, value, step in metric_points:
        store.client.log_metric(run_id, key, value, step=step)
    store.client.set_terminated(run_id)


def read_artifact(store: MlflowStore, run_id: str, path: str) -> bytes:
    with TemporaryDirectory() as directory:
        return Path(store.client.download_artifacts(run_id, path, directory)).read_bytes()


def build_score(experiment: MlflowExperiment, run: MlflowRun) -> ScoreRow:
    run_metrics, tags = run.data.metrics, run.data.tags
    return ScoreRow(
        task=experiment.tags["task"],
        language=experiment.tags["language"],
        model=run.data.params["name"],
        **{name: round(run_metrics[name], 4) for name in SCORE_METRICS},
        examples=int(run_metrics["examples"]),
        is_baseline=tags["is_baseline"] == "True",
        is_text_only=tags["is_text_only"] == "True",
        is_validated=tags["is_validated"] == "True",
        mlflow_run_id=run.info.run_id,
    )


def read_confusion_cells(store: MlflowStore, run_id: str) -> list[ConfusionRow]:
    cells = pl.read_csv(read_artifact(store, run_id, CONFUSION_MATRIX_ARTIFACT), infer_schema=False)
    return [ConfusionRow(run_id, label, predicted, int(quotes)) for label, predicted, quotes in cells.rows()]
