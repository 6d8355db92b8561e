"""Incremental inference: predict the quotes that are new or have a new champion, and keep the other predictions."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.labels import MULTILINGUAL
from quote_lake.core.sql_literals import format_sql_list, format_sql_string
from quote_lake.models import training, zero_shot
from quote_lake.models.artifact import PREDICTION_SCHEMA, TrainedModel
from quote_lake.models.context import ModelContext
from quote_lake.models.datasets import passages, queries
from quote_lake.models.datasets.annotations import ANNOTATIONS_RELATION
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.evaluation.sources import validate_by_source
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.registry import TASKS
from quote_lake.models.tasks.base import Task
from quote_lake.models.tracking import registry
from quote_lake.schemas.base import TABLES_BY_RECORD
from quote_lake.schemas.models import PredictionRow
from quote_lake.warehouse import catalog

INFERENCE_STEP = "predict"
PREDICTIONS_TABLE = "model.predictions"
NO_RUN_ID = "''"
"""In SQL, the `run_id` of a prediction by a candidate that needs no labels, and so has no run."""
MAX_ROWS_PER_PARTITION = 20_000
MAX_CHARS_PER_BATCH = 3_000_000
"""Bounds memory use: the n-grams of a text take about fifty times its size."""
ROWS_PER_JOB = 64
SAME_PREDICTION_SQL = (
    "w.task = p.task and w.quote_id = p.quote_id and w.target is not distinct from p.target and w.alias = p.alias"
)


def get_inference_inputs() -> list[str]:
    return sorted({"model.champions", *(relation for name in TASKS for relation in training.get_training_inputs(name))})


def update_predictions(context: ModelContext) -> int:
    """Bring model.predictions up to date, and return the number of predictions made."""
    relations = [*get_inference_inputs(), PREDICTIONS_TABLE]
    if context.is_step_current(INFERENCE_STEP, context.compute_fingerprint(relations)):
        return 0
    prediction_count = 0
    problems: list[str] = []
    for name, variants in TASKS.items():
        _plan_predictions(context, name, variants)
        for predict in _iter_prediction_jobs(context, name, variants):
            try:
                with context.store.translate_server_errors():
                    prediction_count += predict()
            except ModelUnavailableError as error:
                problems.append(f"{name}: {error}")
        for task in variants:
            if task.is_topical:
                _update_validation_flags(context, task)
    context.warehouse.db.execute("drop table if exists expected")
    context.record_step(INFERENCE_STEP, context.compute_fingerprint(relations), problems)
    return prediction_count


def _plan_predictions(context: ModelContext, name: str, variants: list[Task]) -> None:
    """List the predictions that task `name` should have in the table `expected`, and delete all others."""
    expected_sql = " union all ".join(map(_build_expected_predictions_sql, variants))
    for relation in catalog.find_query_inputs(expected_sql):  # Some read the predictions of upstream tasks.
        context.warehouse.build_relation(relation)
    context.warehouse.db.execute(f"create or replace temp table expected as {expected_sql}")
    _delete_predictions(
        context, f"p.task = {format_sql_string(name)} and not exists (from expected w where {SAME_PREDICTION_SQL})"
    )


def _build_expected_predictions_sql(task: Task) -> str:
    """Return SQL for the expected predictions of `task`. A row's `basis` changes when it must be recomputed."""
    speaker_columns = ", s.party, s.speaker" if task.uses_speaker else ""
    language = format_sql_string(MULTILINGUAL) if task.is_multilingual else "s.language"
    subjects_sql = queries.build_subjects_sql(task)
    if task.passage_masks_sql:
        subjects_sql = f"from ({subjects_sql}) left join ({task.passage_masks_sql}) using (quote_id, target)"
    else:
        subjects_sql = f"select *, null::bool[] as passage_mask from ({subjects_sql})"
    return f"""
        select s.*, {format_sql_string(task.name)} as task, {language} as model_language,
            a.alias, c.model_version, coalesce(c.mlflow_run_id, {NO_RUN_ID}) as run_id,
            (hash(run_id, c.model_version, s.scope, s.search, s.passage_mask{speaker_columns}) >> 1)::bigint as basis
        from ({queries.build_quote_metadata_sql(task, subjects_sql)}) s
        cross join unnest({format_sql_list(task.aliases)}) as a(alias)
        left join model.champions c
            on c.task = {format_sql_string(task.name)} and c.language = {language} and c.alias = a.alias
    """


