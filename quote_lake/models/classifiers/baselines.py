"""The baselines that a challenger must outperform."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import Classifier, ModelState
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features.blocks import SPEAKER_BLOCKS, WORD_NGRAMS
from quote_lake.models.features.provider import FeatureProvider


@dataclass(frozen=True)
class MajorityClassifier(Classifier):
    is_baseline = True

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        return {"shares": np.bincount(rows["y"].to_numpy(), minlength=len(labels)) / len(rows)}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return np.tile(state["shares"], (len(rows), 1))


@dataclass(frozen=True)
class LinearBaselineClassifier(LinearClassifier):
    is_baseline = True


CANDIDATES = [
    MajorityClassifier("majority"),
    LinearBaselineClassifier("party_and_speaker", SPEAKER_BLOCKS),
    LinearBaselineClassifier("bag_of_words", (WORD_NGRAMS,)),
]
