"""The candidates that use a language model's stored answers: the answers themselves, and a student of them."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.labels import LABELS_BY_TASK
from quote_lake.models.classifiers.base import Classifier, ModelState, append_examples
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.datasets.annotations import load_annotations, summarise_annotations
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.evaluation import metrics
from quote_lake.models.features.blocks import CHARACTER_NGRAMS, CategoryBlock, CrossedBlock, EmbeddingBlock
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.spec import TaskSpec

TEXT_BLOCKS = (CHARACTER_NGRAMS, EmbeddingBlock())
# The same words can be for one target of a topic and unrelated to another.
STUDENT = LinearClassifier(
    "student", (*TEXT_BLOCKS, CategoryBlock("target", weight=0.5), CrossedBlock("target", TEXT_BLOCKS, weight=0.7))
)
MIN_TEACHER_ROWS, MAX_TEACHER_ROWS = 10, 10_000
TEACHER_WEIGHT = 0.5
"""The weight of an answer relative to a person's label."""
SCORE_SCALE = 2.5
"""An answer's score. Until labels calibrate it, it gives the answer a probability of about 0.8."""
MAX_TEACHER_DEFICIT = 0.05
"""The student's predictions are replaced by answers, so those may be at most this much worse, in macro-F1."""
SUBJECT_KEY = pl.concat_str("quote_id", "target", separator=" ", ignore_nulls=True)


@dataclass(frozen=True)
class AnswerClassifier(Classifier):
    """Predicts the language model's answer. A quote without an answer gets no prediction.

    Text from outside the lake, such as an unreleased dossier, is never sent anywhere: the local student predicts it.
    """

    task_labels: tuple[str, ...] = ()

    def adapt_to_task(self, task: TaskSpec) -> Classifier:
        return replace(self, task_labels=LABELS_BY_TASK[task.name])

    def extend_labels(self, labels: list[str]) -> list[str]:
        return labels + [label for label in self.task_labels if label not in labels]

    def has_inputs(self, corpus: TrainingCorpus, scored_rows: pl.DataFrame) -> bool:
        return not _join_answers(scored_rows, corpus).is_empty()

    def can_be_champion(self, corpus: TrainingCorpus, scored_rows: pl.DataFrame) -> bool:
        """Require answers for nearly all quotes. Otherwise only audited ones have them, which biases the shares."""
        answers = load_annotations(corpus).filter(pl.col("scope").is_in(scored_rows["scope"].unique().to_list()))
        return answers["is_complete"].any() and metrics.is_above_chance(scored_rows)

    def can_predict_without_labels(self, scope: str, corpus: TrainingCorpus) -> bool:
        answers = load_annotations(corpus).filter(scope=scope)
        has_student = len(_select_teacher_rows(answers)) >= MIN_TEACHER_ROWS
        return corpus.task.is_topical and len(answers) > 0 and (answers["is_complete"].any() or not has_student)

    def describe_inputs(self, corpus: TrainingCorpus) -> tuple[dict[str, str], dict[str, float]]:
        return summarise_annotations(corpus)

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        state = {}
        with suppress(ModelUnavailableError):  # The answers need no encoder.
            state["student"] = _fit_student(rows, labels, corpus)
        return state | _index_answers(_load_scope_answers(rows, corpus), labels)

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return _predict_scores(state, rows, features, rows["source"].is_null().to_numpy())