def _iter_prediction_jobs(context: ModelContext, name: str, variants: list[Task]) -> Iterator[Callable[[], int]]:
    """Yield a job for each champion, then one for each scope in which no champion has a head."""
    for (run_id,) in context.warehouse.fetch_rows(f"select distinct run_id from expected where run_id <> {NO_RUN_ID}"):
        yield partial(_predict_with_champion, context, run_id)
    _delete_predictions(
        context,
        f"p.run_id <> {NO_RUN_ID} and exists (from expected w where {SAME_PREDICTION_SQL} and w.run_id = {NO_RUN_ID})",
    )
    for task in variants:
        for language, scope in context.warehouse.fetch_rows(
            f"""select distinct model_language, scope from expected
            where run_id = {NO_RUN_ID} and {task.build_language_filter_sql("language")} order by all"""
        ):
            yield partial(_predict_without_labels, context, task, language, scope)


def _predict_with_champion(context: ModelContext, run_id: str) -> int:
    model = TrainedModel.load(file := registry.fetch_model_file(context.store, run_id))
    run_filter = f"w.run_id = {format_sql_string(run_id)}"
    context.warehouse.db.execute(
        f"""update expected w set run_id = {NO_RUN_ID}, model_version = null
        where {run_filter} and target is not null and scope not in {format_sql_list(model.head_scopes)}"""
    )
    return _predict_due_rows(context, model, file, f"select * from expected w where {run_filter}")


def _predict_without_labels(context: ModelContext, task: Task, language: str, scope: str) -> int:
    corpus = TrainingCorpus(context.warehouse, context.create_feature_provider(), task, language)
    scope_filter = (
        f"w.run_id = {NO_RUN_ID} and w.model_language = {format_sql_string(language)} "
        f"and w.scope = {format_sql_string(scope)}"
    )
    if not (classifier := zero_shot.find_zero_shot_candidate(corpus, scope)):
        _delete_predictions(context, f"exists (from expected w where {SAME_PREDICTION_SQL} and {scope_filter})")
        return 0
    version = format_sql_string(
        classifier.name + context.compute_fingerprint([ANNOTATIONS_RELATION, *task.input_relations])
    )
    expected_sql = (
        f"select * replace ((hash(basis, {version}) >> 1)::bigint as basis) from expected w where {scope_filter}"
    )
    return _predict_due_rows(context, zero_shot.build_zero_shot_model(corpus, scope, classifier), None, expected_sql)


def _predict_due_rows(context: ModelContext, model: TrainedModel, file: Path | None, expected_sql: str) -> int:
    """Store the predictions of `model` for those rows of `expected_sql` whose prediction is missing or stale."""
    db, prediction_count = context.warehouse.db, 0
    due_sql = f"""select * from ({expected_sql}) w
        where not exists (from {PREDICTIONS_TABLE} p where {SAME_PREDICTION_SQL} and w.basis = p.basis)"""
    ((row_count,),) = context.warehouse.fetch_rows(f"select count(*) from ({due_sql})")
    partition_count = math.ceil(row_count / MAX_ROWS_PER_PARTITION)
    columns = ", ".join(TABLES_BY_RECORD[PredictionRow].field_types)
    for partition in range(partition_count):
        rows = db.sql(
            queries.build_text_join_sql(model.task, f"{due_sql} and hash(quote_id) % {partition_count} = {partition}")
        ).pl()
        predictions = _predict_rows(model, file, rows.sort("quote_id", "target"), context.create_feature_provider())
        with _register_frame(context, "due", rows), _register_frame(context, "new_predictions", predictions):
            context.warehouse.update_table(
                PREDICTIONS_TABLE,
                [
                    f"delete from {PREDICTIONS_TABLE} p using due w where {SAME_PREDICTION_SQL}",
                    f"insert into {PREDICTIONS_TABLE} select {columns} from new_predictions",
                ],
            )
        prediction_count += len(predictions)
    return prediction_count


