"""The shared definition of the role and employer tasks, which predict a speaker type from the quote text alone."""

from functools import partial

import polars as pl

from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.tasks.base import Task

MAX_EXAMPLES = 6000
MAX_EXAMPLES_PER_SPEAKER = 20


def create_speaker_type_task(name: str, description: str) -> Task:
    return Task(
        name,
        description,
        sources=("news",),
        # Few quotes have a rare type in any one language.
        is_multilingual=True,
        load_examples=partial(_load_speaker_type_examples, f"{name}_type"),
        # The rules read the attribution, which is not a classifier input, so their labels can validate a model.
        validation_origins=("human", "imported", "rule"),
        group_columns=("speaker", "story"),
    )


def _load_speaker_type_examples(column: str, corpus: TrainingCorpus) -> pl.DataFrame:
    selection_sql = f"""
        select quote_id, null::text as target, {column} as label, 'rule' as origin
        from quotes
        where source = 'news' and duplicate_of is null and {column} is not null
        qualify row_number() over (partition by coalesce(speaker_id, document_id) order by quote_id)
            <= {MAX_EXAMPLES_PER_SPEAKER}
    """
    return pl.concat([corpus.load_labelled_rows(), corpus.sample_rows(MAX_EXAMPLES, selection_sql)], how="diagonal")
