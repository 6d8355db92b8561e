"""The language model's answers, and where they differ from people's labels."""

from typing import Any

from quote_lake.workbench.services.snapshot import SnapshotReader

MAX_DISAGREEMENTS = 200
DISAGREEMENTS_SQL = f"""
select
    a.quote_id, q.text, l.label as human_label, a.label as model_label, a.evidence, count(*) over () as total_count
from llm_annotations a
join standing_labels l on l.quote_id = a.quote_id and l.task = a.task and l.target is not distinct from a.target
join quotes q on q.quote_id = a.quote_id
where a.task = $task and a.target is not distinct from $target and l.origin <> 'rule' and l.label <> a.label
order by count(*) over (partition by l.label, a.label) desc, l.label, a.label, a.quote_id
limit {MAX_DISAGREEMENTS}
"""


def fetch_annotations(snapshot: SnapshotReader, quote_id: str) -> list[Any]:
    return _fetch_rows(snapshot, "from llm_annotations where quote_id = $id order by task, target", id=quote_id)


def fetch_annotated_questions(snapshot: SnapshotReader) -> list[Any]:
    """Return the task and target of each question on which answers can be compared with people's labels."""
    return _fetch_rows(
        snapshot, "select distinct task, target from llm_agreement where compared > 0 order by task <> 'stance', 1, 2"
    )


def fetch_revisions(snapshot: SnapshotReader, task: str, target: str | None) -> list[Any]:
    sql = "from llm_agreement where task = $task and target is not distinct from $target order by revision desc"
    return _fetch_rows(snapshot, sql, task=task, target=target)


def fetch_disagreements(snapshot: SnapshotReader, task: str, target: str | None) -> list[Any]:
    """Return the quotes whose answer differs from their label, the most frequent pair of labels first."""
    return _fetch_rows(snapshot, DISAGREEMENTS_SQL, task=task, target=target)


def _fetch_rows(snapshot: SnapshotReader, sql: str, **parameters: object) -> list[Any]:
    """Run `sql`, unless the snapshot was published by release 0.1.0 and so lacks the annotator's tables."""
    tables_sql = "from duckdb_tables() where table_name = 'llm_annotations'"
    has_tables = snapshot.get_or_compute("has annotations", lambda: bool(snapshot.fetch_row(tables_sql)))
    return snapshot.fetch_rows(sql, **parameters) if has_tables else []
