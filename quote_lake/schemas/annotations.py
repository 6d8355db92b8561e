"""Row types of the language-model annotator's answers."""

from dataclasses import dataclass

from quote_lake.schemas.base import declare_table


@declare_table("model.annotations", asset="annotations")
@dataclass(frozen=True, slots=True)
class AnnotationRow:
    """An answer of any model to any version of a prompt."""

    response_id: int
    """Increases with the time of arrival."""
    quote_id: str
    task: str
    target: str | None
    label: str
    evidence: str | None
    model: str
    prompt_version: str
    input_tokens: int | None
    output_tokens: int | None
    latency_seconds: float | None
    received_at: str
    is_current: bool
    """Whether the prompt and the model are those of today's settings."""
    is_sampled: bool
    """Whether the quote was selected regardless of people's labels, and not only to score the annotator."""
    is_complete: bool | None
    """Whether nearly all quotes of its scope have an answer. Null if the task no longer predicts this quote."""


@declare_table("model.prompts", asset="annotations")
@dataclass(frozen=True, slots=True)
class PromptRow:
    prompt_version: str
    codebook: str
