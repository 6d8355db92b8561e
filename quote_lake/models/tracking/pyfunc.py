"""The loader module for `mlflow.pyfunc.load_model`. A registered model holds only data: no code and no pickle."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import polars as pl

from quote_lake.models.artifact import MODEL_FILE_NAME, TrainedModel

if TYPE_CHECKING:
    from mlflow.types import Schema

LOADER_MODULE = "quote_lake.models.tracking.pyfunc"
"""Stored in every registered model, so this module must not move."""
UNNAMED_COLUMN = 0
"""The column in which MLflow puts a plain list of texts."""
OPTIONAL_INPUT_COLUMNS = ("target", "party", "speaker", "language")
INPUT_EXAMPLE = ["The rules should be stricter."]
"""Synthetic, because no artifact may contain the text of a quote."""


@dataclass(frozen=True)
class ClassifierPredictor:
    model: TrainedModel

    def predict(self, model_input: Any, params: object = None) -> Any:
        """Predict texts, or a frame with `text` and any of `OPTIONAL_INPUT_COLUMNS`. Return a pandas frame."""
        predictions = self.model.predict(read_model_input(model_input))
        columns = _get_probability_columns(self.model)
        label_probabilities = pl.DataFrame(
            [
                dict(zip(map(columns.get, labels or []), probabilities or [], strict=True))
                for labels, probabilities in predictions["labels", "probabilities"].rows()
            ],
            dict.fromkeys(columns.values(), pl.Float64),
        )
        output = predictions.select("target", pl.col("predicted").alias("label"), "probability", "is_validated")
        return output.hstack(label_probabilities).to_pandas()


def read_model_input(model_input: Any) -> pl.DataFrame:
    """Convert a text, a list of texts or a pandas frame to a frame with the column `text`."""
    import pandas as pd

    frame = pd.DataFrame([model_input] if isinstance(model_input, str) else model_input)
    if frame.shape[1] == 1 and frame.columns[0] not in OPTIONAL_INPUT_COLUMNS:
        frame = frame.set_axis(["text"], axis=1)
    if "text" not in frame.columns:
        raise ValueError("model_input has no column 'text': expected a list of texts or a frame with that column")
    if invalid_types := sorted({type(text).__name__ for text in frame["text"] if not isinstance(text, str)}):
        raise ValueError(f"the column 'text' of model_input has values of type {invalid_types}: expected str")
    return pl.from_pandas(frame)


def build_input_schema(optional_columns: Sequence[str] = ()) -> Schema:
    """Return the input schema of a model that takes a list of texts, or a frame with `text` and `optional_columns`.

    MLflow rejects a list if a named column is required, so `text` is optional here and `read_model_input` checks it.
    """
    from mlflow.types import ColSpec, Schema

    return Schema([ColSpec("string", name, required=False) for name in (UNNAMED_COLUMN, "text", *optional_columns)])


def format_requirement(needs_torch: bool) -> str:
    """Return the pip requirement of a model that this version of Quote Lake saved."""
    return f"quote-lake{'[torch]' if needs_torch else ''}=={version('quote-lake')}"


def save_classifier_model(model: TrainedModel, output_directory: Path) -> None:
    """Write `model` to `output_directory` as an MLflow model with a signature."""
    import mlflow.pyfunc
    from mlflow.models import ModelSignature
    from mlflow.types import ColSpec, Schema

    # A row whose scope has no head gets a null prediction, and a task need not have targets.
    nullable_types = {"target": "string", "label": "string", "probability": "double"}
    output_schema = Schema(
        [
            *(ColSpec(column_type, name, required=False) for name, column_type in nullable_types.items()),
            ColSpec("boolean", "is_validated"),
            *(ColSpec("double", name, required=False) for name in _get_probability_columns(model).values()),
        ]
    )
    with TemporaryDirectory() as directory:
        model.save(model_file := Path(directory, MODEL_FILE_NAME))
        mlflow.pyfunc.save_model(
            output_directory,
            loader_module=LOADER_MODULE,
            data_path=str(model_file),
            signature=ModelSignature(build_input_schema(OPTIONAL_INPUT_COLUMNS), output_schema),
            input_example=INPUT_EXAMPLE,
            pip_requirements=[format_requirement(model.classifier.needs_torch)],
        )


def _get_probability_columns(model: TrainedModel) -> dict[str, str]:
    """Return the name of the output column for each label of any head of `model`."""
    return {label: f"probability_{label}" for label in sorted({label for head in model.heads for label in head.labels})}


def _load_pyfunc(path: str) -> ClassifierPredictor:
    return ClassifierPredictor(TrainedModel.load(Path(path)))
