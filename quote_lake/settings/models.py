"""The [models] section of quote_lake.toml."""

from typing import Any

from pydantic import Field, PositiveInt, model_validator

from quote_lake.settings.section import SettingsSection


class ModelSettings(SettingsSection):
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """The sentence encoder: a name on the Hugging Face hub, or a local directory."""
    transformer: str | None = Field(default=None, examples=["FacebookAI/xlm-roberta-base"])
    """The model that `train --all` fine-tunes: a hub name or a directory. Default: the encoder."""
    word_vectors: dict[str, str] = Field(default={}, examples=[{"da": "/data/cc.da.300.vec"}])
    """A fastText .vec file per language, for the papers' networks. Default: the encoder's token vectors."""
    min_labels: PositiveInt = 30
    """Predictions are validated once this many labels of their task, language and target have tested the model."""
    confidence: float = Field(default=0.8, ge=0.5, le=1)
    """A challenger must beat the champion and the baselines in this share of paired resamples."""
    mlflow: str | None = Field(default=None, exclude=True, examples=["http://127.0.0.1:5000"])
    """An MLflow tracking server. Default: a database in the lake's mlflow/ directory."""
    prefix: str = Field(default="", pattern=r"^[\w.-]*$", examples=["election-"])
    """A prefix for experiment and model names. Lakes that share a tracking server need distinct prefixes."""

    @model_validator(mode="before")
    @classmethod
    def drop_retired_keys(cls, values: Any) -> Any:
        """Ignore `teacher`, which the models and settings files of release 0.1.0 contain."""
        return {key: values[key] for key in values.keys() - {"teacher"}} if isinstance(values, dict) else values
