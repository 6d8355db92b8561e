"""The loader module for `mlflow.pyfunc.load_model` of the tagger."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from quote_lake.models.encoders.transformer import require_torch
from quote_lake.models.tagger.examples import QUOTE_PLACEHOLDER, SPAN_FIELDS, TaggerExample
from quote_lake.models.tracking.pyfunc import build_input_schema, format_requirement, read_model_input

if TYPE_CHECKING:
    from quote_lake.models.tagger.network import SpanTagger

LOADER_MODULE = "quote_lake.models.tracking.tagger_pyfunc"
"""Stored in every registered tagger, so this module must not move."""
WEIGHTS_FILE_NAME = "weights.safetensors"
INPUT_EXAMPLE = [f"- {QUOTE_PLACEHOLDER}, siger lektor Ane Ro til Nordkyst Avis"]


@dataclass(frozen=True)
class TaggerPredictor:
    tagger: SpanTagger

    def predict(self, model_input: Any, params: object = None) -> Any:
        """Return a pandas frame with the phrase of each of `SPAN_FIELDS`, or null, for each text in `model_input`.

        A text is an attribution with `QUOTE_PLACEHOLDER` in place of the quote.
        """
        texts = read_model_input(model_input)["text"]
        examples = [TaggerExample.from_text(str(index), text) for index, text in enumerate(texts)]
        phrases = [
            [example.get_phrase(spans.get(field)) for field in SPAN_FIELDS]
            for example, spans in zip(examples, self.tagger.predict_spans(examples), strict=True)
        ]
        return pl.DataFrame(phrases, dict.fromkeys(SPAN_FIELDS, pl.String), orient="row").to_pandas()


def save_tagger_model(base_model: str, weights: bytes, output_directory: Path) -> None:
    """Write an MLflow model to `output_directory`, with the fine-tuned `weights` and the name of their `base_model`."""
    import mlflow.pyfunc
    from mlflow.models import ModelSignature
    from mlflow.types import ColSpec, Schema

    output_schema = Schema([ColSpec("string", field, required=False) for field in SPAN_FIELDS])
    mlflow.pyfunc.save_model(
        output_directory,
        loader_module=LOADER_MODULE,
        model_config={"base_model": base_model},
        signature=ModelSignature(build_input_schema(), output_schema),
        input_example=INPUT_EXAMPLE,
        pip_requirements=[format_requirement(needs_torch=True)],
    )
    # Not `data_path`, which would put the file under data/: the nightly run reads every tagger's weights from here.
    (output_directory / WEIGHTS_FILE_NAME).write_bytes(weights)


def _load_pyfunc(path: str, model_config: dict[str, str]) -> TaggerPredictor:
    require_torch("the tagger")
    from quote_lake.models.tagger.network import SpanTagger

    weights = Path(path, WEIGHTS_FILE_NAME).read_bytes()
    return TaggerPredictor(SpanTagger(model_config["base_model"]).load_weights(weights))
