"""Decide which quotes the annotator is asked about, within a budget, and build their requests."""

from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from quote_lake.core.labels import MULTILINGUAL
from quote_lake.core.sql_literals import format_sql_list, format_sql_string
from quote_lake.models.annotator.codebook import Codebook
from quote_lake.models.annotator.contexts import CONTEXT_RELATIONS, load_contexts
from quote_lake.models.annotator.examples import ExamplePicker
from quote_lake.models.annotator.prompts import Question, Request, shorten_text
from quote_lake.models.annotator.store import ResponseStore
from quote_lake.models.datasets import queries
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.encoders.vector_cache import VectorCache
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.registry import TASKS, find_task
from quote_lake.models.tasks.base import Task
from quote_lake.settings.topics import merge_bundled_topics
from quote_lake.warehouse.database import Warehouse

PLANNING_RELATIONS = (*queries.INPUT_RELATIONS, *CONTEXT_RELATIONS, "type_rules")
STANCE_BUDGET_WEIGHT = 10
"""A stance queue gets this many requests for each one that a queue of another task gets."""
MAX_TEXT_CHARS = 6000
TASKS_WITHOUT_CONTEXT = ("role", "employer")
"""Their labels are read from the attribution, so the surrounding text would give the answer away."""
QUESTION_KEY, SUBJECT_KEY = ["task", "target"], ["task", "target", "quote_id"]
LABELLED_TASKS_SQL = "select task from standing_labels where origin <> 'rule' union select task from stage.requests"


@dataclass(frozen=True)
class RequestPlanner:
    warehouse: Warehouse
    store: ResponseStore

    @cached_property
    def codebook(self) -> Codebook:
        warehouse = self.warehouse
        types = warehouse.fetch_frame("select field, list(distinct type order by type) from type_rules group by field")
        return Codebook(merge_bundled_topics(warehouse.settings.topics), dict(types.rows()))

    @cached_property
    def task_names(self) -> list[str]:
        warehouse = self.warehouse
        names = warehouse.settings.llm.tasks
        selected_names = {"stance", *warehouse.fetch_frame(LABELLED_TASKS_SQL)["task"]} if names is None else names
        return [name for name in TASKS if name in selected_names]

    @cached_property
    def questions(self) -> dict[tuple[str, str | None], Question]:
        """The current question of each task and target that has subjects."""
        settings, questions = self.warehouse.settings, {}
        label_counts = self._all_subjects.group_by(QUESTION_KEY).agg(pl.col("is_labelled").sum())
        for task, target, label_count in label_counts.rows():
            if question := self.codebook.build_question(task, target):
                example_count = settings.llm.examples if label_count >= settings.models.min_labels else 0
                questions[task, target] = replace(question, example_count=example_count)
        return questions

    def load_subjects(self) -> pl.DataFrame:
        """Return a row per quote and question, with the state of its request in the store. Duplicates share a row."""
        versions = pl.DataFrame(
            [(*key, question.prompt_version) for key, question in self.questions.items()],
            dict.fromkeys([*QUESTION_KEY, "prompt_version"], pl.String),
            orient="row",
        )
        histories = pl.DataFrame(
            [
                (*key, history.latest.label, history.latest.failure, history.is_final)
                for key, history in self.store.get_histories().items()
            ],
            dict.fromkeys(["quote_id", "prompt_version", "answer", "failure"], pl.String) | {"is_final": pl.Boolean},
            orient="row",
        )
        samples = pl.DataFrame(
            list(self.store.get_samples()), dict.fromkeys(["quote_id", *QUESTION_KEY], pl.String), orient="row"
        )
        return (
            self._all_subjects.join(versions, QUESTION_KEY, nulls_equal=True)
            .join(histories, ["quote_id", "prompt_version"], "left")
            .join(samples.with_columns(is_sampled=True), SUBJECT_KEY, "left", nulls_equal=True)
            .with_columns(pl.col("is_final", "is_sampled").fill_null(False))
        )

    def plan_requests(self, budget: int) -> list[Request]:
        """Return up to `budget` unanswered requests, and record which of them form the sample."""
        selected = select_subjects(self.load_subjects(), budget)
        samples = selected.filter("is_sample").select(SUBJECT_KEY).rows()
        self.store.add_samples((quote_id, self.questions[task, target]) for task, target, quote_id in samples)
        pending = selected.filter(~pl.col("is_final")).unique(SUBJECT_KEY)
        contexts = load_contexts(self.warehouse, set(pending["quote_id"]))
        requests = [
            request
            for (name, language), rows in pending.group_by("task", "language")
            if (task := find_task(str(name), language))
            for request in self._build_requests(self._create_corpus(task, str(language)), rows, contexts)
        ]
        # Requests with the same prefix are adjacent, so that a server's cache of it is reused. Earlier failures come
        # last, so that they cannot block the rest.
        failed_keys = set(pending.drop_nulls("failure").select("quote_id", "prompt_version").rows())
        return sorted(
            requests,
            key=lambda request: (
                request.key in failed_keys,
                request.question.task != "stance",
                request.question.prompt_version,
                request.examples,
                request.quote_id,
            ),
        )

    @cached_property
    def _all_subjects(self) -> pl.DataFrame:
        variants = [task for name in self.task_names or ["stance"] for task in TASKS[name]]
        subjects = pl.concat(self.warehouse.fetch_frame(_build_subjects_sql(task)) for task in variants)
        return subjects.filter(pl.col("task").is_in(self.task_names))

    def _create_corpus(self, task: Task, language: str) -> TrainingCorpus[Task]:
        features = FeatureProvider(self.warehouse.settings.models, VectorCache(self.warehouse.lake))
        return TrainingCorpus(self.warehouse, features, task, MULTILINGUAL if task.is_multilingual else language)

    def _build_requests(
        self, corpus: TrainingCorpus[Task], subjects: pl.DataFrame, contexts: dict[str, dict[str, str]]
    ) -> list[Request]:
        task, db = corpus.task, corpus.warehouse.db
        db.register("planned_subjects", subjects.select("quote_id", "target"))
        rows = task.prepare_rows(corpus.load_rows("select quote_id, target::text as target from planned_subjects"))
        db.unregister("planned_subjects")
        picker = ExamplePicker(corpus)
        return [
            Request(
                question := self.questions[task.name, target],
                quote_id,
                shorten_text(text, MAX_TEXT_CHARS),
                {} if task.name in TASKS_WITHOUT_CONTEXT else contexts[quote_id],
                picker.pick_examples(question, quote_id, story) if question.example_count else (),
            )
            for quote_id, target, text, story in rows.select("quote_id", "target", "text", "story").rows()
        ]


