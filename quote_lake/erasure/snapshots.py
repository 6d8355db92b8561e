"""Remove an erased file from the snapshots. Precomputed aggregates keep their published values."""

import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from quote_lake.core.integrity import DamagedFileError
from quote_lake.core.sql_literals import format_sql_string
from quote_lake.reporting.snapshots import write_manifest_and_report
from quote_lake.storage.duckdb_files import is_database_intact, provide_writable_path
from quote_lake.storage.lake import DUCKDB_OFFLINE_CONFIG, Lake
from quote_lake.warehouse.publishing import (
    NIGHTLY_SNAPSHOT_PATTERN,
    SNAPSHOT_STORAGE_OPTION,
    prune_snapshots,
    repair_published_link,
)

# An older reader version may have assigned other ids to the file's documents and quotes.
EXPAND_ERASED_IDS_SQL = """
insert into erased_ids select document_id from documents where file_id in (from erased_ids);
insert into erased_ids select quote_id from quotes where document_id in (from erased_ids);
insert into erased_ids
select speaker_id from citations semi join (from speakers where not is_listed) using (speaker_id)
group by speaker_id having bool_and(document_id in (from erased_ids) or coalesce(quote_id in (from erased_ids), false));
create temp table erased_text as
select concat_ws(' ', title, text) as text from documents where document_id in (from erased_ids);
-- Promote the earliest remaining duplicate to original, or the text would be missing from all counts.
update quotes set duplicate_of = nullif(new_original_id, quote_id)
from (
    select duplicate_of as original_id,
        first(quote_id order by said_on nulls last, quote_id) as new_original_id
    from quotes where duplicate_of in (from erased_ids) and quote_id not in (from erased_ids) group by duplicate_of
)
where duplicate_of = original_id;
"""
# A speaker listed only in an erased roster keeps the attributes from other files, or is deleted if there are none.
UNLIST_SPEAKERS_SQL = """
create temp table unlisted as select speaker_id from speakers where is_listed and name in (from erased_names);
update quotes set party = null, party_source = null where party_source = 'roster' and speaker_id in (from unlisted);
update quotes q set role = null, employer = null
from (from memberships semi join unlisted using (speaker_id)) m
where m.speaker_id = q.speaker_id and (m.role = q.role or m.employer = q.employer);
delete from memberships where speaker_id in (from unlisted);
update speakers set gender = null, gender_source = null
where gender_source = 'roster' and speaker_id in (from unlisted);
update speakers set is_listed = false, aliases = [] where speaker_id in (from unlisted);
update quotes set role_type = null where role is null and party is null and speaker_id in (from unlisted);
update quotes set employer_type = null where employer is null and speaker_id in (from unlisted);
create temp table updated_quotes as from counted_quotes() semi join unlisted using (speaker_id);
update stances s set speaker_type = d.speaker_type, party = d.party, axis = d.axis, gender = d.gender
from updated_quotes d where d.quote_id = s.quote_id;
update tones t set party = d.party, role_type = coalesce(d.role_type, 'unknown')
from updated_quotes d where d.quote_id = t.quote_id;
delete from stance_shares where speaker_id in (from unlisted);
insert into erased_ids from unlisted anti join citations using (speaker_id);
"""
CITATIONS_SQL = "create temp table citations as select speaker_id, document_id, quote_id from quotes;"
# These tables do not record which attributes came from a roster, so a speaker of an erased roster loses them all.
INDIRECT_CITATIONS_SQL = """
insert into citations select speaker_id, document_id, null from reported_speech;
create temp table roster_speakers as select speaker_id from speakers where is_listed and name in (from erased_names);
update reported_speech set party = null, role = null, employer = null where speaker_id in (from roster_speakers);
update cited_sources set party = null, gender = null where speaker_id in (from roster_speakers);
"""
CLEAR_ROSTER_ATTRIBUTES_SQL = """
update quotes set is_politician = false where speaker_id in (from roster_speakers);
update speakers set wikidata_id = null where speaker_id in (from roster_speakers);
"""
# An offender is the text "subject: value", and can name files and speakers without their ids.
ERASE_OFFENDERS_SQL = """
create temp table erased_mentions as
select path as mention from files where file_id in (from erased_ids)
union select unnest([name] || aliases) from speakers where speaker_id in (from erased_ids)
union from erased_names;
create temp table erased_offenders as
select offender from (select unnest(offenders) as offender from check_results)
where split_part(offender, ': ', 1) in (from erased_ids)
    or exists (from erased_mentions where contains(offender, mention));
update check_results set offenders = list_filter(offenders, lambda offender: not list_contains(erased, offender))
from (select coalesce(list(offender), []) as erased from erased_offenders);
"""
# A snapshot does not record where a merged name came from, so any erased document that cites its speaker removes it.
ERASE_MERGED_NAMES_SQL = """
create temp table erased_merges as
select speaker_id, merged_name from speaker_merges
where merged_name in (from erased_names)
    or speaker_id in (select speaker_id from citations where document_id in (from erased_ids));
insert into erased_names select merged_name from erased_merges;
update speakers set aliases = list_filter(aliases, lambda alias: not list_contains(merged_names, alias))
from (select speaker_id, list(merged_name) as merged_names from erased_merges group by speaker_id) merges
where merges.speaker_id = speakers.speaker_id;
update speaker_merges set merged_name = null where merged_name in (from erased_names);
"""
TABLE_COLUMNS_SQL = """
select table_name, list(column_name)
from duckdb_columns() semi join duckdb_tables() using (table_oid)
where database_name = current_database() group by table_name
"""


