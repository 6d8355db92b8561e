"""The opinion model that ships with its weights. training/opinion/train.py rebuilds them.

A logistic regression scores each sentence alone. A second one adjusts that score for the sentence's context, and a
third selects the kind of opinion.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from quote_lake.core.labels import LABELS_BY_TASK
from quote_lake.languages.loader import load_language_data
from quote_lake.models.classifiers.base import Classifier, ModelState
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features.blocks import Matrix
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.tasks.opinion.context import list_context_values
from quote_lake.sources.wob.opinion_rules import (
    NO_OPINION_LABEL,
    OPINION_LANGUAGE,
    compile_phrases,
    load_opinion_rules,
    match_opinion_rules,
    normalize_sentence,
)

WEIGHTS_FILE = Path(__file__).with_name("pretrained.npz")
OPINION_KINDS = sorted(set(LABELS_BY_TASK["opinion"]) - {NO_OPINION_LABEL})
HASH_BUCKET_COUNT = 2**16
CUE_WEIGHT = 0.6
"""The value of a rule's vote or a cue, where each block of n-grams has an L2 norm of 1."""
PRIOR_OPINION_SHARE = 0.15
"""Counts as one more neighbour, so that a sentence without neighbours has an average context."""


@dataclass(frozen=True)
class PretrainedOpinionClassifier(Classifier):
    """It does not learn from a lake's labels. Its state is a copy of the weights, so a pinned version keeps them."""

    threshold: float = -1.6
    """The log-odds above which a sentence is flagged. Below zero, because a missed opinion costs more."""

    def extend_labels(self, labels: list[str]) -> list[str]:
        return [*labels, *(label for label in LABELS_BY_TASK["opinion"] if label not in labels)]

    def can_predict_without_labels(self, scope: str, corpus: TrainingCorpus) -> bool:
        return True

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        return self.build_state(labels)

    def build_state(self, labels: list[str]) -> ModelState:
        """Return the shipped weights, with which `predict_scores` returns a column for each of `labels`."""
        return {**load_weights(), "labels": np.array(labels)}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        texts = list_distinct_texts(rows)
        sentence_features = build_sentence_features(texts)
        sentence_scores = dict(zip(texts, sentence_features @ state["sentence"].astype(float), strict=True))
        margins = build_context_features(rows, sentence_scores) @ state["context"] - self.threshold
        row_indices = rows["text"].replace_strict(texts, range(len(texts)), return_dtype=pl.Int64).to_numpy()
        kind_scores = sentence_features[row_indices] @ state["kind"].astype(float)
        kind_scores += margins[:, None] - kind_scores.max(axis=1, keepdims=True)
        scores_by_label = dict(zip(OPINION_KINDS, kind_scores.T, strict=True)) | {NO_OPINION_LABEL: np.zeros(len(rows))}
        unknown_label_scores = np.minimum(kind_scores.min(axis=1), 0) - 1
        return np.column_stack([scores_by_label.get(label, unknown_label_scores) for label in state["labels"]])


@cache
def load_weights() -> ModelState:
    with np.load(WEIGHTS_FILE) as archive:
        return dict(archive)


def list_distinct_texts(rows: pl.DataFrame) -> list[str]:
    """Return the distinct sentences of `rows` and of their neighbours."""
    neighbour_texts = (text for neighbours, _, _ in list_context_values(rows) for text in neighbours)
    return list(dict.fromkeys([*rows["text"], *neighbour_texts]))


def build_sentence_features(texts: list[str]) -> Matrix:
    """Return a sparse row for each of `texts`: a constant, the rules' votes, cues, length and hashed n-grams."""
    from scipy.sparse import csr_array, hstack
    from sklearn.feature_extraction.text import HashingVectorizer

    normalized_texts = [normalize_sentence(text) for text in texts]
    ngram_matrices = [
        HashingVectorizer(n_features=HASH_BUCKET_COUNT, alternate_sign=False, binary=True, **options).transform(
            normalized_texts
        )
        for options in (
            {"ngram_range": (1, 2), "token_pattern": r"\w+|[?!]"},
            {"ngram_range": (3, 5), "analyzer": "char_wb"},
        )
    ]
    cue_values = CUE_WEIGHT * np.array([_compute_cue_values(text) for text in normalized_texts])
    return hstack([csr_array(np.column_stack([np.ones(len(texts)), cue_values])), *ngram_matrices], format="csr")


def build_context_features(rows: pl.DataFrame, sentence_scores: dict[str, float]) -> np.ndarray:
    """Return, for each of `rows`: a constant, its score, its neighbours' mean probability and its document's kind."""
    from scipy.special import expit

    return np.array(
        [
            [
                1.0,
                sentence_scores[text],
                (expit([sentence_scores[neighbour] for neighbour in neighbours]).sum() + PRIOR_OPINION_SHARE)
                / (len(neighbours) + 1),
                kind == "email",
                # The subject of an e-mail often names the kind of an attachment.
                *(is_match and kind != "email" for is_match in _match_document_cues(head)),
            ]
            for text, (neighbours, kind, head) in zip(rows["text"], list_context_values(rows), strict=True)
        ]
    )


def _compute_cue_values(normalized_text: str) -> list[float]:
    votes = match_opinion_rules(normalized_text)
    matched_rules = [rule for rule, is_match in zip(load_opinion_rules(), votes, strict=True) if is_match]
    word_count = len(re.findall(r"[a-z]{2,}", normalized_text))
    return [
        *votes,
        any(rule.is_precise for rule in matched_rules),
        any(not rule.is_precise and rule.label != NO_OPINION_LABEL for rule in matched_rules),
        any(rule.label == NO_OPINION_LABEL for rule in matched_rules),
        *(bool(pattern.search(normalized_text)) for pattern in _load_cue_patterns("sentence")),
        word_count < 3,
        word_count < 6,
        np.log1p(word_count) / 2,
    ]


@lru_cache(4096)
def _match_document_cues(head: str) -> list[bool]:
    return [bool(pattern.search(normalize_sentence(head))) for pattern in _load_cue_patterns("document")]


@cache
def _load_cue_patterns(section: str) -> list[re.Pattern[str]]:
    languages = load_language_data("opinion_cues")
    return [
        compile_phrases(phrase for cues in languages.values() for phrase in cues[section].get(name, ()))
        for name in languages[OPINION_LANGUAGE][section]
    ]


PRETRAINED_CLASSIFIER = PretrainedOpinionClassifier("pretrained_flagger")
