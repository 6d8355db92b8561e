"""The shared training loop. A network maps a list of inputs and their context features to logits."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
import torch

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.models.classifiers.base import ModelState, compute_balanced_weights
from quote_lake.models.encoders.transformer import get_device
from quote_lake.models.evaluation import folds, metrics

BATCH_SIZE = 16
EARLY_STOPPING_PATIENCE = 5


def train_network(
    network: Any, inputs: Sequence[Any], context: np.ndarray, rows: pl.DataFrame, epochs: int, learning_rate: float
) -> ModelState:
    """Train `network` with early stopping on a held-out inner fold, and return the weights of the best epoch."""
    validation_mask = next(folds.iter_test_masks(rows), np.zeros(len(rows), bool))
    y, weights = rows["y"].to_numpy(), compute_balanced_weights(rows)
    targets, sample_weights = (
        torch.tensor(y, device=get_device()),
        torch.tensor(weights, dtype=torch.float32, device=get_device()),
    )
    trainable = {
        name: parameter for name, parameter in network.to(get_device()).named_parameters() if parameter.requires_grad
    }
    optimizer = torch.optim.AdamW(trainable.values(), lr=learning_rate, fused=True)
    rng, best_score, best_epoch, state = np.random.default_rng(0), -1.0, 0, {}
    for epoch in range(epochs):
        network.train()
        batches = list(_iter_batches(inputs, rng.permutation(np.flatnonzero(~validation_mask))))
        for batch_index in rng.permutation(len(batches)):
            indices = batches[batch_index]
            losses = torch.nn.functional.cross_entropy(
                _forward_batch(network, inputs, context, indices), targets[indices], reduction="none"
            )
            optimizer.zero_grad()
            (losses * sample_weights[indices]).mean().backward()
            torch.nn.utils.clip_grad_norm_(trainable.values(), 1.0)
            optimizer.step()
        score = (
            _evaluate_macro_f1(network, inputs, context, y, np.flatnonzero(validation_mask))
            if validation_mask.any()
            else epoch
        )
        if score > best_score:
            best_score, best_epoch = score, epoch
            state = {name: parameter.detach().cpu().numpy().copy() for name, parameter in trainable.items()}
        elif epoch - best_epoch >= EARLY_STOPPING_PATIENCE:
            break
    return state


def load_weights(network: Any, state: ModelState) -> Any:
    load_trainable_weights(network, {name: torch.tensor(array) for name, array in state.items()})
    return network.to(get_device())


def load_trainable_weights(module: torch.nn.Module, weights: Mapping[str, torch.Tensor]) -> None:
    """Load `weights`, which must hold exactly the trainable parameters of `module`. Frozen ones are not stored."""
    trainable_names = {name for name, parameter in module.named_parameters() if parameter.requires_grad}
    if mismatches := sorted(trainable_names ^ weights.keys()):
        raise ModelUnavailableError(
            f"the stored weights do not fit {type(module).__name__}: {', '.join(mismatches[:5])} differ"
        )
    module.load_state_dict(weights, strict=False)


def predict_logits(network: Any, inputs: Sequence[Any], context: np.ndarray) -> np.ndarray:
    batches = list(_iter_batches(inputs, np.arange(len(inputs))))
    with torch.no_grad():
        logits = (
            torch.cat([_forward_batch(network.eval(), inputs, context, indices) for indices in batches]).cpu().numpy()
        )
    return np.asarray(logits[np.argsort(np.concatenate(batches))])


def _evaluate_macro_f1(
    network: Any, inputs: Sequence[Any], context: np.ndarray, y: np.ndarray, indices: np.ndarray
) -> float:
    return metrics.compute_macro_f1(
        y[indices], predict_logits(network, [inputs[index] for index in indices.tolist()], context[indices]).argmax(1)
    )


def _iter_batches(inputs: Sequence[Any], order: np.ndarray) -> Iterator[np.ndarray]:
    """Yield batches of the indices in `order`, grouped by input length to reduce padding."""
    order = order[np.argsort([len(inputs[index]) // 8 for index in order], kind="stable")]
    return (order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE))


def _forward_batch(network: Any, inputs: Sequence[Any], context: np.ndarray, indices: np.ndarray) -> Any:
    return network(
        [inputs[index] for index in indices], torch.tensor(context[indices], dtype=torch.float32, device=get_device())
    )
