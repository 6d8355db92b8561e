"""The features and classifier of the tone tasks: the embedding, and counts of lexicon words."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from quote_lake.core.labels import MULTILINGUAL
from quote_lake.languages.loader import detect_language
from quote_lake.models.classifiers.base import ModelState
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features.blocks import DenseBlock, EmbeddingBlock
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.tasks.tone.lexicon import TONES, count_tones


@dataclass(frozen=True)
class LexiconBlock(DenseBlock):
    def compute_values(self, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        keys = rows.select(pl.concat_str("language", "text", separator=" ")).to_series().to_list()
        return np.sqrt(
            features.get_or_compute("tones", keys, lambda missing_keys: map(_compute_tone_counts, missing_keys)),
            dtype=np.float32,
        )


def _compute_tone_counts(key: str) -> list[int]:
    language, text = key.split(" ", 1)
    counts = count_tones(text, detect_language(text) if language == MULTILINGUAL else language)
    return [counts[tone] for tone in TONES]


@dataclass(frozen=True)
class NeutralBiasedClassifier(LinearClassifier):
    neutral_bias: float = 0.25
    """Added to the score of `neutral`: training is class-balanced, but most real sentences are neutral."""

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        return super().fit(rows, labels, corpus) | {"leads": self.neutral_bias * np.isin(labels, "neutral")}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return np.asarray(super().predict_scores(state, rows, features) + state["leads"])


TONE_BLOCKS = (EmbeddingBlock(), LexiconBlock(weight=0.35))
