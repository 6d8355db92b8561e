"""Hyperparameter search with Optuna. It is nested inside each fold, so that the reported score is unbiased."""

import json
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import Classifier, ModelState
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.evaluation import metrics, validation
from quote_lake.models.features.provider import FeatureProvider

SEARCH_SUFFIX = "+search"


@dataclass(frozen=True)
class TunedClassifier(Classifier):
    base_classifier: Classifier
    trial_count: int = 1

    @classmethod
    def from_classifier(cls, base_classifier: Classifier, trial_count: int = 1) -> TunedClassifier:
        return cls(base_classifier.name + SEARCH_SUFFIX, base_classifier, trial_count, version=base_classifier.version)

    @property
    def uses_speaker(self) -> bool:
        return self.base_classifier.uses_speaker

    @property
    def is_heavy(self) -> bool:  # type: ignore[override]
        return self.base_classifier.is_heavy

    @property
    def needs_torch(self) -> bool:  # type: ignore[override]
        return self.base_classifier.needs_torch

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        import optuna

        def evaluate_trial(trial: Any) -> float:
            hyperparameters = {name: trial.suggest_categorical(name, choices) for name, choices in space.items()}
            result = validation.cross_validate(replace(self.base_classifier, **hyperparameters), rows, labels, corpus)
            return metrics.compute_macro_f1(rows["y"].to_numpy(), result.scores.argmax(1))

        space = self.base_classifier.search_space
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        is_exhaustive = prod(map(len, space.values())) <= self.trial_count
        sampler = optuna.samplers.GridSampler(space, seed=0) if is_exhaustive else optuna.samplers.TPESampler(seed=0)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        study.optimize(evaluate_trial, self.trial_count)
        state = replace(self.base_classifier, **study.best_params).fit(rows, labels, corpus)
        return {"chosen": json.dumps(study.best_params), "inner": state}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return replace(self.base_classifier, **json.loads(str(state["chosen"]))).predict_scores(
            state["inner"], rows, features
        )
