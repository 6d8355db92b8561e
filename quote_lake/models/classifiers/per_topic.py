"""The combination of different candidates that each won the comparison on their own topic."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import Classifier, ModelState
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features.provider import FeatureProvider


@dataclass(frozen=True)
class PerTopicClassifier(Classifier):
    classifiers_by_scope: dict[str, Classifier]

    @property
    def uses_speaker(self) -> bool:
        return any(classifier.uses_speaker for classifier in self.classifiers_by_scope.values())

    @property
    def is_heavy(self) -> bool:  # type: ignore[override]
        return any(classifier.is_heavy for classifier in self.classifiers_by_scope.values())

    @property
    def needs_torch(self) -> bool:  # type: ignore[override]
        return any(classifier.needs_torch for classifier in self.classifiers_by_scope.values())

    def get_scope_classifier(self, scope: str) -> Classifier:
        return self.classifiers_by_scope[scope]

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        return self.get_scope_classifier(rows["scope"][0]).fit(rows, labels, corpus)

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return self.get_scope_classifier(rows["scope"][0]).predict_scores(state, rows, features)


def combine_classifiers(classifiers_by_scope: dict[str, Classifier]) -> Classifier:
    """Return the classifier that all scopes share, or else their combination, which is named after its parts."""
    first, *others = by_name = {classifier.name: classifier for classifier in classifiers_by_scope.values()}
    return PerTopicClassifier(" + ".join(sorted(by_name)), classifiers_by_scope) if others else by_name[first]
