"""Single-query lookups in a snapshot: filter choices, speakers, labels, files and documents."""

from typing import Any

from quote_lake.schemas.pages import Box
from quote_lake.workbench.services.snapshot import SnapshotReader

FILTER_CHOICES_SQL = """
select
    (select list(distinct party order by party) from quotes where party is not null) as party,
    (select list(distinct source order by source) from quotes) as source,
    (select list(topic order by topic) from topics) as topic,
    (select list(target order by target) from targets) as target
"""
REDACTED_BOXES_SQL = "select x0, y0, x1, y1 from redactions where document_id = $id and page = $page and x0 is not null"
SIMILAR_SPEAKERS_SQL = """
with candidates as (
    select
        speaker_id, name,
        jaro_winkler_similarity(lower(name), query_name) + contains(lower(name), query_name)::int as similarity
    from speakers, (select lower(coalesce($name, name)) as query_name from speakers where speaker_id = $id)
    where speaker_id <> $id and similarity > 0.8
    order by similarity desc, speaker_id limit 6
)
select speaker_id, name, count(position) as quote_count, max(party) as party
from candidates left join listing using (speaker_id)
group by speaker_id, name, similarity
order by similarity desc, speaker_id
"""
SPEAKER_NAMES_SQL = """
select name from speakers
where contains(name_key(name), name_key($text::text))
group by name order by bool_or(is_listed) desc, name limit 12
"""
DOCUMENTS_BY_TITLE_SQL = """
select document_id, title, source, published_on from documents
where source <> 'labels' and contains(lower(title), lower($title))
order by published_on desc, document_id limit 12
"""


def fetch_filter_choices(snapshot: SnapshotReader) -> Any:
    """Return one row that lists the values of the party, source, topic and target filters."""
    return snapshot.get_or_compute(FILTER_CHOICES_SQL, lambda: snapshot.fetch_row(FILTER_CHOICES_SQL))


def fetch_speaker(snapshot: SnapshotReader, speaker_id: str) -> Any:
    """Return the row of `speaker_id`, or None if there is no such speaker."""
    return snapshot.fetch_row("from speakers where speaker_id = $id", id=speaker_id)


def fetch_merge_target(snapshot: SnapshotReader, merged_id: str) -> str | None:
    """Return the id of the speaker whom `merged_id` was merged into, or None."""
    row = snapshot.fetch_row("select speaker_id from speaker_merges where merged_id = $id", id=merged_id)
    return str(row.speaker_id) if row else None


def search_speaker_names(snapshot: SnapshotReader, text: str) -> list[str]:
    """Return the names of the speakers that contain `text`, ignoring case and accents. Roster members come first."""
    return [row.name for row in snapshot.fetch_rows(SPEAKER_NAMES_SQL, text=text)]


def fetch_similar_speakers(snapshot: SnapshotReader, speaker_id: str, name: str | None) -> list[Any]:
    """Return the other speakers whose names are most similar to `name`, by default the name of `speaker_id`."""
    return snapshot.fetch_rows(SIMILAR_SPEAKERS_SQL, id=speaker_id, name=name)


def fetch_labels(snapshot: SnapshotReader, quote_id: str) -> list[Any]:
    """Return the labels of `quote_id` from files and rules. The decision log has the current human labels."""
    return snapshot.fetch_rows(
        "from labels where quote_id = $id and origin <> 'human' order by task, target, origin", id=quote_id
    )


def fetch_file(snapshot: SnapshotReader, file_id: str) -> Any:
    return snapshot.fetch_row("from files where file_id = $id", id=file_id)


def fetch_redacted_boxes(snapshot: SnapshotReader, document_id: str, page: int) -> list[Box]:
    return [Box(*row) for row in snapshot.fetch_rows(REDACTED_BOXES_SQL, id=document_id, page=page)]


def search_documents_by_title(snapshot: SnapshotReader, title: str) -> list[Any]:
    """Return the newest documents whose title contains `title`, ignoring case."""
    return snapshot.fetch_rows(DOCUMENTS_BY_TITLE_SQL, title=title)
