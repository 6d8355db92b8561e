"""Stance classification of debate speeches: a linear head, trained with synthetic seeds as well, plus cue words.

Councils differ more in their subjects than in their wording of praise and blame. A speech that blames the executive
opposes its bill but supports a petition, so both the head and the cues are conditioned on the kind of target.
"""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import ModelState, append_examples
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.classifiers.seed_augmented import load_stance_seeds
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.sources.minutes.extraction.patterns import MinutesPatternSet, load_pattern_set

CLOSING_CHARS = 200
MIN_GROUP_WEIGHT = 4
PRAISE_WEIGHT, VERDICT_WEIGHT = 1.5, 6
BASELINE_DENIAL_SHARE, DENIAL_WEIGHT = 0.1, 4
"""The expected share of sentences that deny or demand, and the weight of the excess towards `against`."""
SMOOTHING_SENTENCES = 8
"""Added to each speech's sentence count, so that one denial does not determine the label of a short speech."""
BILL_SUPPORT_PRIOR = 0.5
"""The bias towards `for` on a bill. Support for a bill is often plain description without cues."""
SEED_WEIGHT = 3
LABEL_SIGNS = {"for": 1.0, "against": -1.0}


class DebateTargetKind(Enum):
    BILL = auto()
    PETITION = auto()
    MOTION = auto()


@dataclass(frozen=True)
class DebateStanceClassifier(LinearClassifier):
    """A linear classifier whose scores are shifted by cue words.

    Its blocks may also read the columns `closing` and `kind`: `bill`, `request`, or the target of a topic.
    """

    penalty: float = 1.0
    language: str = "ja"
    cue_weight: float = 0.075

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        # Balance the labels within each assembly and kind. Otherwise the head learns that petitions are supported.
        group_weight = pl.col("weight").sum().over("assembly", "kind", "y").clip(lower_bound=MIN_GROUP_WEIGHT)
        rows = self._add_kind_column(rows).with_columns(weight=pl.col("weight") / group_weight)
        if not rows["scope"][0]:
            rows = append_examples(
                rows, load_stance_seeds(self.language).rename({"target": "kind"}), labels, SEED_WEIGHT
            )
        label_signs = np.array([LABEL_SIGNS.get(label, 0.0) for label in labels], np.float32)
        return super().fit(_add_closing_column(rows), labels, corpus) | {"sides": label_signs}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        cues = load_pattern_set("stance_cues", self.language)
        cue_scores = [
            _score_cues(text, target_kind, cues)
            for text, target_kind in zip(rows["text"], self._classify_targets(rows), strict=True)
        ]
        linear_scores = super().predict_scores(state, _add_closing_column(self._add_kind_column(rows)), features)
        return np.asarray(linear_scores + self.cue_weight * np.outer(cue_scores, state["sides"]))

    def _add_kind_column(self, rows: pl.DataFrame) -> pl.DataFrame:
        kinds = pl.Series(
            ["bill" if kind is DebateTargetKind.BILL else "request" for kind in self._classify_targets(rows)]
        )
        return rows.with_columns(kind=pl.when(scope="").then(kinds).otherwise("target"))

    def _classify_targets(self, rows: pl.DataFrame) -> list[DebateTargetKind]:
        cues = load_pattern_set("stance_cues", self.language)
        return [_classify_target(text, target or "", cues) for text, target in rows.select("text", "target").rows()]


def _add_closing_column(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(closing=pl.col("text").str.tail(CLOSING_CHARS))


def _classify_target(text: str, target: str, cues: MinutesPatternSet) -> DebateTargetKind:
    """Return the kind of `target`, also using the opening of `text`: some councils number all kinds alike."""
    opening = "".join(cues.opening.findall(text))
    if cues.petition.search(target or opening):
        return DebateTargetKind.PETITION
    return (
        DebateTargetKind.MOTION
        if cues.members_motion.search(target) or cues.announced_motion.search(opening)
        else DebateTargetKind.BILL
    )


def _score_cues(text: str, target_kind: DebateTargetKind, cues: MinutesPatternSet) -> float:
    """Return the cue score of `text`: positive if it supports the target, negative if it opposes it."""
    text = unicodedata.normalize("NFKC", text)
    closing = text[-CLOSING_CHARS:]
    verdict = VERDICT_WEIGHT * _compute_log_odds(
        _count_distinct_matches(cues.accepts, closing), _count_distinct_matches(cues.rejects, closing)
    )
    appeal = _compute_log_odds(_count_distinct_matches(cues.urges, text), _count_distinct_matches(cues.declines, text))
    framing = _compute_log_odds(
        _count_distinct_matches(cues.supports, text), _count_distinct_matches(cues.opposes, text)
    )
    if target_kind is DebateTargetKind.PETITION:
        return verdict + appeal - _score_tone(text, cues)
    if target_kind is DebateTargetKind.MOTION:
        return verdict + appeal + framing
    return (
        verdict
        + BILL_SUPPORT_PRIOR
        + _score_tone(text, cues)
        + (_score_tone(closing, cues) + framing) / 2
        + _score_assent(text, cues)
    )


def _score_tone(text: str, cues: MinutesPatternSet) -> float:
    """Return the log-odds of praise against blame. Praise in a concession, denial or demand is not counted."""
    asserted_sentences = [
        cues.conceded.sub("", sentence) for sentence in cues.sentence.findall(text) if not cues.unmeant.search(sentence)
    ]
    return _compute_log_odds(
        PRAISE_WEIGHT * _count_distinct_matches(cues.praise, "\n".join(asserted_sentences)),
        _count_distinct_matches(cues.blame, text),
    )


def _score_assent(text: str, cues: MinutesPatternSet) -> float:
    """Return a score that is negative if `text` has a higher share of denials than `BASELINE_DENIAL_SHARE`."""
    denials = [bool(cues.unmeant.search(sentence)) for sentence in cues.sentence.findall(text)]
    return DENIAL_WEIGHT * (BASELINE_DENIAL_SHARE * len(denials) - sum(denials)) / (len(denials) + SMOOTHING_SENTENCES)


def _count_distinct_matches(cue: re.Pattern[str], text: str) -> int:
    """Count the distinct matches of `cue` in `text`. A repeated word is usually the subject of the speech."""
    return len(set(cue.findall(text)))


def _compute_log_odds(positive_count: float, negative_count: float) -> float:
    return float(np.log((positive_count + 1) / (negative_count + 1)))