def erase_from_snapshots(lake: Lake, ids: set[str], listed_names: Collection[str] = ()) -> set[str]:
    """Delete the older nightly snapshots, and rewrite the newest and the frozen ones without the rows of `ids`.

    `listed_names` are the names that only an erased roster listed. Returns the ids of the speakers who occurred
    only in the erased files.
    """
    erased_speaker_ids: set[str] = set()
    repair_published_link(lake)
    prune_snapshots(lake, keep_count=1)
    for file in lake.snapshots_directory.glob("*/lake.duckdb"):
        if not is_database_intact(lake, file):
            raise DamagedFileError(file, "Restore it from a backup or delete its directory, then forget again.")
        with TemporaryDirectory(dir=lake.warehouse_file.parent) as temporary_directory:
            speaker_ids = _erase_from_snapshot(file, ids, listed_names, Path(temporary_directory))
        if speaker_ids is not None and not NIGHTLY_SNAPSHOT_PATTERN.fullmatch(file.parent.name):
            write_manifest_and_report(file.parent)
        elif speaker_ids:
            erased_speaker_ids = speaker_ids
    return erased_speaker_ids


def _erase_from_snapshot(
    file: Path, ids: set[str], listed_names: Collection[str], temporary_directory: Path
) -> set[str] | None:
    """Rewrite the snapshot `file` without the rows of `ids`, and return the ids of the deleted speakers.

    Returns None, and leaves `file` byte-identical, if it contains none of the erased files.
    """
    edited_file = shutil.copyfile(file, temporary_directory / "edited.duckdb")
    with provide_writable_path(edited_file) as path, duckdb.connect(path, config={**DUCKDB_OFFLINE_CONFIG}) as db:
        db.execute("create temp table erased_ids as select unnest(?::text[]) as id", [sorted(ids)])
        if not db.sql("from files where file_id in (from erased_ids)").fetchall():
            return None
        db.execute("create temp table erased_names as select unnest(?::text[])", [sorted(listed_names)])
        # A snapshot of release 0.1.0 has no reported_speech, speaker_merges or wikidata_id.
        columns_by_table = dict(db.sql(TABLE_COLUMNS_SQL).fetchall())
        db.execute(CITATIONS_SQL)
        if "reported_speech" in columns_by_table:
            db.execute(INDIRECT_CITATIONS_SQL)
        if "wikidata_id" in columns_by_table["speakers"]:
            db.execute(CLEAR_ROSTER_ATTRIBUTES_SQL)
        db.execute(UNLIST_SPEAKERS_SQL + EXPAND_ERASED_IDS_SQL)
        if "speaker_merges" in columns_by_table:
            db.execute(ERASE_MERGED_NAMES_SQL)
        db.execute(ERASE_OFFENDERS_SQL)
        speaker_ids = set(
            db.sql("select speaker_id from speakers where speaker_id in (from erased_ids)").pl().to_series()
        )
        for table, columns in columns_by_table.items():
            for column in (column for column in columns if "_id" in column and column != "story_id"):
                db.execute(f"delete from {table} where {column}::text in (from erased_ids)")
            # A dossier or a bill takes its title from a document, but has no reference to that document.
            if "title" in columns and "document_id" not in columns:
                is_erased = "exists (from erased_text where contains(text, title))"
                db.execute(f"update {table} set title = null where {is_erased}")
        # Copy to a new file, because deleted rows stay readable in the free blocks of the old one.
        clean_file = temporary_directory / file.name
        with provide_writable_path(clean_file) as clean_path:
            db.execute(f"attach {format_sql_string(clean_path)} as clean ({SNAPSHOT_STORAGE_OPTION})")
            db.execute("copy from database edited to clean; detach clean")
    clean_file.chmod(0o444)
    clean_file.replace(file)
    return speaker_ids
