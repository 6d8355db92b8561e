"""The part of a task's definition that corpora and classifiers read. It imports neither, which prevents a cycle."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import polars as pl

from quote_lake.core.labels import CHAMPION_ALIAS
from quote_lake.core.sql_literals import format_sql_list


@dataclass(frozen=True)
class TaskSpec:
    """Which quotes a task labels, and how its models are validated.

    Language variants share a `name`: the variant that lists a language in `languages` handles that language.
    """

    name: str
    description: str
    _: KW_ONLY
    sources: tuple[str, ...]
    """The sources whose quotes are predicted. Labelled quotes and requests in label files are always predicted."""
    languages: tuple[str, ...] = ()
    """The languages that it handles. Empty means all except `excluded_languages`."""
    excluded_languages: tuple[str, ...] = ()
    """The languages that other variants of the task handle."""
    is_multilingual: bool = False
    """Whether all its languages share one model."""
    targets: tuple[str, ...] = ()
    """Each quote gets one prediction per target. Empty means a single prediction without a target."""
    subjects_sql: str | None = None
    """An alternative to `targets`: a SELECT of the `quote_id` and `target` to predict."""
    scope_sql: str = "target"
    """An SQL expression over `target` and its `topic`. The model has a separate head for each value."""
    is_topical: bool = False
    """Whether its scopes are topics. Each topic then has its own folds and champion, a long quote is reduced to its
    on-topic passages, and predictions are validated per source.
    """
    labels_passages: bool = False
    """Whether each on-topic passage of a long quote gets a label too."""
    passage_masks_sql: str | None = None
    """A SELECT of `quote_id`, `target` and `passage_mask`, which marks the on-topic passages to judge."""
    context_sql: str | None = None
    """A SELECT of `quote_id` and further columns, which are added to each row in training and in prediction."""
    prepare_rows: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows
    """Preprocessing, such as masking, that is applied to every row in training and in prediction."""
    validation_origins: tuple[str, ...] = ("human", "imported")
    """The label origins that can validate a model. Examples of other origins are used only for training."""
    fallback_scoring_origins: tuple[str, ...] = ()
    """The label origins that are scored while `validation_origins` have too few labels. Empty means all."""
    group_columns: tuple[str, ...] = ("story",)
    """Rows that share their text, or a value in one of these columns, are assigned to the same fold."""
    aliases: tuple[str, ...] = (CHAMPION_ALIAS,)
    uses_speaker: bool = False
    """Whether candidates may use the party and the speaker as features."""
    upstream_tasks: tuple[str, ...] = ()
    """The tasks whose predictions `subjects_sql` reads."""

    def build_language_filter_sql(self, language_column: str) -> str:
        """Return an SQL condition that is true if this variant handles the language in `language_column`."""
        if self.languages:
            return f"{language_column} in {format_sql_list(self.languages)}"
        return f"{language_column} not in {format_sql_list(self.excluded_languages)}"
