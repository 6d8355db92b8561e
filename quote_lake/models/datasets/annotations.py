"""The language model's current answers, as input to the candidates that use them."""

import polars as pl

from quote_lake.core.sql_literals import format_sql_list, format_sql_string
from quote_lake.models.datasets.corpus import TrainingCorpus

ANNOTATIONS_RELATION = "stage.annotations"


def load_annotations(corpus: TrainingCorpus) -> pl.DataFrame:
    """Return the answered quotes of `corpus` as example rows, with the answer in `label`.

    `is_labelled` marks those that people have labelled, in any copy of the quote. They may be test rows.
    """
    name = format_sql_string(corpus.task.name)
    selection_sql = f"""
        select distinct on (quote_id, target)
            quote_id, target, label, 'llm' as origin, model, prompt_version, input_tokens, output_tokens,
            latency_seconds, is_sampled, coalesce(is_complete, false) as is_complete,
            quote_id <> asked_quote_id as is_duplicate,
            bool_or(l.labelled_id is not null) over (partition by asked_quote_id, target) as is_labelled
        from {ANNOTATIONS_RELATION}
        left join (
            select quote_id as labelled_id, target as labelled_target from standing_labels
            where task = {name} and origin in {format_sql_list(corpus.task.validation_origins)}
        ) l on labelled_id = quote_id and labelled_target is not distinct from target
        where task = {name} and is_current
        order by quote_id, target, response_id desc
    """
    # Every fold of a comparison needs them.
    key = f"{name} {corpus.language}"
    return corpus.features.get_or_compute("annotations", [key], lambda _: [corpus.load_rows(selection_sql)])[0]


def summarise_annotations(corpus: TrainingCorpus) -> tuple[dict[str, str], dict[str, float]]:
    """Return the MLflow parameters and metrics of the answers: their models and prompts, tokens and latency."""
    rows = load_annotations(corpus).filter(~pl.col("is_duplicate"))
    parameters = {f"llm_{name}": ", ".join(sorted(set(rows[name]))) for name in ("model", "prompt_version")}
    metrics = rows.select(
        llm_answers=pl.len(),
        llm_input_tokens=pl.col("input_tokens").sum(),
        llm_output_tokens=pl.col("output_tokens").sum(),
        llm_latency_median_seconds=pl.col("latency_seconds").median(),
        llm_latency_p95_seconds=pl.col("latency_seconds").quantile(0.95),
    ).row(0, named=True)
    return parameters, {name: value for name, value in metrics.items() if value is not None}
