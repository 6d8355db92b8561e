"""Row types of the `model` schema: the results of training, inference, tagging and clustering."""

from dataclasses import dataclass

from quote_lake.schemas.base import declare_table


@declare_table("model.scores", asset="champions")
@dataclass(frozen=True, slots=True)
class ScoreRow:
    """One candidate's run in MLflow: from the latest comparison of its task and language, or a champion's."""

    task: str
    language: str
    model: str
    macro_f1: float
    macro_f1_low: float
    macro_f1_high: float
    accuracy: float
    examples: int
    is_baseline: bool
    is_text_only: bool
    is_validated: bool
    mlflow_run_id: str


@declare_table("model.confusions", asset="champions")
@dataclass(frozen=True, slots=True)
class ConfusionRow:
    mlflow_run_id: str
    label: str
    predicted: str
    quotes: int


@declare_table("model.champions", asset="champions")
@dataclass(frozen=True, slots=True)
class ChampionRow:
    """The model version that an alias in MLflow's registry points to."""

    task: str
    language: str
    alias: str
    model: str
    model_version: str
    mlflow_run_id: str
    is_pinned: bool


@declare_table("model.predictions", asset="inference")
@dataclass(frozen=True, slots=True)
class PredictionRow:
    quote_id: str
    task: str
    target: str | None
    alias: str
    label: str
    probability: float
    labels: tuple[str, ...]
    probabilities: tuple[float, ...]
    model: str
    model_version: str
    run_id: str
    is_validated: bool
    is_out_of_fold: bool
    passage_labels: tuple[str, ...] | None
    """Subtopic only: the most probable label of each on-topic passage, if the quote has several."""
    basis: int
    """A hash of the model and of its inputs other than the text. The row is recomputed when it changes."""


@declare_table("model.steps", asset="inference")
@dataclass(frozen=True, slots=True)
class StepRow:
    """The input fingerprint of a step's last execution, used to skip it, or the reason why it failed."""

    step: str
    fingerprint: str | None
    problem: str | None


@declare_table("model.tags", asset="tagger_model")
@dataclass(frozen=True, slots=True)
class QuoteTagsRow:
    """The spans that the champion tagger finds in a quote's attribution. No rows while the rules are champion."""

    quote_id: str
    role: str | None
    employer: str | None
    medium: str | None
    mlflow_run_id: str


@declare_table("model.speakers", asset="speaker_ranker")
@dataclass(frozen=True, slots=True)
class SpeakerRow:
    """The speaker of a quote or an indirect statement, which replaces the one that the shipped weights gave it."""

    reading_id: str
    document_id: str
    char_start: int
    method: str
    """`ranker` for the lake's retrained weights, or `annotator`."""
    basis: str
    """A hash of the champion and the code, or the annotator's model."""
    speaker_name: str | None = None
    speaker_probability: float | None = None
    speaker_candidates: tuple[str, ...] = ()
    attribution: str | None = None
    gender: str | None = None
    party: str | None = None
    role: str | None = None
    employer: str | None = None


@declare_table("model.tagger_scores", asset="tagger_model")
@dataclass(frozen=True, slots=True)
class TaggerScore:
    model: str
    f1: float
    role_f1: float | None
    employer_f1: float | None
    medium_f1: float | None
    examples: int
    corrections: int
    is_validated: bool
    is_champion: bool
    mlflow_run_id: str


@declare_table("model.tone_centres", asset="tone_centres")
@dataclass(frozen=True, slots=True)
class ToneCentre:
    cluster: int
    name: str
    centre: tuple[float, ...]
    basis: str
    """The version of the features that it was fitted on."""
