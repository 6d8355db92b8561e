"""Validate a chat completion: its label must be allowed, and its evidence must occur in the text."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, Field, ValidationError

MALFORMED, REFUSED = "malformed answer", "refusal"
REASONING_END_TAG = "</think>"
EVIDENCE_PADDING = " \n\"'“”„»«‘’「」….。"


@dataclass(frozen=True)
class Response:
    """The outcome of one request: a `label`, or else a `failure`. A failure never contains the server's own text."""

    label: str | None = None
    evidence: str | None = None
    failure: str | None = None
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    latency_seconds: float | None = None

    @property
    def is_transport_failure(self) -> bool:
        """Whether the endpoint produced no completion, so that the request was not billed."""
        return self.failure not in (None, MALFORMED, REFUSED)


class _Answer(BaseModel):
    label: str
    evidence: str | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The fields that are needed. Compatible servers omit others that the client library's own model requires."""

    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    usage: _Usage | None = None


def parse_completion(body: Any, labels: Collection[str], text: str) -> Response:
    """Return the answer in `body`, a chat completion as JSON bytes or a dict, to a question with `labels` on `text`."""
    try:
        completion = (
            _Completion.model_validate_json(body) if isinstance(body, bytes) else _Completion.model_validate(body)
        )
    except ValidationError:
        return Response(failure="the response is not a chat completion")
    choice, usage = completion.choices[0], completion.usage or _Usage()
    response = Response(model=completion.model, input_tokens=usage.prompt_tokens, output_tokens=usage.completion_tokens)
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return replace(response, failure=REFUSED)
    # A server that ignores `response_format` may wrap the object in a code fence, or precede it with reasoning.
    content = (choice.message.content or "").rpartition(REASONING_END_TAG)[2]
    try:
        answer = _Answer.model_validate_json(content[content.find("{") : content.rfind("}") + 1])
    except ValidationError:
        return replace(response, failure=MALFORMED)
    if label := {label.casefold(): label for label in labels}.get(answer.label.strip().casefold()):
        return replace(response, label=label, evidence=find_evidence(answer.evidence or "", text))
    return replace(response, failure=MALFORMED)


def find_evidence(evidence: str, text: str) -> str | None:
    """Return the span of `text` that equals `evidence` but for case, spacing and outer quotation marks, or None."""
    if evidence.strip() and evidence in text:
        return evidence.strip()
    words = unicodedata.normalize("NFC", evidence).strip(EVIDENCE_PADDING).split()
    match = re.search(r"\s+".join(map(re.escape, words)), text, re.IGNORECASE) if words else None
    return match[0] if match else None
