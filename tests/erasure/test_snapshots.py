"""Names that a snapshot holds outside the rows of the erased file."""

from quote_lake.erasure.snapshots import erase_from_snapshots
from quote_lake.reporting.snapshots import connect_to_snapshot, freeze_snapshot
from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from tests.support.inbox import build_article_text
from tests.support.lakes import build_lake, query_lake, run_job

STATEMENT = "Færgen skal sejle hver eneste time hele året rundt og også i alle weekender"


def test_merged_names_and_the_offenders_of_checks_lose_the_speakers_of_an_erased_file(tmp_path):
    articles = {
        "news/kept.txt": build_article_text("Færgen sejler", STATEMENT, "Signe Havrekær"),
        "news/conflict.txt": build_article_text("Havnen venter", STATEMENT, "Viggo Kobberkedlen"),
        "news/merged.txt": build_article_text("Molen vokser", "Molen skal være længere", "Signe Kobberkedlen"),
        "news/broken.pdf": b"%PDF-1.7",
    }
    lake = build_lake(tmp_path, articles)
    ids = dict(query_lake(lake, "select name, speaker_id from speakers"))
    DecisionLog(lake).add_decisions(Decision("merge", ids["Signe Kobberkedlen"], ids["Signe Havrekær"], "ann"))
    run_job(lake)
    freeze_snapshot(lake, "thesis")

    def list_tables_containing(text):
        with connect_to_snapshot(lake, "thesis") as db:
            tables = ("check_results", "speaker_merges", "speakers")
            return [table for table in tables if text in repr(db.table(table).fetchall())]

    assert list_tables_containing("Viggo Kobberkedlen") == ["check_results", "speakers"]
    assert list_tables_containing("Signe Kobberkedlen") == ["speaker_merges", "speakers"]
    file_ids = dict(query_lake(lake, "select path, file_id from files"))
    erase_from_snapshots(lake, {file_ids["news/conflict.txt"], file_ids["news/merged.txt"]})
    assert list_tables_containing("Kobberkedlen") == []
    assert list_tables_containing("news/broken.pdf") == ["check_results"]
