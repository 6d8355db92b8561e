"""A fitted, calibrated classifier for one task and language, stored as one file of plain arrays and JSON."""

import io
import json
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.hashing import compute_content_id
from quote_lake.models.classifiers.base import Classifier, ModelState, flatten_state, unflatten_state
from quote_lake.models.classifiers.per_topic import combine_classifiers
from quote_lake.models.datasets.schema import conform_to_schema
from quote_lake.models.evaluation import calibration
from quote_lake.models.features.provider import MEAN_POOLING_ID, FeatureProvider
from quote_lake.models.registry import find_candidate, find_task
from quote_lake.models.spec import TaskSpec
from quote_lake.settings.models import ModelSettings

MODEL_FILE_NAME = "model.npz"
FORMAT_1_RECIPES = Path(__file__).with_name("format_1_recipes.txt")
PREDICTION_SCHEMA = {
    "predicted": pl.String(),
    "probability": pl.Float64(),
    "labels": pl.List(pl.String),
    "probabilities": pl.List(pl.Float64),
}


class IncompatibleModelError(ModelUnavailableError):
    """The stored weights belong to a candidate that no longer exists or has another version."""


@dataclass(frozen=True)
class ScopeHead:
    """The fitted classifier state and calibration of one scope."""

    scope: str
    labels: list[str]
    calibration: np.ndarray
    state: ModelState
    settings: ModelSettings
    encoder_id: str | None
    """The encoder's id at training time, or None if it was unavailable. The state is valid only for those vectors."""


