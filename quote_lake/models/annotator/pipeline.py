"""The nightly step: ask the endpoint within the budget, and load all stored answers into the warehouse."""

import logging

import polars as pl

from quote_lake.models.annotator.client import Annotator
from quote_lake.models.annotator.planning import RequestPlanner
from quote_lake.models.annotator.responses import MALFORMED, REFUSED
from quote_lake.models.context import ModelContext
from quote_lake.models.speakers.annotation import SPEAKER_TASK
from quote_lake.schemas.annotations import AnnotationRow, PromptRow

logger = logging.getLogger(__name__)

ANNOTATION_STEP = "annotate"
MIN_COMPLETE_SHARE = 0.95
"""A scope is completely annotated if this share of its quotes has a completion, even a refusal."""


def update_annotations(context: ModelContext, annotator: Annotator) -> None:
    """Send the planned requests, then fill the tables of `AnnotationRow` and `PromptRow`, and record any failures."""
    warehouse, store = context.warehouse, annotator.store
    planner = RequestPlanner(warehouse, store)
    if annotator.remaining_budget and (requests := planner.plan_requests(annotator.remaining_budget)):
        logger.info(f"Sending {len(requests):,} requests to the language model {annotator.settings.model}")
        annotator.ask_questions(requests)
    problems = [annotator.stop_reason] if annotator.stop_reason and annotator.settings.base_url else []
    if store.exists:
        subjects = planner.load_subjects()
        failure_counts = subjects["failure"].drop_nulls().value_counts().sort("failure").rows()
        problems += [f"{count:,} of the requests failed: {failure}" for failure, count in failure_counts]
        if annotator.settings.base_url and (open_count := (~subjects["is_final"]).sum()):
            logger.info(f"{open_count:,} requests are left for later runs")
        _load_answers(planner, subjects)
    else:
        warehouse.load_table(AnnotationRow, [])
        warehouse.load_table(PromptRow, [])
    context.record_step(ANNOTATION_STEP, None, problems)


def _load_answers(planner: RequestPlanner, subjects: pl.DataFrame) -> None:
    warehouse, answers = planner.warehouse, planner.store.load_answers().filter(pl.col("task") != SPEAKER_TASK)
    current_versions = [question.prompt_version for question in planner.questions.values()]
    is_answered = pl.col("answer").is_not_null() | pl.col("failure").is_in([MALFORMED, REFUSED]).fill_null(False)
    answered_share = is_answered.mean().over("task", "scope", "language")
    complete_subjects = subjects.select("quote_id", "prompt_version", is_complete=answered_share >= MIN_COMPLETE_SHARE)
    answers = answers.join(complete_subjects, ["quote_id", "prompt_version"], "left").with_columns(
        is_current=pl.col("is_selected_model") & pl.col("prompt_version").is_in(current_versions)
    )
    warehouse.load_table(AnnotationRow, answers)
    codebooks = planner.store.get_codebooks()
    warehouse.load_table(
        PromptRow, [PromptRow(version, codebooks[version]) for version in set(answers["prompt_version"])]
    )
