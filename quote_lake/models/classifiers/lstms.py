"""The three LSTMs of Lehmann (2019), Stance Detection in Danish Politics."""

from dataclasses import dataclass
from typing import Any

from quote_lake.models.classifiers.neural.network import NeuralClassifier
from quote_lake.models.features.blocks import SPEAKER_BLOCKS
from quote_lake.models.features.provider import FeatureProvider


@dataclass(frozen=True)
class ConditionalLstmClassifier(NeuralClassifier):
    def build_module(self, shape: Any, features: FeatureProvider) -> Any:
        from quote_lake.models.classifiers.neural.layers import ConditionalLstm

        return ConditionalLstm(shape)


@dataclass(frozen=True)
class QuoteLstmClassifier(NeuralClassifier):
    is_bidirectional: bool = False

    def build_module(self, shape: Any, features: FeatureProvider) -> Any:
        from quote_lake.models.classifiers.neural.layers import QuoteLstm

        return QuoteLstm(shape, self.is_bidirectional)


CANDIDATES = [
    ConditionalLstmClassifier("conditional_lstm", context_blocks=SPEAKER_BLOCKS),
    QuoteLstmClassifier("quote_lstm", context_blocks=SPEAKER_BLOCKS, rate=3e-3),
    QuoteLstmClassifier("quote_bilstm", is_bidirectional=True, context_blocks=SPEAKER_BLOCKS, rate=3e-3),
]