def select_subjects(subjects: pl.DataFrame, budget: int) -> pl.DataFrame:
    """Return the rows of `subjects` to ask about, of which at most `budget` distinct ones need a request.

    Each scope has three queues, which take turns: the labelled quotes, which score the annotator; a diverse sample;
    and the quotes whose predictions are least certain. The last two ignore people's labels, so that an audited quote is
    predicted in the same way as any other. Their rows have `is_sample`.
    """
    scope = ["task", "scope", "language"]
    subjects = subjects.sort("random_key", "target").with_columns(has_failed=pl.col("failure").is_not_null())
    unsampled = subjects.filter(
        (pl.col("source") != "labels") | ~pl.col("is_labelled"), ~(pl.col("is_sampled") & pl.col("is_final"))
    ).with_columns(is_sample=True)
    # Rows of label files come first. Then each story and each speaker gets one quote before any gets two.
    repetition = pl.max_horizontal(pl.col(column).cum_count().over(*scope, column) for column in ("story", "speaker"))
    queues = [
        subjects.filter("is_labelled", ~pl.col("is_final")).with_columns(is_sample=False, priority=0.0),
        unsampled.with_columns(priority=pl.when(source="labels").then(0.0).otherwise(repetition)),
        unsampled.drop_nulls("probability").with_columns(priority="probability"),
    ]
    turn = pl.int_range(1, pl.len() + 1).over(scope) * pl.when(task="stance").then(1).otherwise(STANCE_BUDGET_WEIGHT)
    ordered = pl.concat(
        queue.sort("has_failed", "priority", maintain_order=True).with_columns(turn=turn) for queue in queues
    ).sort("turn", *scope, maintain_order=True)
    needs_request = ~pl.col("is_final") & pl.struct(SUBJECT_KEY).is_first_distinct()
    return ordered.filter(needs_request.cum_sum() <= budget)


def _build_subjects_sql(task: Task) -> str:
    """Return SQL for the quotes that `task` predicts, with each duplicate replaced by its original."""
    name = format_sql_string(task.name)
    originals_sql = f"""
        select coalesce(duplicate_of, quote_id) as quote_id, target, bool_or(l.label is not null) as is_labelled
        from ({queries.build_subjects_sql(task)}) s
        join quotes using (quote_id)
        left join (
            select quote_id as labelled_id, target as labelled_target, label from standing_labels
            where task = {name} and origin in {format_sql_list(task.validation_origins)}
        ) l on labelled_id = quote_id and labelled_target is not distinct from target
        group by 1, 2
    """
    return f"""
        select
            {name} as task, s.quote_id, s.target::text as target, scope, language, source, story, speaker, is_labelled,
            list_max(p.probabilities) as probability, hash(s.quote_id) as random_key
        from ({queries.build_quote_metadata_sql(task, originals_sql)}) s
        left join (from model.predictions where task = {name} and alias = {format_sql_string(task.aliases[-1])}) p
            on p.quote_id = s.quote_id and p.target is not distinct from s.target
    """
