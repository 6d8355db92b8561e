"""Validate stored predictions against the labels of their own source: labels on news say nothing about minutes.

This reads predictions instead of a comparison, so it also covers pinned champions and candidates that need no labels.
"""

import polars as pl

from quote_lake.models.artifact import build_evidence_key
from quote_lake.models.evaluation import metrics
from quote_lake.models.spec import TaskSpec

GROUP_COLUMNS = ["alias", "language", "source", "evidence_key"]


def validate_by_source(
    task: TaskSpec, predictions: pl.DataFrame, examples: pl.DataFrame, min_labels: int
) -> pl.DataFrame:
    """Return `predictions` with `is_validated`: whether their group beats chance on at least `min_labels` `examples`.

    A prediction for a training example must be out of fold.
    """
    predictions = predictions.with_columns(evidence_key=build_evidence_key())
    labels = examples.filter(pl.col("origin").is_in(task.validation_origins)).select("quote_id", "target", "label")
    scored_rows = predictions.join(labels, ["quote_id", "target"], nulls_equal=True).sort("quote_id", "target")
    validated_groups = [
        group
        for group, rows in scored_rows.group_by(GROUP_COLUMNS)
        if len(rows) >= min_labels and metrics.is_above_chance(rows)
    ]
    validated = pl.DataFrame(validated_groups, dict.fromkeys(GROUP_COLUMNS, pl.String), orient="row")
    return predictions.join(validated.with_columns(is_validated=True), GROUP_COLUMNS, "left").with_columns(
        pl.col("is_validated").fill_null(False)
    )
