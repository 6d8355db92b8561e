"""The task that detects personal policy opinions in Wob documents: its examples and metrics."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from quote_lake.languages.loader import LANGUAGES_DIRECTORY
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.datasets.schema import conform_to_schema
from quote_lake.models.tasks.base import Task
from quote_lake.models.tasks.opinion.candidates import CANDIDATES
from quote_lake.models.tasks.opinion.context import CONTEXT_SQL
from quote_lake.models.tasks.opinion.pretrained import PRETRAINED_CLASSIFIER
from quote_lake.models.tasks.opinion.weak_supervision import (
    assign_weak_labels,
    compute_rule_coverage,
    compute_rule_votes,
)
from quote_lake.sources.wob.opinion_rules import NO_OPINION_LABEL, OPINION_LANGUAGE

SAMPLE_SIZE = 1000
WEAK_LABEL_WEIGHT = 0.3
HUMAN_LABEL_WEIGHT = 3.0
"""Relative to 1 for a bundled example: human labels follow the user's own dossiers and criteria."""


def compute_strict_and_flexible_metrics(rows: pl.DataFrame) -> dict[str, float]:
    """Return binary precision, recall and F1 from the columns `label`, `predicted`, `passage_id` and `char_start`.

    The kind of opinion is ignored. Strict metrics count each sentence. Flexible metrics count consecutive opinion
    sentences in a paragraph as detected if one of them is, because the officer who sees that one reads the rest.
    """
    is_opinion, is_flagged = pl.col("label") != NO_OPINION_LABEL, pl.col("predicted") != NO_OPINION_LABEL
    runs = rows.sort("passage_id", "char_start").with_columns(run=pl.struct("passage_id", is_opinion).rle_id())
    opinion_count, false_positives, strict_hits, flexible_hits = runs.select(
        total=is_opinion.sum(),
        false=(is_flagged & ~is_opinion).sum(),
        strict=(is_flagged & is_opinion).sum(),
        flexible=(is_flagged.any().over("run") & is_opinion).sum(),
    ).row(0)
    metrics = {}
    for name, true_positives in (("strict", strict_hits), ("flexible", flexible_hits)):
        metrics[f"{name}_precision"] = true_positives / max(true_positives + false_positives, 1)
        metrics[f"{name}_recall"] = true_positives / max(opinion_count, 1)
        metrics[f"{name}_f1"] = 2 * true_positives / max(true_positives + false_positives + opinion_count, 1)
    return metrics


def load_bundled_examples() -> pl.DataFrame:
    return read_example_file(LANGUAGES_DIRECTORY / OPINION_LANGUAGE / "opinion_examples.txt")


def read_example_file(file: Path) -> pl.DataFrame:
    """Return the sentences in `file`, one per line, each labelled by the last `[label]` line above it."""
    lines = file.read_text(encoding="utf-8").splitlines()
    text = pl.col("text")
    rows = pl.DataFrame({"text": lines}).with_columns(label=text.str.extract(r"^\[(\w+)\]$").forward_fill())
    return conform_to_schema(rows.filter(text.str.contains(r"^[^#\[]")))


def load_human_examples(corpus: TrainingCorpus) -> pl.DataFrame:
    return corpus.load_labelled_rows().filter(pl.col("origin") != "rule").with_columns(weight=HUMAN_LABEL_WEIGHT)


def load_opinion_examples(corpus: TrainingCorpus) -> pl.DataFrame:
    labelled_rows = pl.concat([load_human_examples(corpus), load_bundled_examples()], how="diagonal")
    weak_rows = assign_weak_labels(corpus.sample_rows(SAMPLE_SIZE), labelled_rows, corpus.features)
    return pl.concat([labelled_rows, weak_rows.with_columns(pl.col("weight") * WEAK_LABEL_WEIGHT)], how="diagonal")


def compute_opinion_metrics(corpus: TrainingCorpus, scored_rows: pl.DataFrame) -> dict[str, float]:
    positions = corpus.warehouse.fetch_frame("select quote_id, passage_id, char_start from quotes where source = 'wob'")
    positioned_rows = scored_rows.join(positions, "quote_id", "left").with_columns(
        pl.col("passage_id").fill_null(pl.col("quote_id"))
    )
    return compute_strict_and_flexible_metrics(positioned_rows) | compute_rule_coverage(
        compute_rule_votes(corpus.sample_rows(SAMPLE_SIZE)["text"], corpus.features)
    )


TASK = Task(
    "opinion",
    "Whether a sentence of a Wob document is a personal policy opinion, and of which kind.",
    sources=("wob",),
    languages=(OPINION_LANGUAGE,),
    load_examples=load_opinion_examples,
    fallback_scoring_origins=("bundled",),
    context_sql=CONTEXT_SQL,
    input_relations=("documents",),
    default_candidate=PRETRAINED_CLASSIFIER.name,
    candidates=(*CANDIDATES, PRETRAINED_CLASSIFIER),
    compute_extra_metrics=compute_opinion_metrics,
)
ENGLISH_TASK = replace(
    TASK,
    description="Whether a sentence of an English Wob document is a personal policy opinion, and of which kind.",
    languages=("en",),
    load_examples=load_human_examples,
    candidates=(PRETRAINED_CLASSIFIER, "text"),
)
"""English has no bundled examples, so without labels the pretrained model predicts it with no comparison."""
