import hashlib
import json
import tarfile
from pathlib import Path

import dagster as dg
import pytest

from quote_lake.core.errors import LakeError
from quote_lake.erasure.run_history import erase_run_history
from quote_lake.erasure.selection import ErasureSelection
from quote_lake.erasure.snapshots import erase_from_snapshots
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.reporting.snapshots import connect_to_snapshot, freeze_snapshot
from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.lake import Lake
from tests.support.inbox import FIRST_RUN_FILES, build_article_text
from tests.support.lakes import build_lake, build_zip, find_files_containing, invoke_cli, query_lake, write_inbox_files

ERASED_ARTICLE = (
    build_article_text("Kobberkedlen koger", "Kobberkedlen er gemt under gulvet hos mig", "Viggo Kobberkedlen")
    + "\n\nIfølge Ulla Kobberkedlen er kælderen helt tom.\n"
)
RETAINED_ARTICLE = build_article_text("Færgen sejler", "Færgen skal sejle hver eneste time")


def test_forget_erases_all_data_of_a_file_and_blocks_its_hash(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    lake = build_lake(
        tmp_path / "why?",
        FIRST_RUN_FILES | {"news/dump.zip": build_zip({"a.txt": ERASED_ARTICLE, "b.txt": RETAINED_ARTICLE})},
    )
    frozen_directory = freeze_snapshot(lake, "thesis")
    for quote_id, text in query_lake(lake, "select quote_id, text from quotes where source = 'news'"):
        DecisionLog(lake).add_decisions(Decision("span", quote_id, text.split()[0], "ann", task="employer"))
    assert {path.split("/")[0] for path in find_files_containing(lake, "Kobberkedlen")} - {"report.html"} == {
        *("raw", "parquet", "work", "snapshots", "decisions.sqlite")
    }

    result = invoke_cli(lake, "forget", lake.inbox / "news/dump.zip/a.txt", "--skip-models", "--yes")

    assert result.exit_code == 0, result.output
    assert find_files_containing(lake, "Kobberkedlen") == []
    assert not lake.get_raw_path(hashlib.sha256((lake.inbox / "news/dump.zip").read_bytes()).hexdigest()).exists()
    for snapshot in (None, "thesis"):
        with connect_to_snapshot(lake, snapshot) as db:
            assert db.sql("select title from articles order by 1").fetchall() == [("Broen åbner",), ("Færgen sejler",)]
            assert db.sql("from duckdb_columns() where not internal and comment is null").fetchall() == []
    with dg.DagsterInstance.from_config(str(lake.dagster_home)) as instance:
        assert [run.is_success for run in instance.get_runs()] == [True, True]
    assert invoke_cli(lake, "verify").exit_code == 0
    manifest = json.loads((frozen_directory / "manifest.json").read_text())
    assert manifest["sha256"] == hashlib.sha256((frozen_directory / "lake.duckdb").read_bytes()).hexdigest()
    assert len(DecisionLog(lake).get_active_decisions(kind="span")) == 2
    arrivals = ingest_inbox(write_inbox_files(lake, {"news/renamed.txt": ERASED_ARTICLE}))
    (renamed,) = (arrival for arrival in arrivals if arrival.path == "news/renamed.txt")
    assert (renamed.status, renamed.reading_id) == ("skipped", None)
    assert find_files_containing(lake, "Kobberkedlen") == []


def test_the_previews_of_release_0_1_0_and_exception_messages_are_erased_from_runs_that_stay(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "compatibility/1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    lake = Lake(tmp_path / "lake")

    @dg.asset
    def failing_asset():
        raise ValueError(ERASED_ARTICLE)

    def list_event_types(instance):
        return [[entry.dagster_event_type for entry in instance.all_logs(run.run_id)] for run in instance.get_runs()]

    with dg.DagsterInstance.from_config(str(lake.dagster_home)) as instance:
        dg.materialize([failing_asset], instance=instance, raise_on_error=False)
        event_types = list_event_types(instance)
        metadata = instance.get_latest_materialization_event(dg.AssetKey("quotes")).asset_materialization.metadata
    stored_texts = ["Kobberkedlen", json.dumps(metadata["preview"].records[0].data["text"])]

    def find_stored_texts():
        contents = [path.read_bytes() for path in lake.dagster_directory.rglob("*.db*")]
        return [text for text in stored_texts if any(text.encode() in content for content in contents)]

    assert find_stored_texts() == stored_texts
    erase_run_history(lake)
    assert find_stored_texts() == []
    with dg.DagsterInstance.from_config(str(lake.dagster_home)) as instance:
        assert list_event_types(instance) == event_types
        event = instance.get_latest_materialization_event(dg.AssetKey("quotes"))
        assert event.asset_materialization.metadata.keys() == metadata.keys() - {"preview"}


def test_forgetting_a_roster_keeps_only_speaker_attributes_from_other_files(tmp_path):
    roster = "name,aliases,gender,party,role,wikidata_id\nViggo Kobberkedlen,,male,Broen,,\n"
    roster += "Signe Havrekær,Signe Kobberkedlen,female,Broen,Kobberkedlens vogter,Q999999901\n"
    other_roster = "name,party\nUlrik Porsehede,Værnet\n"
    labels = "text,task,label,target,speaker,language\nStram reglerne nu,stance,for,national_policy,Signe Havrekær,da\n"
    rosters = {"reference/roster.csv": roster, "reference/other.csv": other_roster}
    lake = build_lake(tmp_path, rosters | {"news/a.txt": RETAINED_ARTICLE, "labels/stances.csv": labels})
    freeze_snapshot(lake, "thesis")
    assert query_lake(lake, "select distinct party, role from quotes") == [("Broen", "Kobberkedlens vogter")]
    assert query_lake(lake, "select party, gender from stances") == [("Broen", "female")]
    assert query_lake(lake, "select max(wikidata_id) from speakers") == [("Q999999901",)]

    assert invoke_cli(lake, "forget", "reference/roster.csv", "--skip-models", "--yes").exit_code == 0

    assert find_files_containing(lake, "Kobberkedlen") == []
    for snapshot in (None, "thesis"):
        with connect_to_snapshot(lake, snapshot) as db:
            speaker_rows = db.sql("select distinct speaker_name, party, role, role_type from quotes").fetchall()
            assert speaker_rows == [("Signe Havrekær", None, None, None)]
            assert db.sql("select party, gender from stances").fetchall() == [("unknown", "unknown")]
            assert db.sql("select distinct is_politician from quotes").fetchall() == [(False,)]
            assert db.sql("select max(wikidata_id) from speakers").fetchall() == [(None,)]
            assert db.sql("from stance_shares where speaker_id is not null and party = 'Broen'").fetchall() == []
            assert db.sql("select name, gender, is_listed from speakers order by 1").fetchall() == [
                ("Signe Havrekær", None, False),
                ("Ulrik Porsehede", None, True),
            ]


def test_forget_may_empty_a_table_but_does_not_accept_an_unrelated_row_drop(tmp_path):
    labels = "text,task,label,language\nDet er godt,polarity,positive,da\n"
    second_row = "Det er skidt,polarity,negative,da\n"
    lake = build_lake(
        tmp_path, {"news/a.txt": ERASED_ARTICLE, "news/b.txt": RETAINED_ARTICLE, "labels/tone.csv": labels + second_row}
    )
    assert invoke_cli(lake, "forget", "news/a.txt", "--skip-models", "--yes").exit_code == 0

    result = invoke_cli(
        write_inbox_files(lake, {"labels/tone.csv": labels}), "forget", "news/b.txt", "--skip-models", "--yes"
    )
    assert result.exit_code == 1 and "rows_are_not_lost" in result.output
    assert query_lake(lake, "select (select count(*) from articles), (select count(*) from labels)") == [(0, 2)]


def test_a_duplicate_in_another_file_becomes_the_original_in_a_frozen_snapshot(tmp_path):
    lake = build_lake(
        tmp_path,
        {"news/a.txt": RETAINED_ARTICLE, "news/b.txt": RETAINED_ARTICLE + "\nSådan lød det i går fra havnen.\n"},
    )
    freeze_snapshot(lake, "thesis")
    ((original_file_id,),) = query_lake(
        lake, "select file_id from documents join quotes using (document_id) where duplicate_of is null"
    )
    erase_from_snapshots(lake, {original_file_id})
    with connect_to_snapshot(lake, "thesis") as db:
        assert db.sql("select duplicate_of from quotes join articles using (document_id)").fetchall() == [(None,)]


def test_a_path_selects_every_version_and_copy_but_a_hash_only_one(lake):
    ingest_inbox(write_inbox_files(lake, {"news/a.txt": ERASED_ARTICLE, "news/copy.txt": ERASED_ARTICLE}))
    write_inbox_files(lake, {"news/a.txt": RETAINED_ARTICLE})
    assert sorted(arrival.path for arrival in ErasureSelection.from_name(lake, "news/a.txt").files) == [
        *["news/a.txt"] * 2,
        "news/copy.txt",
    ]
    assert len(ErasureSelection.from_name(lake, hashlib.sha256(RETAINED_ARTICLE.encode()).hexdigest()).files) == 1


def test_an_unknown_name_raises_an_error_that_lists_the_accepted_identifiers(lake):
    with pytest.raises(LakeError, match="path, file_id or sha256"):
        ErasureSelection.from_name(lake, "news/never.txt")
