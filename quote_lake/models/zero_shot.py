"""Models for the scopes in which there are too few labels to train or compare anything."""

from dataclasses import replace

import numpy as np
import polars as pl

from quote_lake.core.labels import LABELS_BY_TASK, UNRELATED
from quote_lake.models.artifact import PREDICTION_SCHEMA, ScopeHead, TrainedModel
from quote_lake.models.classifiers.base import Classifier
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.datasets.schema import EXAMPLE_SCHEMA
from quote_lake.models.registry import get_candidates
from quote_lake.models.tasks.base import Task


def find_zero_shot_candidate(corpus: TrainingCorpus[Task], scope: str) -> Classifier | None:
    """Return the first candidate that can predict `scope` without labels: `llm`, `llm_student`, or the task's own."""
    available = get_candidates(corpus.task)
    names = ("llm", "llm_student", *(item if isinstance(item, str) else item.name for item in corpus.task.candidates))
    candidates = (available[name] for name in names if name in available)
    return next((candidate for candidate in candidates if candidate.can_predict_without_labels(scope, corpus)), None)


def build_zero_shot_model(corpus: TrainingCorpus[Task], scope: str, classifier: Classifier) -> TrainedModel:
    """Return `classifier`, fitted on no rows. Its probabilities are the softmax of its scores."""
    labels = [label for label in LABELS_BY_TASK[corpus.task.name] if label != UNRELATED] or [
        target for (target,) in corpus.warehouse.fetch_rows("select target from targets where topic = ?", scope)
    ]
    labels, settings = classifier.extend_labels(sorted(labels)), corpus.features.settings
    rows = pl.DataFrame(schema={**EXAMPLE_SCHEMA, "y": pl.Int64, "fold": pl.Int64, "group": pl.Int64})
    calibration = np.array([1.0] + [0.0] * len(labels))
    head = ScopeHead(
        scope, labels, calibration, classifier.fit(rows, labels, replace(corpus, zero_shot_scope=scope)), settings, None
    )
    out_of_fold = pl.DataFrame(schema={"quote_id": pl.String(), "target": pl.String(), **PREDICTION_SCHEMA})
    return TrainedModel(corpus.task, corpus.language, classifier, settings, [head], {}, [], out_of_fold)
