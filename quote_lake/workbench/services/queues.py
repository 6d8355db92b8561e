"""Labelling queues: the order in which quotes are shown to a labeller."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from heapq import merge
from itertools import chain

from quote_lake.models.registry import TASKS
from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from quote_lake.workbench.services.codings import ADJUDICATION_QUEUE, group_codings
from quote_lake.workbench.services.questions import BILLS_TARGET, LabelQuestion
from quote_lake.workbench.services.snapshot import SnapshotReader

QUEUE_TITLES = {
    "informative": "Most informative",
    "audit": "Random audit",
    "second": "Second labeller",
    "verify": "Dissent and change",
    ADJUDICATION_QUEUE: "Adjudication",
}
BLIND_QUEUES = ("audit", "second", "verify")
"""The queues that must not show, or link to, a prediction or another person's label."""
INITIAL_BATCH_SIZE = 500
MAX_UNMARKED_ITEMS = 10_000
NO_PREDICTION_SQL = "null as predicted_label, null as probability"
SOURCE_FILTER_SQL = "($source::text is null or source = $source)"


@dataclass(frozen=True)
class QueueItem:
    quote_id: str
    target: str | None
    document_id: str
    audit_rank: str = ""
    predicted_label: str | None = None
    probability: float | None = None


def list_queue_names(question: LabelQuestion) -> list[str]:
    return [name for name in QUEUE_TITLES if name != "verify" or question.task == "stance"]


