"""Score the sentences of an unreleased dossier as personal opinions. They are never used for training."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.labels import LABELS_BY_TASK
from quote_lake.models.artifact import TrainedModel
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.serving import load_champion
from quote_lake.models.tasks.opinion.context import build_context_rows
from quote_lake.models.tasks.opinion.pretrained import PRETRAINED_CLASSIFIER
from quote_lake.settings.models import ModelSettings
from quote_lake.settings.schema import Settings
from quote_lake.sources.wob.opinion_rules import (
    NO_OPINION_LABEL,
    OPINION_LANGUAGE,
    load_opinion_rules,
    match_opinion_rules,
)
from quote_lake.storage.lake import Lake

RULE_RISK_BY_PRECISION = {True: 0.8, False: 0.4}
"""The risk of a sentence that matches a precise rule (True) or only a loose one. Used only to order documents."""
CHAMPION_RUNS_SQL = "select mlflow_run_id from model_scores where task = 'opinion' and is_champion order by 1"
type OpinionScore = tuple[tuple[str, ...], float]


@dataclass(frozen=True)
class OpinionScorer:
    model: TrainedModel | None
    version: str | None

    @classmethod
    def from_lake(cls, lake: Lake, settings: Settings | None = None) -> OpinionScorer:
        with suppress(ModelUnavailableError):
            if model := load_champion(lake, "opinion", OPINION_LANGUAGE, settings=settings):
                with lake.connect() as db:
                    return cls(model, str(db.sql(CHAMPION_RUNS_SQL).fetchall()))
        return cls(None, None)

    def score_sentences(
        self, sentences: list[str], document_kind: str | None, document_text: str
    ) -> list[OpinionScore]:
        """Return the kinds of opinion and the risk of each of `sentences`. A precise rule overrides the champion."""
        scores, rows = [], build_context_rows(sentences, document_kind, document_text)
        for sentence, prediction in zip(sentences, self._predict_opinions(rows), strict=True):
            matched_rules = [
                rule
                for rule, is_match in zip(load_opinion_rules(), match_opinion_rules(sentence), strict=True)
                if is_match and rule.label != NO_OPINION_LABEL
            ]
            kinds, is_precise = {rule.label for rule in matched_rules}, any(rule.is_precise for rule in matched_rules)
            risk = RULE_RISK_BY_PRECISION[is_precise] if matched_rules else 0.0
            if prediction:
                label, risk = prediction
                if label != NO_OPINION_LABEL:
                    kinds.add(label)
                elif not is_precise:
                    kinds.clear()
            scores.append((tuple(sorted(kinds)), risk))
        return scores

    def _predict_opinions(self, rows: pl.DataFrame) -> list[tuple[str, float] | None]:
        if self.model and len(rows):
            with suppress(ModelUnavailableError):
                # A `FeatureProvider` without a cache or a pool neither stores nor transmits the text.
                rows = self.model.predict(rows, FeatureProvider(self.model.settings))
                predictions = rows.select("predicted", "labels", "probabilities").rows()
                return [
                    (label, 1 - dict(zip(labels, probabilities, strict=True)).get(NO_OPINION_LABEL, 0))
                    if label
                    else None
                    for label, labels, probabilities in predictions
                ]
        return _flag_with_pretrained_model(rows) if len(rows) else []


def _flag_with_pretrained_model(rows: pl.DataFrame) -> list[tuple[str, float] | None]:
    """Return the label and risk of each of `rows` that the shipped weights flag. None leaves a row to the rules."""
    labels = list(LABELS_BY_TASK["opinion"])
    scores = PRETRAINED_CLASSIFIER.predict_scores(
        PRETRAINED_CLASSIFIER.build_state(labels), rows, FeatureProvider(ModelSettings())
    )
    return [
        None if labels[index] == NO_OPINION_LABEL else (labels[index], float(1 / (1 + np.exp(-margin))))
        for index, margin in zip(scores.argmax(axis=1), scores.max(axis=1), strict=True)
    ]
