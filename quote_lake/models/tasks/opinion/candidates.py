"""The opinion task's candidates: two rule sets, and linear heads on rule votes and text features."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from quote_lake.languages.loader import load_language_data
from quote_lake.models.classifiers.base import Classifier, ModelState
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features.blocks import CHARACTER_NGRAMS, WORD_NGRAMS, DenseBlock, EmbeddingBlock, FeatureBlock
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.tasks.opinion.weak_supervision import compute_rule_votes
from quote_lake.sources.wob.opinion_rules import (
    NO_OPINION_LABEL,
    OPINION_LANGUAGE,
    load_opinion_rules,
    select_opinion_label,
)

WORD_PATTERN = re.compile(r"\w+")


@dataclass(frozen=True)
class OpinionRuleClassifier(Classifier):
    is_precise: bool

    is_baseline = True

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        return {"labels": np.array(labels)}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        predicted = [
            select_opinion_label(votes, self.is_precise)
            for votes in compute_rule_votes(rows["text"], features).tolist()
        ]
        return np.asarray(np.array(predicted)[:, None] == state["labels"], dtype=float)


@dataclass(frozen=True)
class RuleVoteBlock(DenseBlock):
    """Each rule's vote, and whether any rule of its category fires, so that rare rules share a weight."""

    def compute_values(self, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        votes = compute_rule_votes(rows["text"], features)
        categories = [(rule.is_precise, rule.label == NO_OPINION_LABEL) for rule in load_opinion_rules()]
        category_votes = [
            votes[:, [category == rule_category for rule_category in categories]].any(axis=1)
            for category in sorted(set(categories))
        ]
        return np.column_stack([votes / 2, *category_votes]).astype(np.float32)


@dataclass(frozen=True)
class TwoStageOpinionClassifier(Classifier):
    """Two linear heads: the first detects an opinion, the second classifies its kind.

    One class-balanced head for all five labels would weight the four kinds against `none` at four to one, and flag most
    sentences of a dossier.
    """

    uses_encoder: bool = True
    lemmatises: bool = False
    augments: bool = False
    margin: float = 0.25
    """The decision threshold of the first head. That head is class-balanced, which favours recall."""

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        if self.augments:
            rows = pl.concat([rows, paraphrase_rows(rows.filter(pl.col("label") != NO_OPINION_LABEL))])
        rows = self._add_words_column(rows, corpus.features)
        kinds = [label for label in labels if label != NO_OPINION_LABEL]
        opinion_rows = rows.filter(pl.col("label") != NO_OPINION_LABEL).with_columns(
            y=pl.col("label").rank("dense").cast(int) - 1
        )
        rows = rows.with_columns(y=(pl.col("label") != NO_OPINION_LABEL).cast(int))
        return {
            "is_kind": np.array([label != NO_OPINION_LABEL for label in labels]),
            "whether": self._head.fit(rows, [NO_OPINION_LABEL, "flagged"], corpus),
            "which": self._head.fit(opinion_rows, kinds, corpus),
        }

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        rows = self._add_words_column(rows, features)
        detection_scores, kind_scores = (
            self._head.predict_scores(state[name], rows, features) for name in ("whether", "which")
        )
        scores = np.full((len(rows), len(state["is_kind"])), self.margin, float)
        scores[:, state["is_kind"]] = np.diff(detection_scores) + kind_scores - kind_scores.max(axis=1, keepdims=True)
        return scores

    @property
    def _head(self) -> LinearClassifier:
        blocks: list[FeatureBlock] = [
            RuleVoteBlock(weight=0.5),
            *(replace(block, column="words") for block in (CHARACTER_NGRAMS, WORD_NGRAMS)),
        ]
        if self.uses_encoder:
            blocks.append(EmbeddingBlock())
        # The penalty is fixed because it sets the scale on which `margin` is measured.
        return LinearClassifier(self.name, tuple(blocks), penalty=3.0)

    def _add_words_column(self, rows: pl.DataFrame, features: FeatureProvider) -> pl.DataFrame:
        texts = rows["text"].to_list()
        return rows.with_columns(
            words=pl.Series(features.get_or_compute("lemmas", texts, lemmatise_texts) if self.lemmatises else texts)
        )


def lemmatise_texts(texts: list[str]) -> list[str]:
    import simplemma

    return [WORD_PATTERN.sub(lambda word: simplemma.lemmatize(word[0], OPINION_LANGUAGE), text) for text in texts]


def paraphrase_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """Return a copy of each row in which a word has a synonym, with those words replaced.

    Call it on a fold's training rows only, so that no copy leaks into the test rows.
    """
    groups = load_language_data("paraphrases")[OPINION_LANGUAGE]["groups"]
    synonyms = {word: group[index - 1] for group in groups for index, word in enumerate(group)}
    texts = [WORD_PATTERN.sub(lambda word: synonyms.get(word[0], word[0]), text) for text in rows["text"]]
    return rows.with_columns(text=pl.Series(texts, dtype=pl.String)).filter(pl.col("text") != rows["text"])


CANDIDATES = (
    OpinionRuleClassifier("rules_high_recall", is_precise=False),
    OpinionRuleClassifier("rules_high_precision", is_precise=True),
    TwoStageOpinionClassifier("flagger"),
    TwoStageOpinionClassifier("flagger_lemmatised", lemmatises=True),
    TwoStageOpinionClassifier("flagger_augmented", augments=True),
    TwoStageOpinionClassifier("flagger_without_encoder", uses_encoder=False),
)