@dataclass(frozen=True)
class LabelQueue:
    name: str
    question: LabelQuestion
    source: str | None

    @property
    def is_blind(self) -> bool:
        return self.name in BLIND_QUEUES

    def get_next_item(
        self, snapshot: SnapshotReader, log: DecisionLog, author: str, skipped_ids: set[str]
    ) -> QueueItem | None:
        """Return the next item for `author`, or None if the queue is empty.

        Human labels and off-topic marks come from `log`, because `snapshot` has them only as of the last run.
        """
        marks = log.get_active_decisions(kind="off_topic")
        is_off_topic = {mark.subject_id: mark.value == "true" for mark in marks}
        answers = self.question.select_answers(log.get_active_decisions(kind="label", task=self.question.task))
        items: Iterable[QueueItem]
        if self.name == ADJUDICATION_QUEUE:
            disputes = [coding.standing_label for coding in group_codings(answers) if coding.is_disputed]
            items, answers = self._fetch_labelled_items(snapshot, disputes), []
        elif self.name == "second":
            items, answers = (
                self._fetch_labelled_items(snapshot, answers),
                [label for label in answers if label.is_by(author)],
            )
        else:
            undone_answers = self.question.select_answers(log.get_undone_decisions(kind="label", queue=self.name))
            unmarked_ids = frozenset(
                mark.subject_id
                for mark in marks + log.get_undone_decisions(kind="off_topic")
                if not is_off_topic.get(mark.subject_id)
            )
            items = chain(
                self._fetch_labelled_items(snapshot, [label for label in undone_answers if label.is_by(author)]),
                merge(
                    self._fetch_unmarked_items(snapshot, unmarked_ids),
                    self._iter_candidates(snapshot),
                    key=lambda item: item.audit_rank,
                ),
            )
        answered = {(label.subject_id, label.target) for label in answers}
        open_items = (
            item
            for item in items
            if (item.quote_id, item.target) not in answered
            and not is_off_topic.get(item.quote_id, is_off_topic.get(item.document_id))
            # Skipping hard cases would bias the audit's random sample.
            and (self.name == "audit" or item.quote_id not in skipped_ids)
        )
        return next(open_items, None)

    def prefetch_items(self, snapshot: SnapshotReader) -> None:
        """Compute and cache the first batch, which is too slow to do during a request."""
        next(self._iter_candidates(snapshot), None)

    def _fetch_labelled_items(self, snapshot: SnapshotReader, labels: list[Decision]) -> list[QueueItem]:
        """Return the item of each of `labels` whose quote is in `snapshot` and matches the source filter."""
        if not labels:
            return []
        sql = f"""select quote_id, document_id from quotes
            where quote_id in (select unnest($ids::text[])) and {self._source_filter}"""
        document_ids = dict(snapshot.fetch_rows(sql, ids=[label.subject_id for label in labels], source=self.source))
        return [
            QueueItem(label.subject_id, label.target, document_ids[label.subject_id])
            for label in labels
            if label.subject_id in document_ids
        ]

    def _fetch_unmarked_items(self, snapshot: SnapshotReader, ids: frozenset[str]) -> list[QueueItem]:
        """Return the quotes that are off topic in `snapshot` but whose mark, on one of `ids`, is withdrawn.

        They have no prediction and are in no sampling frame until the next run.
        """
        if not ids or self.name == "verify":
            return []
        condition = "is_off_topic and (quote_id in $ids or document_id in $ids)"
        fetch = partial(
            self._fetch_items, snapshot, self._unpredicted_sql, condition, MAX_UNMARKED_ITEMS, ids=list(ids)
        )
        return snapshot.get_or_compute((self, ids), fetch)

    def _iter_candidates(self, snapshot: SnapshotReader) -> Iterator[QueueItem]:
        """Yield the queue's items from its head, in batches of increasing size."""
        start, size = 0, INITIAL_BATCH_SIZE
        while True:
            batch = snapshot.get_or_compute((self, size), partial(self._fetch_batch, snapshot, size))
            yield from batch[start:]
            if len(batch) < size:
                return
            start, size = size, size * 4

    def _fetch_batch(self, snapshot: SnapshotReader, size: int) -> list[QueueItem]:
        predictions_sql = f"""select quote_id, target, label as predicted_label, probability
            from predictions where task = $task and {self._target_filter}"""
        if self.name == "verify":
            candidates_sql = f"""select quote_id, target, {NO_PREDICTION_SQL}, priority
                from stances_to_verify where {self._target_filter}"""
        elif self.name == "audit" and self.question.task == "stance":
            candidates_sql = f"""select quote_id, target, {NO_PREDICTION_SQL}
                from quote_targets where is_in_frame and {self._target_filter}"""
        elif snapshot.fetch_row(f"{predictions_sql} limit 1", **vars(self.question)):
            candidates_sql = predictions_sql
        else:
            candidates_sql = self._unpredicted_sql
        return self._fetch_items(snapshot, candidates_sql, "not is_off_topic", size)

    def _fetch_items(
        self, snapshot: SnapshotReader, candidates_sql: str, condition: str, size: int, **parameters: object
    ) -> list[QueueItem]:
        """Return the first `size` rows of `candidates_sql` that meet `condition`, in the queue's order."""
        is_audit = self.name == "audit"
        # The corrected shares depend on the audit order. The informative order must differ from it, or labels given
        # with the prediction visible would fill the audit sample.
        order = {"audit": "sort_rank", "verify": "priority"}.get(self.name, "probability, hash(quote_id), target")
        rows = snapshot.fetch_rows(
            f"""select quote_id, target, document_id,
                {"audit_rank(quote_id, coalesce(target, $task))" if is_audit else "''"} as sort_rank,
                predicted_label, probability
            from ({candidates_sql}) s
            join listing using (quote_id)
            anti join (from labels where task = $task and origin = 'imported' and not $is_audit) l
                on l.quote_id = s.quote_id and l.target is not distinct from s.target
            where {condition} and not is_chair and {self._source_filter}
            order by {order} limit $size""",
            **vars(self.question),
            **parameters,
            source=self.source,
            sources=[source for task in TASKS.get(self.question.task, []) for source in task.sources],
            size=size,
            is_audit=is_audit,
        )
        return [QueueItem(*row[:4]) if self.is_blind else QueueItem(*row) for row in rows]

    @property
    def _unpredicted_sql(self) -> str:
        """The SQL for every quote that a model would be applied to."""
        if self.question.target == BILLS_TARGET:
            return f"""select distinct quote_id, target, {NO_PREDICTION_SQL}
                from labels where task = $task and {self._target_filter}"""
        columns = f"quote_id, $target::text as target, {NO_PREDICTION_SQL}"
        if self.question.topic:
            # A quote whose article matches a topic needs evidence of its own before it can have a stance.
            evidence_filter = "found_by <> 'document'" if self.question.task == "stance" else "true"
            return f"select {columns} from quote_topics where topic = $topic and {evidence_filter}"
        return f"select {columns} from listing where source in $sources"

    @property
    def _target_filter(self) -> str:
        if self.question.target == BILLS_TARGET:
            return "target not in (select target from targets)"
        return "target is not distinct from $target"

    @property
    def _source_filter(self) -> str:
        """The rows of a label file are not a sample of any population, so the audit excludes them."""
        return SOURCE_FILTER_SQL + (" and source <> 'labels'" if self.name == "audit" else "")
