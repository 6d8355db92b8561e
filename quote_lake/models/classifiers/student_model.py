"""A bundled student: n-gram weights learnt from model-labelled passages on a bundled topic.

`training/stance` rebuilds the weights. They need no encoder, so they hold whatever `models.encoder` is.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from quote_lake.languages.loader import LANGUAGES_DIRECTORY
from quote_lake.models.classifiers.base import ModelState, unflatten_state
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.classifiers.seed_augmented import CueCountBlock
from quote_lake.models.features.blocks import CHARACTER_NGRAMS, NgramBlock
from quote_lake.models.features.provider import FeatureProvider

STANCE_LABELS = ("against", "for", "neutral")
STUDENT_MODEL = LinearClassifier(
    "student_model", (CHARACTER_NGRAMS, NgramBlock("word", (1, 2), weight=0.7), CueCountBlock(weight=0.55))
)


@dataclass(frozen=True)
class StudentScores:
    """The outputs of a student, with one row per text. Targets are in the order of the student's `targets`."""

    stance: np.ndarray
    """The estimated probability of each of `STANCE_LABELS` under equal priors, of shape (rows, targets, labels)."""
    relatedness: np.ndarray
    """The estimated probability that the text is about each target, of shape (rows, targets)."""
    party_axis: np.ndarray
    """How much the wording resembles that of the parties that are for the first target, of shape (rows, 1)."""


def get_student_path(language: str) -> Path:
    return LANGUAGES_DIRECTORY / language / "stance_student.npz"


@cache
def load_student(language: str) -> ModelState:
    """Return the state of `STUDENT_MODEL` for `language`, with `topic`, `targets` and `for_means`, or an empty dict."""
    if not (path := get_student_path(language)).is_file():
        return {}
    with np.load(path, allow_pickle=False) as archive:
        return unflatten_state(archive.items())


def compute_student_scores(student: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> StudentScores:
    outputs, target_count = STUDENT_MODEL.predict_scores(student, rows, features), len(student["targets"])
    stance, relatedness, party_axis = np.split(outputs, [-1 - target_count, -1], axis=1)
    return StudentScores(stance.reshape(len(rows), target_count, -1), relatedness, party_axis)


def select_target_stance(student: ModelState, scores: StudentScores, rows: pl.DataFrame) -> np.ndarray:
    """Return `scores.stance` on each row's target.

    A null target stands for the most related one. A target that `student` does not know gets equal probabilities.
    """
    targets = rows["target"].fill_null(pl.Series(student["targets"][scores.relatedness.argmax(axis=1)]))
    is_target = targets.to_numpy()[:, None] == student["targets"]
    uniform = 1 / len(STANCE_LABELS)
    return np.asarray(uniform + np.einsum("rt,rtl->rl", is_target, scores.stance - uniform))
