"""The networks of Van Veen (2020), Recognition of Personal Opinions in Dutch Public Records Requests."""

from dataclasses import dataclass
from typing import Any

from quote_lake.models.classifiers.neural.network import NeuralClassifier
from quote_lake.models.features.provider import FeatureProvider


@dataclass(frozen=True)
class SequenceClassifier(NeuralClassifier):
    uses_convolution: bool = False
    uses_lstm: bool = False
    uses_attention: bool = False

    def build_module(self, shape: Any, features: FeatureProvider) -> Any:
        from quote_lake.models.classifiers.neural.layers import SequenceNetwork

        return SequenceNetwork(shape, self.uses_convolution, self.uses_lstm, self.uses_attention)


CANDIDATES = [
    SequenceClassifier("cnn", uses_convolution=True),
    SequenceClassifier("bilstm", uses_lstm=True),
    SequenceClassifier("cnn_bilstm_attention", uses_convolution=True, uses_lstm=True, uses_attention=True),
]
