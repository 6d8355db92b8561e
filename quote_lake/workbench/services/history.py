"""Decisions of the public log, with the names of their subjects."""

from collections.abc import Iterable
from typing import Any

from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from quote_lake.workbench.services.snapshot import SnapshotReader

SUBJECTS_SQL = """
select quote_id as subject_id, 'quote' as type, left(text, 500) as name from quotes where quote_id in $ids
union all
select document_id, 'document', coalesce(title, left(text, 500)) from documents where document_id in $ids
union all
select speaker_id, 'speaker', name from speakers where speaker_id in $ids
"""
MERGED_SPEAKERS_SQL = """
select merged_id as subject_id, 'speaker' as type, merged_name as name from speaker_merges
where merged_id in $ids and merged_name is not null
"""


def fetch_subjects(snapshot: SnapshotReader, decisions: Iterable[Decision]) -> dict[str, Any]:
    """Return the `type` and `name` of each quote, document and speaker that `decisions` refer to, by id."""
    decisions = list(decisions)
    merged_into_ids = [decision.value for decision in decisions if decision.kind == "merge"]
    sql = f"{SUBJECTS_SQL} union all {MERGED_SPEAKERS_SQL}" if merged_into_ids else SUBJECTS_SQL
    ids = [decision.subject_id for decision in decisions] + merged_into_ids
    return {row.subject_id: row for row in snapshot.fetch_rows(sql, ids=ids)} if ids else {}


def list_speaker_merges(snapshot: SnapshotReader, log: DecisionLog, speaker_id: str) -> list[Decision]:
    """Return the latest merge or split of `speaker_id`, and of every speaker who is or was merged into them."""
    merges = log.get_active_decisions(kind="merge")
    if not merges:
        return []
    rows = snapshot.fetch_rows("select merged_id from speaker_merges where speaker_id = $id", id=speaker_id)
    ids = {speaker_id, *(row.merged_id for row in rows)}
    latest_merges = {merge.subject_id: merge for merge in merges}.values()
    return [merge for merge in latest_merges if {merge.subject_id, merge.value} & ids]