def _predict_rows(
    model: TrainedModel, file: Path | None, rows: pl.DataFrame, features: FeatureProvider
) -> pl.DataFrame:
    """Predict `rows`. A training example gets its out-of-fold prediction, because `model` has memorised it."""
    key_columns, rows = ["quote_id", "target"], passages.select_passages(rows)
    out_of_fold_rows = model.add_validation_flag(
        rows.join(model.out_of_fold, key_columns, nulls_equal=True)
    ).with_columns(is_out_of_fold=True)
    unseen_rows = rows.join(model.out_of_fold, key_columns, "anti", nulls_equal=True).with_columns(is_out_of_fold=False)
    predict = partial(_predict_in_batches, model, file, features)
    predictions = pl.concat([out_of_fold_rows, predict(unseen_rows)], how="diagonal_relaxed")
    passage_rows = passages.explode_passages(unseen_rows if model.task.labels_passages else unseen_rows.clear())
    most_probable_label = pl.col("labels").list.get(pl.col("probabilities").list.arg_max())
    passage_labels = (
        predict(passage_rows)
        .group_by(*key_columns, "alias")
        .agg(passage_labels=most_probable_label.sort_by("passage_index"))
    )
    names = {scope: model.classifier.get_scope_classifier(scope).name for scope in model.head_scopes}
    return (
        predictions.drop_nulls(list(PREDICTION_SCHEMA))
        .join(passage_labels, [*key_columns, "alias"], "left")
        .with_columns(label="predicted", model=pl.col("scope").replace_strict(names, default=model.classifier.name))
    )


def _predict_in_batches(
    model: TrainedModel, file: Path | None, features: FeatureProvider, rows: pl.DataFrame
) -> pl.DataFrame:
    if model.classifier.is_heavy and file:
        jobs = [(file, part) for part in rows.iter_slices(ROWS_PER_JOB)]
        predictions = [result for _, result in features.map_jobs("Predicting", _predict_in_worker, jobs)]
    else:
        batches = rows.group_by(
            pl.col("text").str.len_chars().cast(int).cum_sum() // MAX_CHARS_PER_BATCH, maintain_order=True
        )
        predictions = [model.predict(batch, replace(features, memo={})) for _, batch in batches]
    return pl.concat(predictions or [model.predict(rows)])


def _predict_in_worker(file: Path | bytes, rows: pl.DataFrame) -> pl.DataFrame:
    return TrainedModel.load(file).predict(rows)


def _update_validation_flags(context: ModelContext, task: Task) -> None:
    predictions = context.warehouse.db.sql(
        f"""select w.task, w.quote_id, w.target, w.alias, language, source, scope, label as predicted,
            is_validated as was_validated
        from expected w join {PREDICTIONS_TABLE} p on {SAME_PREDICTION_SQL}
        where {task.build_language_filter_sql("language")}"""
    ).pl()
    if predictions.is_empty():
        return
    corpus = TrainingCorpus(context.warehouse, context.create_feature_provider(), task, MULTILINGUAL)
    flags = validate_by_source(task, predictions, task.load_examples(corpus), corpus.features.settings.min_labels)
    if len(changed_flags := flags.filter(pl.col("is_validated") != pl.col("was_validated"))):
        with _register_frame(context, "flags", changed_flags):
            statement = f"update {PREDICTIONS_TABLE} p set is_validated = w.is_validated from flags w"
            context.warehouse.update_table(PREDICTIONS_TABLE, [f"{statement} where {SAME_PREDICTION_SQL}"])


def _delete_predictions(context: ModelContext, condition_sql: str) -> None:
    """Delete the predictions `p` that meet `condition_sql`. If there are none, the table's version does not change."""
    rows_sql = f"from {PREDICTIONS_TABLE} p where {condition_sql}"
    if context.warehouse.fetch_rows(f"select 1 {rows_sql} limit 1"):
        context.warehouse.update_table(PREDICTIONS_TABLE, [f"delete {rows_sql}"])


@contextmanager
def _register_frame(context: ModelContext, name: str, frame: pl.DataFrame) -> Iterator[None]:
    context.warehouse.db.register(name, frame)
    try:
        yield
    finally:
        context.warehouse.db.unregister(name)
