"""Fit the student: one ridge regression for each of its outputs, on shared features."""

import numpy as np
import polars as pl

from quote_lake.core.labels import UNRELATED
from quote_lake.models.classifiers.base import ModelState
from quote_lake.models.classifiers.linear import build_kernel, solve_ridge_dual
from quote_lake.models.classifiers.student_model import STANCE_LABELS, STUDENT_MODEL
from quote_lake.models.features import blocks
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.settings.models import ModelSettings

STANCE_PENALTY, RELATEDNESS_PENALTY, PARTY_AXIS_PENALTY = 10, 3, 10
MIN_DOCUMENT_FREQUENCY = 10
"""An n-gram is kept if it occurs in this many speech passages. This bounds the size of the weights."""


def fit_student(labelled: pl.DataFrame, speeches: pl.DataFrame, targets: list[str], language: str) -> ModelState:
    """Return the state of `STUDENT_MODEL`, with the output columns that `compute_student_scores` expects.

    `labelled` has `text` and a label column for each of `targets`. `speeches` has `text` and `position`.
    """
    features = FeatureProvider(ModelSettings())
    block_states = blocks.fit_blocks(STUDENT_MODEL.blocks, speeches.with_columns(language=pl.lit(language)), features)
    max_idf = np.float32(1 + np.log((1 + len(speeches)) / (1 + MIN_DOCUMENT_FREQUENCY)))
    for state in block_states.values():
        if "idf" in state:
            is_frequent = state["idf"] <= max_idf
            state.update(hashes=state["hashes"][is_frequent], idf=state["idf"][is_frequent])

    def fit_outputs(rows: pl.DataFrame, values: np.ndarray, weights: np.ndarray, penalty: float) -> list[np.ndarray]:
        """Return the coefficients of each block, then the intercept, which is not shrunk towards zero."""
        matrices = blocks.transform_blocks(STUDENT_MODEL.blocks, block_states, rows, features)
        matrices.append(np.ones((len(rows), 1), np.float32))
        mean = np.average(values, axis=0, weights=weights)
        dual = solve_ridge_dual(build_kernel(matrices), values - mean, weights[:, None] / weights.mean(), penalty)
        *coefficients, intercept = (matrix.T @ dual for matrix in matrices)
        return [*coefficients, intercept + mean]

    outputs = []
    for target in targets:
        related = labelled.filter(pl.col(target) != UNRELATED)
        one_hot = related[target].to_numpy()[:, None] == np.array(STANCE_LABELS)
        outputs.append(fit_outputs(related, one_hot, one_hot @ (1 / one_hot.sum(axis=0)), STANCE_PENALTY))
    is_related = labelled.select(pl.col(targets) != UNRELATED).to_numpy()
    outputs.append(fit_outputs(labelled, is_related, np.ones(len(labelled)), RELATEDNESS_PENALTY))
    positions = speeches.select("position").to_numpy()
    outputs.append(fit_outputs(speeches, positions, np.ones(len(speeches)), PARTY_AXIS_PENALTY))
    weights = {
        str(index): np.hstack(parts).astype(np.float16) for index, parts in enumerate(zip(*outputs, strict=True))
    }
    return {"blocks": block_states, "weights": weights}
