"""The interface that every candidate classifier implements."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, ClassVar

import numpy as np
import polars as pl

from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.datasets.schema import SPEAKER_COLUMNS, clear_columns
from quote_lake.models.evaluation.folds import NO_FOLD
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.spec import TaskSpec

type SearchSpace = dict[str, tuple[Any, ...]]
type ModelState = dict[str, Any]
"""The fitted parameters of a classifier: numpy arrays in nested dicts, so that saving needs no pickle."""


@dataclass(frozen=True)
class Classifier(ABC):
    """An unfitted classifier, whose fields are its hyperparameters. Rows have the columns of `EXAMPLE_SCHEMA`.

    Models trained with `--search` store the field names in `search_space`, so those fields must not be renamed.
    """

    name: str
    version: int = field(default=1, kw_only=True)
    """Increment it when a change makes stored weights invalid. A model stored with another version is refused."""

    is_baseline: ClassVar[bool] = False
    """Whether it is part of every comparison. A challenger must outperform every baseline."""
    is_heavy: ClassVar[bool] = False
    """Whether prediction is slow enough to be distributed over the worker pool."""
    needs_torch: ClassVar[bool] = False
    """Whether it needs the `torch` extra."""
    search_space: ClassVar[SearchSpace] = {}
    """The values that `train --search` tries, by field name."""

    @property
    def uses_speaker(self) -> bool:
        """Whether it reads the party or the speaker. If not, it is text-only."""
        return False

    def mask_speaker_columns(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Return `rows`, with the speaker columns set to null if the classifier is text-only, to rule out leakage."""
        return rows if self.uses_speaker else clear_columns(rows, SPEAKER_COLUMNS)

    def adapt_to_task(self, task: TaskSpec) -> Classifier | None:
        """Return the variant of this classifier that `task` may use, or None if there is none."""
        return self if task.uses_speaker or not self.uses_speaker else None

    def get_scope_classifier(self, scope: str) -> Classifier:
        """Return the classifier that fits and predicts the rows of `scope`."""
        return self

    def extend_labels(self, labels: list[str]) -> list[str]:
        """Return `labels`, followed by any others that it can predict without examples, such as `unrelated`."""
        return labels

    def has_inputs(self, corpus: TrainingCorpus, scored_rows: pl.DataFrame) -> bool:
        """Return whether the lake has what it needs to be scored on `scored_rows`. If not, it is not compared."""
        return True

    def describe_inputs(self, corpus: TrainingCorpus) -> tuple[dict[str, str], dict[str, float]]:
        """Return additional parameters and metrics for its MLflow run."""
        return {}, {}

    def can_be_champion(self, corpus: TrainingCorpus, scored_rows: pl.DataFrame) -> bool:
        """Return whether it may hold an alias, given its out-of-fold predictions in `scored_rows`."""
        return True

    def can_predict_without_labels(self, scope: str, corpus: TrainingCorpus) -> bool:
        """Return whether `fit` accepts no rows for `scope`. If so, it predicts that scope until it has a champion."""
        return False

    @abstractmethod
    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        """Fit the column `y` of `rows`, an index into `labels`. Model selection must split on the column `fold`."""

    @abstractmethod
    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        """Return uncalibrated scores of shape (rows, labels). The highest is the prediction; NaN means none."""


def compute_balanced_weights(rows: pl.DataFrame) -> np.ndarray:
    """Return sample weights with a mean of one that give every label the same total weight."""
    weights = rows.select(pl.col("weight") / pl.col("weight").sum().over("y")).to_series().to_numpy()
    return np.asarray(weights / weights.mean())


def append_examples(
    rows: pl.DataFrame, extra_rows: pl.DataFrame, labels: list[str], extra_weight: float = 1.0
) -> pl.DataFrame:
    """Return `rows` followed by `extra_rows`, which belong to no fold and so are never held out.

    Each part is class-balanced separately. Otherwise a label that is rare in `rows` would be learnt mostly from
    `extra_rows`.
    """
    y = pl.col("label").replace_strict(labels, range(len(labels)), return_dtype=pl.Int64)
    extra_rows = extra_rows.filter(pl.col("label").is_in(labels)).with_columns(y=y, fold=NO_FOLD)
    parts = [
        part.with_columns(weight=compute_balanced_weights(part) * part_weight)
        for part, part_weight in ((rows, 1), (extra_rows, extra_weight))
        if len(part)
    ]
    return pl.concat(parts, how="diagonal_relaxed")


def flatten_state(state: ModelState, prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    """Yield each array of `state` with its slash-separated key path."""
    for name, value in state.items():
        if isinstance(value, dict):
            yield from flatten_state(value, f"{prefix}{name}/")
        else:
            yield prefix + name, np.asarray(value)


def unflatten_state(arrays: Iterable[tuple[str, np.ndarray]]) -> ModelState:
    """Rebuild the nested state from the output of `flatten_state`."""
    state: ModelState = {}
    for path, array in arrays:
        *parents, name = path.split("/")
        reduce(lambda inner, parent: inner.setdefault(parent, {}), parents, state)[name] = array
    return state
