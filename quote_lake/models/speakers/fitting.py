"""Training examples of the speaker ranker, and the fitting of its weights."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from quote_lake.sources.news.extraction.quotes import ParsedArticle
from quote_lake.sources.news.extraction.ranker import FeatureWeights

L2_PENALTY = 4.0
WEIGHT_DECIMALS = 3


@dataclass(frozen=True, slots=True)
class RankingExample:
    option_features: Sequence[Sequence[str]]
    is_correct: Sequence[bool]
    """One flag per option. Several options can lead to the right speaker."""


def is_same_name(first: str | None, second: str | None) -> bool:
    """Return True if both are None, or one name is a short form of the other, such as a surname."""
    short_words, long_words = sorted((re.findall(r"\w+", (name or "").casefold()) for name in (first, second)), key=len)
    return set(short_words) <= set(long_words) and bool(short_words) == bool(long_words)


def build_examples(
    article: ParsedArticle, speaker_names: Sequence[str | None], labelled_indices: Collection[int]
) -> Iterator[RankingExample]:
    """Yield an example for each utterance in `labelled_indices`.

    `speaker_names` has the speaker of every utterance, or None for an unnamed one. Those outside `labelled_indices`
    only decide whether a link to them is correct. If no option has the speaker, the unnamed option is correct.
    """
    for index in labelled_indices:
        options = article.option_lists[index]
        option_names = (
            speaker_names[option.target] if isinstance(option.target, int) else " ".join(option.target.name)
            for option in options
        )
        is_correct = [is_same_name(name, speaker_names[index]) for name in option_names]
        is_correct[0] |= not any(is_correct)
        yield RankingExample([option.features for option in options], is_correct)


def fit_weights(examples: Sequence[RankingExample], prior_weights: FeatureWeights) -> dict[str, float]:
    """Maximise the likelihood of the correct options, with an L2 penalty on the distance from `prior_weights`."""
    from scipy.optimize import minimize
    from sklearn.feature_extraction import DictVectorizer

    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        dict.fromkeys(features, 1) for example in examples for features in example.option_features
    )
    prior = np.array([prior_weights.get(name, 0.0) for name in vectorizer.feature_names_])
    is_correct = np.concatenate([example.is_correct for example in examples])
    option_counts = np.array([len(example.is_correct) for example in examples])
    starts = np.cumsum(option_counts) - option_counts

    def compute_softmax(scores: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        log_totals = np.logaddexp.reduceat(scores, starts)
        return log_totals.sum(), np.exp(scores - np.repeat(log_totals, option_counts))

    def compute_loss_and_gradient(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores, deviation = matrix @ weights, weights - prior
        log_total, probabilities = compute_softmax(scores)
        log_correct, correct_probabilities = compute_softmax(np.where(is_correct, scores, -np.inf))
        loss = log_total - log_correct + L2_PENALTY * (deviation @ deviation) / 2
        return loss, matrix.T @ (probabilities - correct_probabilities) + L2_PENALTY * deviation

    fitted = minimize(compute_loss_and_gradient, prior, jac=True, method="L-BFGS-B").x.round(WEIGHT_DECIMALS)
    return {**prior_weights, **dict(zip(vectorizer.feature_names_, fitted.tolist(), strict=True))}
