"""Evaluate candidates on the same examples and the same folds."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from quote_lake.models.artifact import PREDICTION_SCHEMA, ScopeHead, TrainedModel, build_evidence_key, build_predictions
from quote_lake.models.classifiers.base import Classifier
from quote_lake.models.classifiers.per_topic import combine_classifiers
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.encoders.encoder import find_encoder_id
from quote_lake.models.evaluation import calibration, folds, metrics, validation
from quote_lake.models.tasks.base import Task

NO_PREDICTION = "no prediction"


@dataclass(frozen=True)
class Trial:
    """The cross-validation result of one candidate."""

    classifier: Classifier
    rows: pl.DataFrame
    """The examples with their out-of-fold predictions."""
    calibrations: dict[str, np.ndarray]
    costs: dict[str, float]
    stored_heads: dict[str, ScopeHead] = field(default_factory=dict)
    """By scope, the heads of a stored champion, which are reused instead of refitted."""

    def select_scopes(self, scopes: list[str]) -> Trial:
        calibrations = {scope: self.calibrations[scope] for scope in scopes}
        return replace(self, rows=self.rows.filter(pl.col("scope").is_in(scopes)), calibrations=calibrations)

    @cached_property
    def scored_rows(self) -> pl.DataFrame:
        """The rows that are scored. A missing prediction counts as an error."""
        return self.rows.filter("is_scored").with_columns(
            pl.col("predicted").fill_null(NO_PREDICTION), pl.col("probability").fill_null(0)
        )

    @cached_property
    def macro_f1(self) -> float:
        return metrics.compute_macro_f1(*metrics.encode_labels(self.scored_rows)[1:])

    @cached_property
    def summary_metrics(self) -> dict[str, float]:
        return metrics.compute_summary_metrics(self.scored_rows) | self.costs

    @cached_property
    def bootstrap_macro_f1(self) -> np.ndarray:
        return metrics.bootstrap_f1(self.scored_rows)[0]


def combine_trials(trials: list[Trial]) -> Trial:
    """Return one trial for `trials`, which cover different scopes."""
    return Trial(
        combine_classifiers({scope: trial.classifier for trial in trials for scope in trial.calibrations}),
        pl.concat([trial.rows for trial in trials], how="diagonal_relaxed"),
        {scope: parameters for trial in trials for scope, parameters in trial.calibrations.items()},
        {},
        {scope: head for trial in trials for scope, head in trial.stored_heads.items()},
    )


@dataclass(frozen=True)
class CandidateComparison:
    corpus: TrainingCorpus[Task]
    examples: pl.DataFrame

    @cached_property
    def testable_keys(self) -> list[str]:
        """The values of `build_evidence_key` that have enough labels to validate a model."""
        validation_rows = self.examples.filter(pl.col("origin").is_in(self.corpus.task.validation_origins))
        counts = validation_rows.group_by(key=build_evidence_key()).agg(pl.len(), pl.col("label").n_unique())
        has_enough_labels = (pl.col("len") >= self.corpus.features.settings.min_labels) & (pl.col("label") > 1)
        return sorted(counts.filter(has_enough_labels)["key"])

    @cached_property
    def rows(self) -> pl.DataFrame:
        """The examples with `group`, `fold`, `y` and `is_scored`.

        Rows of the task's `validation_origins` are scored if there are enough, else those of its
        `fallback_scoring_origins`.
        """
        task, parts = self.corpus.task, []
        for rows in self.partition_rows(self.examples.with_row_index("position")):
            is_testable = rows.select(build_evidence_key().is_in(self.testable_keys).any()).item()
            is_scored = pl.col("origin").is_in(
                task.validation_origins if is_testable else task.fallback_scoring_origins
            )
            parts.append(
                folds.assign_folds(rows, task.group_columns).with_columns(
                    y=pl.col("label").rank("dense").over("scope").cast(int) - 1, is_scored=is_scored | ~is_scored.any()
                )
            )
        return pl.concat(parts, how="vertical_relaxed").sort("position").drop("position")

    def partition_rows(self, rows: pl.DataFrame) -> list[pl.DataFrame]:
        """Split `rows` into the parts that must not affect each other's folds or champion: the topics."""
        return rows.sort("scope", maintain_order=True).partition_by("scope") if self.corpus.task.is_topical else [rows]

    def evaluate_classifier(
        self, classifier: Classifier, rows: pl.DataFrame | None = None, training_share: float = 1.0
    ) -> Trial:
        """Cross-validate `classifier` on `rows` (default: `self.rows`), training on `training_share` of the groups."""
        rows = (self.rows if rows is None else rows).with_row_index("position")
        parts, calibrations, results = [], {}, []
        for (scope,), scope_rows in rows.group_by("scope", maintain_order=True):
            labels = classifier.extend_labels(sorted(set(scope_rows["label"])))
            results.append(
                validation.cross_validate(
                    classifier, classifier.mask_speaker_columns(scope_rows), labels, self.corpus, training_share
                )
            )
            scores, has_scores = np.nan_to_num(results[-1].scores), ~np.isnan(results[-1].scores).any(axis=1)
            calibrations[scope], probabilities = _calibrate_scores(scope_rows, scores)
            predictions = build_predictions(labels, scores, probabilities)
            parts.append(scope_rows.hstack(predictions.select(pl.when(pl.Series(has_scores)).then(pl.all()))))
        costs = {
            "fit_seconds": sum(result.fit_seconds for result in results),
            "rows_per_second": len(rows) / max(sum(result.predict_seconds for result in results), 1e-6),
            "megabytes": sum(result.state_bytes for result in results) / 1e6,
        }
        return Trial(classifier, pl.concat(parts).sort("position").drop("position"), calibrations, costs)

    def fit_final_model(self, trial: Trial) -> TrainedModel:
        """Fit the candidate of `trial` on all examples."""
        heads, settings = [], self.corpus.features.settings
        for (scope,), scope_rows in self.rows.group_by("scope", maintain_order=True):
            if not (head := trial.stored_heads.get(scope)):
                classifier = trial.classifier.get_scope_classifier(scope)
                labels = classifier.extend_labels(sorted(set(scope_rows["label"])))
                state = classifier.fit(classifier.mask_speaker_columns(scope_rows), labels, self.corpus)
                encoder_id = find_encoder_id(settings.encoder)
                head = ScopeHead(scope, labels, trial.calibrations[scope], state, settings, encoder_id)
            heads.append(head)
        return TrainedModel(
            self.corpus.task,
            self.corpus.language,
            trial.classifier,
            settings,
            heads,
            dict(self.rows.select("target", "scope").drop_nulls().unique(maintain_order=True).rows()),
            self.find_validated_keys(trial),
            trial.rows.select("quote_id", "target", *PREDICTION_SCHEMA),
        )

    def find_validated_keys(self, trial: Trial) -> list[str]:
        """Return the testable keys on which `trial` scored above chance."""
        return [
            key
            for key in self.testable_keys
            if metrics.is_above_chance(trial.scored_rows.filter(build_evidence_key() == key))
        ]

    def evaluate_stored_model(self, model: TrainedModel, rows: pl.DataFrame | None = None) -> Trial | None:
        """Evaluate `model`, a champion that is too slow to refit in a nightly run, on `rows` (default: `self.rows`).

        Its training examples get their stored out-of-fold predictions. Return None if it cannot predict every example.
        """
        key_columns = ["quote_id", "target"]
        rows = self.rows if rows is None else rows
        rows = rows.join(model.out_of_fold, key_columns, "left", nulls_equal=True, maintain_order="left")
        rows = rows.with_row_index("position")
        if len(unseen_rows := rows.filter(pl.col("predicted").is_null())):
            # `prepare_rows` has already been applied to these rows.
            model_without_preparation = replace(model, task=replace(model.task, prepare_rows=lambda rows: rows))
            predictions = model_without_preparation.predict(
                unseen_rows.drop("position", *PREDICTION_SCHEMA), self.corpus.features
            ).select(*PREDICTION_SCHEMA)
            rows = rows.update(predictions.with_columns(unseen_rows["position"]), on="position")
        if rows["predicted"].has_nulls():
            return None
        heads = {head.scope: head for head in model.heads if head.scope in rows["scope"]}
        calibrations = {scope: head.calibration for scope, head in heads.items()}
        classifier = model.classifier.get_scope_classifier(rows["scope"][0])
        return Trial(classifier, rows.sort("position").drop("position"), calibrations, {}, heads)


def _calibrate_scores(rows: pl.DataFrame, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the calibration for new quotes, and each row's probabilities under a calibration fitted on other folds."""
    y, is_scored = rows["y"].to_numpy(), rows["is_scored"].to_numpy()
    is_scored = is_scored | (not is_scored.any())
    probabilities = np.full_like(scores, 1 / scores.shape[1])
    for test_mask in folds.iter_test_masks(rows):
        training_mask = is_scored & ~test_mask
        probabilities[test_mask] = calibration.apply_calibration(
            calibration.fit_calibration(scores[training_mask], y[training_mask]), scores[test_mask]
        )
    return calibration.fit_calibration(scores[is_scored], y[is_scored]), probabilities
