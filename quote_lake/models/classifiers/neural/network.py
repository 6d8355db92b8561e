"""The base class of the neural candidates."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import Classifier, ModelState, SearchSpace
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.encoders import transformer
from quote_lake.models.encoders.word_vectors import compute_word_vectors
from quote_lake.models.features import blocks
from quote_lake.models.features.blocks import CategoryBlock, FeatureBlock
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.spec import TaskSpec


@dataclass(frozen=True, kw_only=True)
class NeuralClassifier(Classifier):
    context_blocks: tuple[FeatureBlock, ...] = (CategoryBlock("target"),)
    hidden: int = 100
    """The size of the hidden layers."""
    dropout: float = 0.5
    rate: float = 1e-3
    """The learning rate."""
    max_epochs: int = 30
    """An upper bound: early stopping on an inner fold can end training sooner."""

    is_heavy = True
    needs_torch = True
    search_space: ClassVar[SearchSpace] = {
        "hidden": (50, 100, 200),
        "dropout": (0.0, 0.2, 0.5, 0.7),
        "rate": (3e-4, 1e-3, 3e-3),
    }

    @property
    def uses_speaker(self) -> bool:
        return any(block.uses_speaker for block in self.context_blocks)

    def adapt_to_task(self, task: TaskSpec) -> Classifier:
        return replace(self, context_blocks=blocks.filter_blocks(self.context_blocks, task.uses_speaker))

    @abstractmethod
    def build_module(self, shape: Any, features: FeatureProvider) -> Any:
        """Return an untrained torch module for `shape`, a `layers.NetworkShape`."""

    def build_inputs(self, rows: pl.DataFrame, language: str, features: FeatureProvider) -> Sequence[Any]:
        return compute_word_vectors(rows["text"].to_list(), language, features)

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        transformer.require_torch(f"the candidate {self.name}")
        import torch

        from quote_lake.models.classifiers.neural import fitting

        torch.manual_seed(0)
        state = {
            "blocks": blocks.fit_blocks(self.context_blocks, rows, corpus.features),
            "language": corpus.language,
            "labels": len(labels),
        }
        weights = fitting.train_network(
            *self._build_network_and_inputs(state, rows, corpus.features), rows, self.max_epochs, self.rate
        )
        return state | {"weights": weights}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        transformer.require_torch(f"the candidate {self.name}")
        from quote_lake.models.classifiers.neural import fitting

        network, inputs, context = self._build_network_and_inputs(state, rows, features)
        return fitting.predict_logits(fitting.load_weights(network, state["weights"]), inputs, context)

    def _build_network_and_inputs(
        self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider
    ) -> tuple[Any, Sequence[Any], np.ndarray]:
        from quote_lake.models.classifiers.neural.layers import NetworkShape

        inputs = self.build_inputs(rows, str(state["language"]), features)
        context = np.hstack(
            [np.ones((len(rows), 1)), *blocks.transform_blocks(self.context_blocks, state["blocks"], rows, features)]
        )
        input_size = np.atleast_1d(inputs[0]).shape[-1]
        shape = NetworkShape(input_size, context.shape[1], self.hidden, int(state["labels"]), self.dropout)
        return self.build_module(shape, features), inputs, context
