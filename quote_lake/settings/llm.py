"""The [llm] section of quote_lake.toml."""

from typing import Literal, Self

from pydantic import (
    Field,
    HttpUrl,
    JsonValue,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from quote_lake.core.network import is_loopback
from quote_lake.settings.section import SettingsSection

type TaskName = Literal[
    "stance", "relevance", "subtopic", "polarity", "emotion", "opinion", "role", "employer", "speaker"
]


class LlmSettings(SettingsSection):
    base_url: HttpUrl | None = Field(default=None, exclude=True, examples=["http://127.0.0.1:11434/v1"])
    """An OpenAI-compatible endpoint. Each run sends it quotes and their surrounding text. Default: none."""
    model: str | None = Field(default=None, min_length=1, examples=["qwen3:32b"])
    """The name of the language model at that endpoint."""
    api_key_env: str | None = Field(default=None, exclude=True, examples=["OPENAI_API_KEY"])
    """The name of the environment variable that holds the API key. Default: no key is sent."""
    max_requests: NonNegativeInt = 2000
    """The maximum number of requests in one run, including retries, and in one exported batch file."""
    tasks: list[TaskName] | None = Field(default=None, examples=[["stance", "polarity"]])
    """The tasks to annotate. Default: stance, and every task that people or label files have given labels for."""
    examples: int = Field(default=0, ge=0, le=50)
    """The number of labelled examples in each prompt, once a question has models.min_labels labels."""
    concurrency: PositiveInt = 4
    """The number of simultaneous requests."""
    timeout: PositiveFloat = 120
    """The timeout of one request, in seconds."""
    parameters: dict[str, JsonValue] = Field(default={"temperature": 0}, exclude=True)
    """Additional fields of each request body. Set it to {} for a model that rejects temperature."""

    @model_validator(mode="after")
    def validate_model(self) -> Self:
        if self.base_url and not self.model:
            raise ValueError("base_url is set, so model is required")
        return self

    @property
    def is_loopback(self) -> bool:
        return bool(self.base_url and is_loopback(self.base_url.host or ""))
