"""Access to the training data of a task. It reads the public warehouse, which holds no unreleased dossier."""

from dataclasses import dataclass, field

import polars as pl

from quote_lake.core.labels import MULTILINGUAL
from quote_lake.core.sql_literals import format_sql_list, format_sql_string
from quote_lake.models.datasets import queries
from quote_lake.models.datasets.passages import select_passages
from quote_lake.models.datasets.schema import conform_to_schema
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.spec import TaskSpec
from quote_lake.warehouse.database import Warehouse


@dataclass(frozen=True)
class TrainingCorpus[T: TaskSpec = TaskSpec]:
    warehouse: Warehouse
    features: FeatureProvider
    task: T
    language: str
    seen_quote_ids: set[str] = field(default_factory=set)
    """The id of every quote returned so far, so that `forget` can find the models that were trained on one."""
    zero_shot_scope: str | None = None
    """The scope to fit, when a classifier is fitted on no rows."""

    def load_rows(self, selection_sql: str) -> pl.DataFrame:
        """Return the quotes in this language that `selection_sql`, a SELECT of `quote_id`, `target` and more, picks."""
        return select_passages(self._fetch_rows(self._build_rows_sql(selection_sql)))

    def load_labelled_rows(self) -> pl.DataFrame:
        name = format_sql_string(self.task.name)
        return self.load_rows(f"select quote_id, target, label, origin from standing_labels where task = {name}")

    def sample_rows(self, size: int, selection_sql: str | None = None) -> pl.DataFrame:
        """Return up to `size` quotes of `selection_sql`, by default of the task's sources.

        The sample is ordered by id, so it changes little as the lake grows. Rows of label files are excluded, because
        they may be a test set.
        """
        all_quotes_sql = (
            f"select quote_id, null::text as target from quotes where source in {format_sql_list(self.task.sources)}"
        )
        rows_sql = self._build_rows_sql(selection_sql or f"{all_quotes_sql} and duplicate_of is null")
        return self._fetch_rows(
            f"select * from ({rows_sql}) where source <> 'labels' order by quote_id, target limit {size:d}"
        )

    def _build_rows_sql(self, selection_sql: str) -> str:
        language = "language" if self.language == MULTILINGUAL else format_sql_string(self.language)
        return (
            f"select * from ({queries.build_quote_metadata_sql(self.task, selection_sql)}) where language = {language}"
        )

    def _fetch_rows(self, rows_sql: str) -> pl.DataFrame:
        frame = conform_to_schema(self.warehouse.fetch_frame(queries.build_text_join_sql(self.task, rows_sql))).sort(
            "quote_id", "target"
        )
        self.seen_quote_ids.update(frame["quote_id"])
        return frame
