"""Weak supervision: the rules vote, and a label model estimates the accuracy of each."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from quote_lake.models.features.provider import FeatureProvider
from quote_lake.sources.wob.opinion_rules import (
    NO_OPINION_LABEL,
    load_opinion_rules,
    match_opinion_rules,
    select_opinion_label,
)

EM_ITERATIONS = 20
SMOOTHING = 1.0
OPINION_PRIOR = 0.4
"""Well above the share of opinions in a dossier, because a false negative costs more than a false positive."""


def compute_rule_votes(texts: Iterable[str], features: FeatureProvider) -> np.ndarray:
    """Return a boolean matrix of shape (texts, rules) that is True where a rule fires."""
    votes = features.get_or_compute(
        "opinion rules", list(texts), lambda missing_texts: map(match_opinion_rules, missing_texts)
    )
    return np.array(votes, dtype=bool).reshape(-1, len(load_opinion_rules()))


def estimate_opinion_posterior(
    votes: np.ndarray, labelled_votes: np.ndarray, is_labelled_opinion: np.ndarray
) -> np.ndarray:
    """Return the probability that each row of `votes` is an opinion.

    Each rule fires at one rate on opinions and at another on other sentences, independently of the other rules.
    Expectation maximisation estimates those rates. The rows of `labelled_votes` keep their labels, which anchors the
    two classes.
    """
    all_votes = np.vstack([votes, labelled_votes]).astype(float)
    posterior = np.zeros(len(votes))
    row_weights = np.zeros(len(votes))
    for _ in range(EM_ITERATIONS):
        opinion_weights = np.r_[posterior * row_weights, is_labelled_opinion]
        non_opinion_weights = np.r_[(1 - posterior) * row_weights, ~is_labelled_opinion]
        log_likelihoods = []
        for weights in (opinion_weights, non_opinion_weights):
            rates = (weights @ all_votes + SMOOTHING) / (weights.sum() + 2 * SMOOTHING)
            log_likelihoods.append(votes @ np.log(rates) + ~votes @ np.log1p(-rates))
        posterior = 1 / (1 + np.exp(log_likelihoods[1] - log_likelihoods[0]) * (1 - OPINION_PRIOR) / OPINION_PRIOR)
        # Cap the total weight of the unlabelled rows at that of the labelled rows.
        row_weights = np.full(len(votes), min(1, len(labelled_votes) / max(len(votes), 1)))
    return posterior


def assign_weak_labels(rows: pl.DataFrame, labelled_rows: pl.DataFrame, features: FeatureProvider) -> pl.DataFrame:
    """Return the `rows` on which a rule fires, labelled by the label model and weighted by its confidence."""
    votes = compute_rule_votes(rows["text"], features)
    posterior = estimate_opinion_posterior(
        votes,
        compute_rule_votes(labelled_rows["text"], features),
        (labelled_rows["label"] != NO_OPINION_LABEL).to_numpy(),
    )
    labels = [
        select_opinion_label(row_votes) if probability > 0.5 else NO_OPINION_LABEL
        for row_votes, probability in zip(votes.tolist(), posterior, strict=True)
    ]
    return rows.with_columns(
        label=pl.Series(labels, dtype=pl.String), origin=pl.lit("rule"), weight=np.abs(2 * posterior - 1).round(3)
    ).filter(votes.sum(axis=1) > 0)


def compute_rule_coverage(votes: np.ndarray) -> dict[str, float]:
    """Return, per rule, the share of sentences on which it fires, and on which a rule with another label fires too."""
    labels = np.array([rule.label for rule in load_opinion_rules()])
    metrics = {}
    for rule, column in zip(load_opinion_rules(), votes.T, strict=True):
        has_conflict = votes[:, labels != rule.label].any(axis=1)
        metrics[f"coverage/{rule.name}"] = column.sum() / max(len(votes), 1)
        metrics[f"conflicts/{rule.name}"] = (column & has_conflict).sum() / max(len(votes), 1)
    return metrics
