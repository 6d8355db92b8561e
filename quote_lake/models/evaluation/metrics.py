"""Classification metrics for rows that have a `label` and an out-of-fold `predicted`."""

import numpy as np
import polars as pl

BOOTSTRAP_SAMPLE_COUNT = 1000
MIN_BOOTSTRAP_GROUPS = 20
"""With fewer groups, the bootstrap resamples rows instead of groups."""


def compute_f1_by_label(confusion: np.ndarray) -> np.ndarray:
    """Return the F1 of each label, or NaN for a label without rows. Leading axes of `confusion` are kept."""
    true_counts, predicted_counts = confusion.sum(axis=-1), confusion.sum(axis=-2)
    f1 = 2 * np.diagonal(confusion, 0, -2, -1) / np.maximum(true_counts + predicted_counts, 1e-9)
    return np.asarray(np.where(true_counts > 0, f1, np.nan))


def compute_confusion_matrix(y: np.ndarray, predicted: np.ndarray, label_count: int) -> np.ndarray:
    return np.bincount(y * label_count + predicted, minlength=label_count**2).reshape(label_count, label_count)


def compute_macro_f1(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(
        np.nanmean(compute_f1_by_label(compute_confusion_matrix(y, predicted, max(y.max(), predicted.max()) + 1)))
    )


def compute_chance_macro_f1(y: np.ndarray, predicted: np.ndarray) -> float:
    """Return the higher of the majority label's macro-F1 and the 95th percentile over permutations of `predicted`."""
    rng = np.random.default_rng(0)
    permutation_quantile = np.quantile([compute_macro_f1(y, rng.permutation(predicted)) for _ in range(200)], 0.95)
    return max(float(permutation_quantile), compute_macro_f1(y, np.full_like(y, np.bincount(y).argmax())))


def is_above_chance(rows: pl.DataFrame) -> bool:
    """Return whether `rows` have several labels, and a macro-F1 above `compute_chance_macro_f1`."""
    _, y, predicted = encode_labels(rows)
    return len(set(y)) > 1 and compute_macro_f1(y, predicted) > compute_chance_macro_f1(y, predicted)


def encode_labels(rows: pl.DataFrame) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Return the sorted labels, and the columns `label` and `predicted` as indices into them."""
    labels, codes = np.unique(np.array([*rows["label"], *rows["predicted"]]), return_inverse=True)
    return labels.tolist(), codes[: len(rows)], codes[len(rows) :]


def bootstrap_f1(rows: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return the macro and micro F1 of each bootstrap sample of groups.

    The seed is fixed, so the samples of two candidates on the same rows are paired.
    """
    labels, y, predicted = encode_labels(rows)
    group = np.unique(rows["group"].to_numpy(), return_inverse=True)[1]
    if group.max() < MIN_BOOTSTRAP_GROUPS:
        group = np.arange(len(rows))
    counts = np.zeros((group.max() + 1, len(labels) ** 2), np.float32)
    np.add.at(counts, (group, y * len(labels) + predicted), 1)
    rng = np.random.default_rng(0)
    group_count = len(counts)
    draws = (
        np.bincount(rng.integers(group_count, size=group_count), minlength=group_count)
        for _ in range(BOOTSTRAP_SAMPLE_COUNT)
    )
    samples = np.array([draw.astype(np.float32) @ counts for draw in draws]).reshape(-1, len(labels), len(labels))
    return np.nanmean(compute_f1_by_label(samples), axis=1), np.trace(samples, 0, 1, 2) / samples.sum(axis=(1, 2))


def compute_summary_metrics(rows: pl.DataFrame) -> dict[str, float]:
    _, y, predicted = encode_labels(rows)
    is_correct, confidence = y == predicted, rows["probability"].to_numpy()
    summary = {"macro_f1": compute_macro_f1(y, predicted), "micro_f1": is_correct.mean(), "accuracy": is_correct.mean()}
    for name, samples in zip(("macro_f1", "micro_f1"), bootstrap_f1(rows), strict=True):
        summary[f"{name}_low"], summary[f"{name}_high"] = np.quantile(samples, [0.025, 0.975])
    bin_errors = np.bincount(np.minimum(confidence * 10, 9).astype(int), weights=is_correct - confidence)
    summary |= {"calibration_error": np.abs(bin_errors).sum() / len(rows), "examples": len(rows)}
    return {name: float(value) for name, value in summary.items()}


def compute_label_metrics(rows: pl.DataFrame) -> pl.DataFrame:
    labels, y, predicted = encode_labels(rows)
    counts = compute_confusion_matrix(y, predicted, len(labels))
    true_positives, true_counts, predicted_counts = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    columns = {
        "precision": true_positives / np.maximum(predicted_counts, 1),
        "recall": true_positives / np.maximum(true_counts, 1),
    }
    return pl.DataFrame({"label": labels, **columns, "f1": compute_f1_by_label(counts), "rows": true_counts}).filter(
        true_counts > 0
    )


def compute_slice_metrics(rows: pl.DataFrame) -> pl.DataFrame:
    """Return macro-F1 and accuracy per party, gender, assembly and other slices, to expose uneven performance."""
    _, y, predicted = encode_labels(rows)
    slices = [
        (
            column,
            str(value),
            len(indices),
            compute_macro_f1(y[indices], predicted[indices]),
            float(np.mean(y[indices] == predicted[indices])),
        )
        for column in ("party", "gender", "axis", "scope", "assembly", "language", "origin", "fold")
        for value, indices in rows.with_row_index("row_index")
        .group_by(column)
        .agg("row_index")
        .drop_nulls()
        .sort(column)
        .rows()
    ]
    return pl.DataFrame(slices, ["by", "value", "rows", "macro_f1", "accuracy"], orient="row")
