"""The stance task for every language except Japanese."""

import polars as pl

from quote_lake.core.labels import CHAMPION_ALIAS, TEXT_ONLY_ALIAS, UNRELATED
from quote_lake.models.tasks.base import Task

TASK = Task(
    "stance",
    "Whether a quote is for, against or neutral on each target that it is about.",
    sources=("news", "minutes"),
    excluded_languages=("ja",),
    subjects_sql="select quote_id, target from stage.on_target",
    passage_masks_sql="select quote_id, target, passage_mask from stage.on_target",
    is_topical=True,
    load_examples=lambda corpus: corpus.load_labelled_rows().filter(pl.col("label") != UNRELATED),
    scope_sql="coalesce(topic, target)",
    candidates=("characters", "bundled_student", "bundled_student_by_party"),
    aliases=(CHAMPION_ALIAS, TEXT_ONLY_ALIAS),
    uses_speaker=True,
    upstream_tasks=("relevance", "subtopic"),
)
