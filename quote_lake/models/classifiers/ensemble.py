"""An ensemble that averages the standardised scores of several candidates."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import Classifier, ModelState
from quote_lake.models.classifiers.classical import RANDOM_FOREST
from quote_lake.models.classifiers.heads import TEXT_AND_SPEAKER_CLASSIFIER, TEXT_CLASSIFIER
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.spec import TaskSpec


@dataclass(frozen=True)
class EnsembleClassifier(Classifier):
    members: tuple[Classifier, ...]

    @property
    def uses_speaker(self) -> bool:
        return any(member.uses_speaker for member in self.members)

    def adapt_to_task(self, task: TaskSpec) -> Classifier:
        return replace(self, members=tuple(filter(None, (member.adapt_to_task(task) for member in self.members))))

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        state = {}
        for member in self.members:
            member_state = member.fit(rows, labels, corpus)
            score_std = _centre_scores(member.predict_scores(member_state, rows, corpus.features)).std()
            state[member.name] = {"fitted": member_state, "spread": score_std}
        return state

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        scaled = [
            _centre_scores(member.predict_scores(state[member.name]["fitted"], rows, features))
            / (state[member.name]["spread"] or 1)
            for member in self.members
        ]
        return np.asarray(np.mean(scaled, axis=0))


def _centre_scores(scores: np.ndarray) -> np.ndarray:
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))


CANDIDATES = [EnsembleClassifier("ensemble", (TEXT_CLASSIFIER, TEXT_AND_SPEAKER_CLASSIFIER, RANDOM_FOREST))]
