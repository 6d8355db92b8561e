"""The papers' scikit-learn models: two on mean word vectors (Lehmann 2019), and two on TF-IDF (Van Veen 2020)."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import Classifier, ModelState, SearchSpace, compute_balanced_weights
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features import blocks
from quote_lake.models.features.blocks import SPEAKER_BLOCKS, WORD_NGRAMS, EmbeddingBlock, FeatureBlock, Matrix
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.spec import TaskSpec


@dataclass(frozen=True)
class SklearnClassifier(Classifier):
    blocks: tuple[FeatureBlock, ...]

    @property
    def uses_speaker(self) -> bool:
        return any(block.uses_speaker for block in self.blocks)

    def adapt_to_task(self, task: TaskSpec) -> Classifier:
        return replace(self, blocks=blocks.filter_blocks(self.blocks, task.uses_speaker))

    @abstractmethod
    def create_estimator(self) -> Any: ...

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        import skops.io

        state = blocks.fit_blocks(self.blocks, rows, corpus.features)
        estimator = self.create_estimator().fit(
            self._build_matrix(state, rows, corpus.features), rows["y"].to_numpy(), compute_balanced_weights(rows)
        )
        return {"blocks": state, "estimator": np.frombuffer(skops.io.dumps(estimator), np.uint8)}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        import skops.io

        estimator = skops.io.loads(state["estimator"].tobytes(), trusted=["sklearn.tree._tree.Tree"])
        matrix = self._build_matrix(state["blocks"], rows, features)
        if hasattr(estimator, "predict_proba"):
            return np.asarray(np.log(estimator.predict_proba(matrix) + 1e-6))
        margins = estimator.decision_function(matrix)
        return np.asarray(margins if margins.ndim == 2 else np.column_stack([-margins, margins]))

    def _build_matrix(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> Matrix:
        matrices = blocks.transform_blocks(self.blocks, state, rows, features)
        return np.hstack(matrices) if len(matrices) > 1 else matrices[0]


@dataclass(frozen=True)
class GaussianBayesClassifier(SklearnClassifier):
    smoothing: float = 1e-9
    search_space: ClassVar[SearchSpace] = {"smoothing": (1e-9, 1e-3, 1e-2, 1e-1)}

    def create_estimator(self) -> Any:
        from sklearn.naive_bayes import GaussianNB

        return GaussianNB(var_smoothing=self.smoothing)


@dataclass(frozen=True)
class ForestClassifier(SklearnClassifier):
    leaf: int = 10
    """The minimum number of samples in a leaf."""
    search_space: ClassVar[SearchSpace] = {"leaf": (1, 3, 10, 30)}

    def create_estimator(self) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(100, min_samples_leaf=self.leaf, random_state=0)


@dataclass(frozen=True)
class MultinomialBayesClassifier(SklearnClassifier):
    smoothing: float = 0.5
    search_space: ClassVar[SearchSpace] = {"smoothing": (0.03, 0.1, 0.5, 1.0)}

    def create_estimator(self) -> Any:
        from sklearn.naive_bayes import MultinomialNB

        return MultinomialNB(alpha=self.smoothing)


@dataclass(frozen=True)
class SvmClassifier(SklearnClassifier):
    cost: float = 0.3
    """The inverse regularisation strength, scikit-learn's `C`."""
    search_space: ClassVar[SearchSpace] = {"cost": (0.03, 0.1, 0.3, 1.0, 3.0)}

    def create_estimator(self) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(C=self.cost, random_state=0)


RANDOM_FOREST = ForestClassifier("random_forest", (EmbeddingBlock(), *SPEAKER_BLOCKS))
CANDIDATES = [
    GaussianBayesClassifier("gaussian_naive_bayes", (EmbeddingBlock(), *SPEAKER_BLOCKS)),
    RANDOM_FOREST,
    MultinomialBayesClassifier("tfidf_naive_bayes", (WORD_NGRAMS,)),
    SvmClassifier("tfidf_svm", (WORD_NGRAMS,)),
]
