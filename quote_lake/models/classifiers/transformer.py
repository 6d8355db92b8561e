"""A fine-tuned transformer, as in three of the papers: the setting `models.transformer`, or else the encoder."""

from dataclasses import dataclass
from typing import Any, ClassVar

import polars as pl

from quote_lake.models.classifiers.base import SearchSpace
from quote_lake.models.classifiers.neural.network import NeuralClassifier
from quote_lake.models.features.provider import FeatureProvider


@dataclass(frozen=True)
class TransformerClassifier(NeuralClassifier):
    search_space: ClassVar[SearchSpace] = {"rate": (1e-5, 3e-5, 1e-4), "dropout": (0.0, 0.1, 0.3)}

    def build_inputs(self, rows: pl.DataFrame, language: str, features: FeatureProvider) -> list[str]:
        return rows["text"].to_list()

    def build_module(self, shape: Any, features: FeatureProvider) -> Any:
        from quote_lake.models.classifiers.neural.windows import WindowedTransformer

        name = features.settings.transformer or features.settings.encoder
        return WindowedTransformer(name, shape.context_size, shape.label_count, shape.dropout)


CANDIDATES = [TransformerClassifier("transformer", dropout=0.1, rate=5e-5, max_epochs=3)]
