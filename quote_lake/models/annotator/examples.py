"""Pick the labelled examples of a prompt from outside the cross-validation fold of the quote that it asks about."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from quote_lake.models.annotator.prompts import Question, shorten_text
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.evaluation.comparison import CandidateComparison
from quote_lake.models.evaluation.folds import NO_FOLD
from quote_lake.models.tasks.base import Task
from quote_lake.models.training import load_training_examples

MAX_EXAMPLE_CHARS = 600
type Examples = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class ExamplePicker:
    corpus: TrainingCorpus[Task]
    _examples_by_fold: dict[tuple[str, int], Examples] = field(default_factory=dict)

    def pick_examples(self, question: Question, quote_id: str, story: str) -> Examples:
        """Return `question.example_count` examples, with the labels in turn. One fold always gets the same ones.

        An unlabelled quote belongs to the fold of its `story`, because it may be labelled later.
        """
        fold = self._folds_by_id.get(
            (question.target, quote_id), self._folds_by_id.get((question.target, story), NO_FOLD)
        )
        if (key := (question.prompt_version, fold)) not in self._examples_by_fold:
            rows = self._rows.filter(pl.col("target").eq_missing(question.target), pl.col("fold") != fold)
            rows = rows.sort(pl.int_range(pl.len()).over("label"), "label").head(question.example_count)
            self._examples_by_fold[key] = tuple(
                (shorten_text(text, MAX_EXAMPLE_CHARS), label) for text, label in rows.select("text", "label").rows()
            )
        return self._examples_by_fold[key]

    @cached_property
    def _rows(self) -> pl.DataFrame:
        rows = load_training_examples(self.corpus)
        rows = CandidateComparison(self.corpus, rows).rows if len(rows) else rows.with_columns(fold=NO_FOLD)
        return rows.filter(pl.col("origin").is_in(self.corpus.task.validation_origins)).sort("quote_id")

    @cached_property
    def _folds_by_id(self) -> dict[tuple[str | None, str], int]:
        rows = self._rows.select("target", "quote_id", "story", "fold").rows()
        return {(target, key): fold for target, quote_id, story, fold in rows for key in (quote_id, story)}
