"""Candidates that combine the bundled student's scores with the lake's own labels."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import Classifier, ModelState
from quote_lake.models.classifiers.heads import TEXT_CLASSIFIER
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.classifiers.party_similarity import PartyPretrainedClassifier
from quote_lake.models.classifiers.seed_augmented import GUIDED_SPEAKER_BLOCKS, GUIDED_TEXT_BLOCKS
from quote_lake.models.classifiers.student_model import (
    STANCE_LABELS,
    compute_student_scores,
    load_student,
    select_target_stance,
)
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features.blocks import DenseBlock
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.spec import TaskSpec

MIN_PROBABILITY = 0.02
"""The lower bound on a ridge estimate of a probability, which can be negative."""


@dataclass(frozen=True)
class StudentScoreBlock(DenseBlock):
    """A column that `BundledStudentClassifier` adds to the rows, named after a field of `StudentScores`."""

    column: str

    def compute_values(self, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return rows[self.column].to_numpy()


@dataclass(frozen=True)
class BundledStudentClassifier(Classifier):
    """A head that also reads the student's scores, which are zero on a topic or in a language that has no student.

    Without labels, the student predicts alone. The state includes the student's weights, so that rebuilding them does
    not change a stored model.
    """

    head: Classifier
    task_name: str

    @property
    def uses_speaker(self) -> bool:
        return self.head.uses_speaker

    def adapt_to_task(self, task: TaskSpec) -> Classifier | None:
        return super().adapt_to_task(task) if task.name == self.task_name else None

    def can_predict_without_labels(self, scope: str, corpus: TrainingCorpus) -> bool:
        """Return whether the student knows every target of the topic `scope`, as the lake defines it."""
        if not (student := load_student(corpus.language)):
            return False
        definitions = set(corpus.warehouse.fetch_rows("select target, for_means from targets where topic = ?", scope))
        return bool(definitions) and definitions <= set(zip(student["targets"], student["for_means"], strict=True))

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        student = load_student(corpus.language)
        if rows.is_empty():
            return {"student": student, "labels": np.array(labels)}
        if student and not rows["target"].is_in([str(student["topic"]), *student["targets"].tolist()]).any():
            student = {}
        return {
            "student": student,
            "head": self.head.fit(_add_student_scores(student, rows, corpus.features), labels, corpus),
        }

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        student = state.get("student", {})
        rows = _add_student_scores(student, rows, features)
        if "head" in state:
            return self.head.predict_scores(state["head"], rows, features)
        columns = dict(zip(STANCE_LABELS, rows["stance"].to_numpy().T, strict=True))
        columns |= zip(student["targets"], rows["relatedness"].to_numpy().T, strict=True)
        return np.asarray(np.log(np.column_stack([columns[label] for label in state["labels"]]).clip(MIN_PROBABILITY)))


def _add_student_scores(student: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> pl.DataFrame:
    if not student:
        zeros = pl.Series(np.zeros((len(rows), 1)))
        return rows.with_columns(stance=zeros, relatedness=zeros, party_axis=zeros)
    scores = compute_student_scores(student, rows, features)
    return rows.with_columns(
        stance=pl.Series(select_target_stance(student, scores, rows)),
        relatedness=pl.Series(scores.relatedness),
        party_axis=pl.Series(scores.party_axis),
    )


STANCE_TEXT_BLOCKS = (
    *GUIDED_TEXT_BLOCKS,
    StudentScoreBlock("stance", weight=0.5),
    StudentScoreBlock("party_axis", weight=0.35),
)
# The party axis adds little once the party is known, so it gets a lower weight.
STANCE_SPEAKER_BLOCKS = (
    *GUIDED_TEXT_BLOCKS,
    StudentScoreBlock("stance", weight=1.0),
    StudentScoreBlock("party_axis", weight=0.2),
    *GUIDED_SPEAKER_BLOCKS,
)
SUBTOPIC_BLOCKS = (*TEXT_CLASSIFIER.blocks, StudentScoreBlock("relatedness"))

SUBTOPIC_CLASSIFIER = BundledStudentClassifier(
    "bundled_student", LinearClassifier("bundled_student", SUBTOPIC_BLOCKS), "subtopic"
)
CANDIDATES = [
    BundledStudentClassifier(name, PartyPretrainedClassifier(name, LinearClassifier(name, blocks)), "stance")
    for name, blocks in {
        "bundled_student": STANCE_TEXT_BLOCKS,
        "bundled_student_by_party": STANCE_SPEAKER_BLOCKS,
    }.items()
]
