"""Probability calibration with one scale for all labels and an offset per label."""

import numpy as np


def fit_calibration(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the scale, then the offsets, that maximise the likelihood of `y` given the held-out `scores`."""
    from scipy.optimize import minimize

    label_count = scores.shape[1]
    score_std = float((scores - scores.mean(axis=1, keepdims=True)).std()) if len(y) else 0.0
    if score_std < 1e-6:
        return np.array([0, *np.log(1 + np.bincount(y, minlength=label_count))])
    # Label smoothing with one pseudo-count per label keeps probabilities below 1 when few rows are all correct.
    targets = (len(y) * np.eye(label_count)[y] + 1) / (len(y) + label_count)
    scaled = scores / score_std

    def compute_loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        probabilities = apply_calibration(parameters, scaled)
        error = (probabilities - targets) / len(y)
        return -(targets * np.log(probabilities + 1e-12)).sum() / len(y), np.array(
            [(error * scaled).sum(), *error.sum(axis=0)]
        )

    bounds = [(0, None)] + [(None, None)] * label_count
    optimum = minimize(compute_loss, np.array([1.0] + [0.0] * label_count), jac=True, bounds=bounds).x
    return np.array([optimum[0] / score_std, *optimum[1:]])


def apply_calibration(parameters: np.ndarray, scores: np.ndarray) -> np.ndarray:
    logits = parameters[0] * scores + parameters[1:]
    exponentials = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=1, keepdims=True))
