"""The definition of a classification task."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from quote_lake.models.classifiers.base import Classifier
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.spec import TaskSpec


@dataclass(frozen=True, kw_only=True)
class Task(TaskSpec):
    """A `TaskSpec` with its training examples and its candidates."""

    load_examples: Callable[[TrainingCorpus], pl.DataFrame] = TrainingCorpus.load_labelled_rows
    """Return the training rows: `text`, `label` and any other known columns of `EXAMPLE_SCHEMA`."""
    input_relations: tuple[str, ...] = ()
    """The relations that `load_examples` reads, in addition to `queries.INPUT_RELATIONS`."""
    compute_extra_metrics: Callable[[TrainingCorpus, pl.DataFrame], dict[str, float]] = lambda corpus, scored_rows: {}
    """Return additional metrics for each run, from the scored examples and their `predicted` labels."""
    default_candidate: str | None = None
    """The candidate that is champion, whatever its score, until there are enough labels to validate a model."""
    candidates: tuple[str | Classifier, ...] = ("embedding", "text")
    """The candidates that the nightly run compares with the baselines: names in `CLASSIFIERS`, or classifiers."""
