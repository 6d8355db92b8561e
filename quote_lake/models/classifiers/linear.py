"""A linear classifier on feature blocks: class-balanced ridge regression on one-hot labels."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import Classifier, ModelState, SearchSpace, compute_balanced_weights
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.evaluation import folds
from quote_lake.models.features import blocks
from quote_lake.models.features.blocks import FeatureBlock, Matrix
from quote_lake.models.features.provider import FeatureProvider

type Kernel = Callable[[np.ndarray], np.ndarray]
"""A function that multiplies its argument by the Gram matrix of the training rows."""
PENALTIES = (1.0, 3.0, 9.0)
MAX_EXPLICIT_KERNEL_ROWS = 1500
"""Up to this row count, forming the Gram matrix is faster than multiplying by the features, and penalty selection needs
every inner fold.
"""
TOLERANCE = 1e-10
"""The relative squared residual at which the solver stops. With a larger value, rounding, and so the number of cores,
can change the selected penalty.
"""


@dataclass(frozen=True)
class LinearClassifier(Classifier):
    blocks: tuple[FeatureBlock, ...]
    penalty: float | None = None
    """The L2 penalty. None selects the best of `PENALTIES` on the inner folds."""

    search_space: ClassVar[SearchSpace] = {"penalty": (0.3, 1.0, 3.0, 10.0, 30.0)}

    @property
    def uses_speaker(self) -> bool:
        return any(block.uses_speaker for block in self.blocks)

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        state = blocks.fit_blocks(self.blocks, rows, corpus.features)
        matrices = self._build_matrices(state, rows, corpus.features)
        targets = np.eye(len(labels), dtype=np.float32)[rows["y"].to_numpy()] - 1 / len(labels)
        kernel = build_kernel(matrices)
        penalty = self.penalty or _select_penalty(kernel, targets, rows)
        dual = solve_ridge_dual(kernel, targets, compute_balanced_weights(rows)[:, None], penalty).astype(np.float32)
        weights = {str(index): (matrix.T @ dual).astype(np.float32) for index, matrix in enumerate(matrices)}
        return {"blocks": state, "weights": weights, "penalty": penalty}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        matrices = self._build_matrices(state["blocks"], rows, features)
        # Use float64, so that a row's scores do not depend on the other rows of the batch.
        block_scores = [matrix @ state["weights"][str(index)].astype(float) for index, matrix in enumerate(matrices)]
        return np.asarray(np.sum(block_scores, axis=0))

    def _build_matrices(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> list[Matrix]:
        return [*blocks.transform_blocks(self.blocks, state, rows, features), np.ones((len(rows), 1), np.float32)]


def build_kernel(matrices: list[Matrix]) -> Kernel:
    if matrices[0].shape[0] > MAX_EXPLICIT_KERNEL_ROWS:
        return lambda vectors: np.sum([matrix @ (matrix.T @ vectors.astype(np.float32)) for matrix in matrices], axis=0)
    gram_matrix = np.asarray(sum(matrix @ matrix.T for matrix in matrices), dtype=float)
    return lambda vectors: gram_matrix @ vectors


def _select_penalty(kernel: Kernel, targets: np.ndarray, rows: pl.DataFrame) -> float:
    """Return the penalty with the lowest held-out error. Held-out rows get zero weight, so all folds share `kernel`."""
    weights, errors = compute_balanced_weights(rows)[:, None], np.zeros(len(PENALTIES))
    tiled_targets, penalties = np.tile(targets, len(PENALTIES)), np.repeat(PENALTIES, targets.shape[1])
    for test_mask in islice(folds.iter_test_masks(rows), 1 if len(rows) > MAX_EXPLICIT_KERNEL_ROWS else None):
        predictions = kernel(solve_ridge_dual(kernel, tiled_targets, weights * ~test_mask[:, None], penalties))
        errors += (
            (weights * (predictions - tiled_targets) ** 2)[test_mask]
            .sum(axis=0)
            .reshape(len(PENALTIES), -1)
            .sum(axis=1)
        )
    return PENALTIES[errors.argmin()]


def solve_ridge_dual(kernel: Kernel, targets: np.ndarray, weights: np.ndarray, penalty: Any) -> np.ndarray:
    """Return the dual coefficients of a weighted ridge regression per column of `targets`, by conjugate gradients."""
    sqrt_weights = np.sqrt(weights)
    residual = sqrt_weights * targets
    solution, direction = np.zeros_like(residual), residual.copy()
    squared_norm = initial_squared_norm = (residual**2).sum(axis=0)
    for _ in range(200):
        if (squared_norm <= TOLERANCE * initial_squared_norm).all():
            break
        product = sqrt_weights * kernel(sqrt_weights * direction) + penalty * direction
        step = squared_norm / ((direction * product).sum(axis=0) + 1e-30)
        solution += step * direction
        residual -= step * product
        previous_squared_norm, squared_norm = squared_norm, (residual**2).sum(axis=0)
        direction = residual + squared_norm / (previous_squared_norm + 1e-30) * direction
    return np.asarray(sqrt_weights * solution)
