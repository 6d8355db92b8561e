"""Cross-validation of one classifier on rows with assigned folds. It nests on a fold's training rows."""

import time
from dataclasses import dataclass

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import Classifier, flatten_state
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.evaluation import folds


@dataclass
class CrossValidationResult:
    scores: np.ndarray
    fit_seconds: float = 0.0
    predict_seconds: float = 0.0
    state_bytes: int = 0


def cross_validate(
    classifier: Classifier, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus, training_share: float = 1.0
) -> CrossValidationResult:
    """Return each row's scores from a fit on `training_share` of the groups in the other folds."""
    result = CrossValidationResult(np.zeros((len(rows), len(labels))))
    for test_mask in folds.iter_test_masks(rows):
        training_rows = _sample_groups(rows.filter(~test_mask), training_share)
        # The training rows can lack a rare label. Fit without that label and give it the lowest score.
        present_labels, y = np.unique(training_rows["y"].to_numpy(), return_inverse=True)
        fold_labels = classifier.extend_labels([labels[index] for index in present_labels])
        scores = np.zeros((test_mask.sum(), 1))
        if len(fold_labels) > 1:
            fit_start = time.perf_counter()
            state = classifier.fit(training_rows.with_columns(y=y), fold_labels, corpus)
            fit_end = time.perf_counter()
            test_rows = rows.filter(test_mask).drop("y").with_columns(label=pl.lit(None, pl.String))
            scores = classifier.predict_scores(state, test_rows, corpus.features)
            result.fit_seconds += fit_end - fit_start
            result.predict_seconds += time.perf_counter() - fit_end
            result.state_bytes = sum(array.nbytes for _, array in flatten_state(state))
        result.scores[test_mask] = scores.min(axis=1, keepdims=True) - 1e-3
        result.scores[np.ix_(test_mask, [labels.index(label) for label in fold_labels])] = scores
    return result


def _sample_groups(rows: pl.DataFrame, share: float) -> pl.DataFrame:
    groups = np.random.default_rng(0).permutation(np.unique(rows["group"].to_numpy()))
    return rows.filter(pl.col("group").is_in(groups[: max(1, round(share * len(groups)))].tolist()))