@dataclass(frozen=True)
class StudentClassifier(AnswerClassifier):
    """A linear model that learns from the answers and people's labels, and predicts the quotes without an answer.

    An answer that was requested only because its quote is labelled is not used, so that labelled quotes are predicted
    in the same way as the rest, and the score holds for both.
    """

    def has_inputs(self, corpus: TrainingCorpus, scored_rows: pl.DataFrame) -> bool:
        has_teacher = len(_select_teacher_rows(load_annotations(corpus))) >= MIN_TEACHER_ROWS
        return has_teacher and super().has_inputs(corpus, scored_rows)

    def can_be_champion(self, corpus: TrainingCorpus, scored_rows: pl.DataFrame) -> bool:
        """Require a teacher that people's labels support."""
        student_rows = _join_answers(scored_rows, corpus)
        teacher_rows = student_rows.with_columns(predicted="answer")
        if student_rows.is_empty() or not metrics.is_above_chance(teacher_rows):
            return False
        teacher_f1, student_f1 = (
            metrics.compute_macro_f1(*metrics.encode_labels(rows)[1:]) for rows in (teacher_rows, student_rows)
        )
        return teacher_f1 >= student_f1 - MAX_TEACHER_DEFICIT

    def can_predict_without_labels(self, scope: str, corpus: TrainingCorpus) -> bool:
        teacher_rows = _select_teacher_rows(load_annotations(corpus).filter(scope=scope))
        return corpus.task.is_topical and len(teacher_rows) >= MIN_TEACHER_ROWS

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        answers = _load_scope_answers(rows, corpus).filter(pl.col("is_sampled") | ~pl.col("is_labelled"))
        return {"student": _fit_student(rows, labels, corpus), **_index_answers(answers, labels)}

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return _predict_scores(state, rows, features, np.ones(len(rows), bool))


def _load_scope_answers(rows: pl.DataFrame, corpus: TrainingCorpus) -> pl.DataFrame:
    return load_annotations(corpus).filter(scope=rows["scope"][0] if len(rows) else corpus.zero_shot_scope)


def _join_answers(rows: pl.DataFrame, corpus: TrainingCorpus) -> pl.DataFrame:
    answers = load_annotations(corpus).select("quote_id", "target", answer="label")
    return rows.join(answers, ["quote_id", "target"], nulls_equal=True, maintain_order="left")


def _select_teacher_rows(answers: pl.DataFrame) -> pl.DataFrame:
    return answers.filter(~pl.col("is_labelled"), ~pl.col("is_duplicate"))


def _fit_student(rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
    teacher_rows = _select_teacher_rows(_load_scope_answers(rows, corpus)).head(MAX_TEACHER_ROWS)
    teacher_rows = teacher_rows.filter(pl.col("label").is_in(labels))
    if len(teacher_rows):
        rows = append_examples(rows, corpus.task.prepare_rows(teacher_rows), labels, TEACHER_WEIGHT)
    return STUDENT.fit(rows, labels, corpus) if len(rows) else {}


def _index_answers(answers: pl.DataFrame, labels: list[str]) -> ModelState:
    """Return the answers as arrays, so that a stored or pinned model keeps the answers that it was scored with."""
    answers = answers.filter(pl.col("label").is_in(labels))
    return {
        "keys": np.array(answers.select(SUBJECT_KEY).to_series().to_list(), dtype=str),
        "answers": np.array([labels.index(label) for label in answers["label"]], dtype=int),
        "label_count": len(labels),
    }


def _predict_scores(
    state: ModelState, rows: pl.DataFrame, features: FeatureProvider, may_use_student: np.ndarray
) -> np.ndarray:
    """Return the scores of each row's answer, else the student's where `may_use_student` is true, else NaN."""
    answers_by_key = dict(zip(state["keys"].tolist(), state["answers"].tolist(), strict=True))
    answers = np.array([answers_by_key.get(key, -1) for key in rows.select(SUBJECT_KEY).to_series()], dtype=int)
    scores = np.where(answers[:, None] >= 0, np.eye(int(state["label_count"]))[answers], np.nan)
    if (needs_student := may_use_student & (answers < 0)).any() and state.get("student"):
        scores[needs_student] = STUDENT.predict_scores(state["student"], rows.filter(needs_student), features)
    return np.asarray(SCORE_SCALE * scores)


CANDIDATES = [AnswerClassifier("llm"), StudentClassifier("llm_student")]