@dataclass(frozen=True)
class TrainedModel:
    task: TaskSpec
    language: str
    classifier: Classifier
    settings: ModelSettings
    """The settings at training time. A head that was kept from an earlier champion has its own."""
    heads: list[ScopeHead]
    scopes: dict[str, str]
    """The scope of each target in the training examples."""
    validated_keys: list[str]
    """The values of `build_evidence_key` on which the model scored above chance."""
    out_of_fold: pl.DataFrame
    """The out-of-fold prediction for the `quote_id` and `target` of each training example."""

    @property
    def head_scopes(self) -> list[str]:
        return [head.scope for head in self.heads]

    @cached_property
    def default_target(self) -> str | None:
        """The most frequent target in the training examples."""
        return self.out_of_fold["target"].mode().sort().first()  # type: ignore[return-value]

    def predict(self, rows: pl.DataFrame, features: FeatureProvider | None = None) -> pl.DataFrame:
        """Return `rows`, in order, with the columns of `PREDICTION_SCHEMA` and `is_validated`.

        Only `text` is required. The prediction is null for a row whose scope has no head. `predicted` is chosen with
        balanced class weights, so it can be a rare label whose calibrated probability is not the highest.
        """
        features = features or FeatureProvider(self.settings)
        rows = self._assign_scopes(rows).with_row_index("position")
        parts = [pl.DataFrame(schema={"position": pl.UInt32(), **PREDICTION_SCHEMA})]
        for head in self.heads:
            if len(scope_rows := rows.filter(scope=head.scope)):
                classifier = self.classifier.get_scope_classifier(head.scope)
                scores = classifier.predict_scores(
                    head.state,
                    classifier.mask_speaker_columns(self.task.prepare_rows(scope_rows)),
                    replace(features, settings=head.settings, expected_encoder_id=head.encoder_id),
                )
                predictions = build_predictions(
                    head.labels, scores, calibration.apply_calibration(head.calibration, scores)
                )
                parts.append(predictions.insert_column(0, scope_rows["position"]).drop_nans("probability"))
        return self.add_validation_flag(
            rows.join(pl.concat(parts), "position", "left", maintain_order="left").drop("position")
        )

    def _assign_scopes(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add the `scope` that selects each row's head. A row without a target gets the scope of `default_target`."""
        if "target" not in rows.columns:
            rows = rows.with_columns(target=pl.lit(self.default_target, pl.String))
        if "scope" not in rows.columns:
            scopes = [self.scopes.get(target, "") for target in rows["target"]]
            rows = rows.with_columns(scope=pl.Series(scopes, dtype=pl.String))
        rows = conform_to_schema(rows).with_columns(pl.col("language").fill_null(self.language))
        if not all(head.scope for head in self.heads):
            return rows
        default_scope = self.scopes.get(self.default_target or "")
        return rows.with_columns(
            scope=pl.when(pl.col("target").is_null()).then(pl.lit(default_scope)).otherwise("scope")
        )

    def add_validation_flag(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(is_validated=build_evidence_key().is_in(self.validated_keys))

    def save(self, file: Path) -> None:
        metadata = {
            "task": self.task.name,
            "language": self.language,
            "settings": self.settings.model_dump(),
            "heads": [[head.scope, head.labels, head.calibration.tolist()] for head in self.heads],
            "scopes": self.scopes,
            "head_details": [
                {
                    "classifier": (classifier := self.classifier.get_scope_classifier(head.scope)).name,
                    "version": classifier.version,
                    "settings": head.settings.model_dump(),
                    "encoder_id": head.encoder_id,
                }
                for head in self.heads
            ],
            "validated": self.validated_keys,
        }
        self.out_of_fold.write_parquet(buffer := io.BytesIO())
        arrays = {
            "about": np.frombuffer(json.dumps(metadata).encode(), np.uint8),
            "out_of_fold": np.frombuffer(buffer.getvalue(), np.uint8),
            "heads": {str(index): head.state for index, head in enumerate(self.heads)},
        }
        np.savez(file, allow_pickle=False, **dict(flatten_state(arrays)))

    @classmethod
    def load(cls, file: Path | bytes) -> TrainedModel:
        """Load a model from the path or content `file`. Raise IncompatibleModelError if its candidate has changed."""
        with np.load(io.BytesIO(file) if isinstance(file, bytes) else file, allow_pickle=False) as archive:
            arrays = unflatten_state(archive.items())
        metadata = json.loads(arrays["about"].tobytes())
        task, heads, classifiers = find_task(metadata["task"], metadata["language"]), [], {}
        # Release 0.1.0 stored one classifier and one set of settings for all heads.
        head_details = metadata.get("head_details") or [metadata] * len(metadata["heads"])
        for index, (scope, labels, parameters) in enumerate(metadata["heads"]):
            details = head_details[index]
            classifier = find_candidate(task, details["classifier"]) if task else None
            if not classifier or classifier.version != _get_stored_version(details):
                raise IncompatibleModelError(
                    f"the stored model {details['classifier']} is from another version of Quote Lake: "
                    "delete its alias in MLflow"
                )
            classifiers[scope] = classifier
            state, encoder_id = arrays.get("heads", {}).get(str(index), {}), details.get("encoder_id", MEAN_POOLING_ID)
            heads.append(
                ScopeHead(scope, labels, np.array(parameters), state, ModelSettings(**details["settings"]), encoder_id)
            )
        assert task is not None
        settings, out_of_fold = ModelSettings(**metadata["settings"]), pl.read_parquet(arrays["out_of_fold"].tobytes())
        return cls(
            task,
            metadata["language"],
            combine_classifiers(classifiers),
            settings,
            heads,
            metadata["scopes"],
            metadata["validated"],
            out_of_fold,
        )


def _get_stored_version(metadata: dict[str, Any]) -> int | None:
    """Return the classifier version in a model's metadata, or None if it is unknown.

    Release 0.1.0 stored the `repr` of the classifier instead. FORMAT_1_RECIPES holds the hashes of those strings.
    """
    if "version" in metadata:
        return int(metadata["version"])
    recipe = re.sub(r"^Searched\(name='[^']*', inner=(.*), trials=1\)$", r"\1", metadata.get("recipe", ""))
    return 1 if compute_content_id(recipe) in FORMAT_1_RECIPES.read_text(encoding="ascii").split() else None


def build_predictions(labels: list[str], scores: np.ndarray, probabilities: np.ndarray) -> pl.DataFrame:
    """Return a frame of `PREDICTION_SCHEMA` that predicts the label with the highest of `scores` in each row."""
    best_indices, rounded = scores.argmax(axis=1), probabilities.astype(float).round(4)
    return pl.DataFrame({"predicted": pl.Series(labels).gather(best_indices)}).with_columns(
        probability=rounded[np.arange(len(best_indices)), best_indices],
        labels=pl.lit(labels),
        probabilities=pl.Series(rounded).cast(PREDICTION_SCHEMA["probabilities"]),
    )


def build_evidence_key() -> pl.Expr:
    """Return the expression that groups rows for validation: their language and target.

    Targets without a scope, such as bills, share one key.
    """
    target = pl.when(pl.col("scope") != "").then("target")
    return pl.concat_str("language", target, separator=" ", ignore_nulls=True)
