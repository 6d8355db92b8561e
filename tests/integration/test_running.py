"""Consecutive runs on one lake. Tests start from a copy of the first run's lake, which also covers a moved lake."""

import shutil
import subprocess
import sys

import duckdb
import pytest

from quote_lake.core.errors import LakeError
from quote_lake.core.worker_pool import WorkerPool
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.ingestion.parsing import parse_new_files
from quote_lake.schemas.inputs import Arrival
from quote_lake.storage.lake import Lake
from quote_lake.warehouse.database import Warehouse
from quote_lake.warehouse.publishing import publish_snapshot
from tests.support.inbox import FIRST_RUN_FILES, SECOND_RUN_FILES, build_article_text, build_label_csv
from tests.support.lakes import build_lake, invoke_cli, query_lake, read_published_tables, run_job, write_inbox_files

COUNT_QUOTES_SCRIPT = """
import duckdb, sys
db = duckdb.connect(sys.argv[1], read_only=True)
for _ in sys.stdin:
    print(db.sql("select count(*) from quotes").fetchall()[0][0], flush=True)
"""


@pytest.fixture(scope="module")
def initial_lake(tmp_path_factory):
    return build_lake(tmp_path_factory.mktemp("first run's"), FIRST_RUN_FILES)


@pytest.fixture
def lake(initial_lake, tmp_path):
    return Lake.from_home(shutil.copytree(initial_lake.home, tmp_path / "copy", symlinks=True))


def test_an_unreadable_file_fails_with_a_message_and_other_files_are_parsed(initial_lake):
    outcomes = {
        path: (status, message)
        for path, status, message in query_lake(initial_lake, "select path, status, message from files")
    }
    assert outcomes["news/export.txt"] == outcomes["labels/tone.csv"] == ("ok", None)
    assert outcomes["news/cut-off.pdf"][0] == "failed"
    assert "cut off" in outcomes["news/cut-off.pdf"][1]
    assert outcomes["news/notes.xyz"][0] == "skipped"


def test_every_table_view_and_column_has_a_comment(initial_lake):
    for catalog_function in ("duckdb_tables()", "duckdb_views()", "duckdb_columns()"):
        comments = query_lake(initial_lake, f"select comment from {catalog_function} where not internal")
        assert comments
        assert all(comment for (comment,) in comments)


def test_a_run_without_new_files_parses_and_publishes_nothing(initial_lake):
    previous_snapshot = initial_lake.published_file.resolve()
    result = invoke_cli(initial_lake, "run", "--skip-models")
    assert result.exit_code == 0
    assert "(0 read in this run)" in result.output
    assert "failed news/cut-off.pdf" in result.output
    assert initial_lake.published_file.resolve() == previous_snapshot


def test_readers_keep_their_snapshot_during_a_run_and_incremental_equals_full_build(lake, tmp_path):
    lake.settings_file.write_text("[run]\nkeep_snapshots = 1")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    analysts = [
        subprocess.Popen([sys.executable, "-c", COUNT_QUOTES_SCRIPT, lake.published_file], **pipes) for _ in range(2)
    ]

    def query_quote_counts():
        return [print(file=analyst.stdin) or int(analyst.stdout.readline()) for analyst in analysts]

    try:
        assert query_quote_counts() == [3, 3]
        run_job(lake, SECOND_RUN_FILES)
        assert query_quote_counts() == [3, 3]
    finally:
        for analyst in analysts:
            analyst.communicate()
    assert query_lake(lake, "select count(*) from quotes") == [(4,)]
    assert len(list(lake.snapshots_directory.iterdir())) == 1
    assert read_published_tables(lake) == read_published_tables(
        build_lake(tmp_path / "at once", SECOND_RUN_FILES | FIRST_RUN_FILES)
    )


def test_documents_are_retained_but_a_label_file_is_superseded_by_its_next_version(lake):
    (lake.inbox / "news/cut-off.pdf").unlink()
    relabelled = build_label_csv(("Det er godt", "neutral"), ("Det er skidt", "negative"))
    run_job(
        lake,
        {
            "news/export.txt": build_article_text("Havnen lukker", "Havnen lukker ved nytår i år"),
            "labels/tone.csv": relabelled,
        },
    )
    assert query_lake(lake, "select title from articles order by 1") == [("Broen åbner",), ("Havnen lukker",)]
    assert query_lake(lake, "select label from labels where task = 'polarity' order by 1") == [
        ("negative",),
        ("neutral",),
    ]
    assert ("news/cut-off.pdf",) in query_lake(lake, "select path from files")


def test_only_a_revision_supersedes_an_article_and_an_emptied_label_file_is_empty(lake):
    def count_articles_and_labels(files):
        arrivals = ingest_inbox(write_inbox_files(lake, files))
        with WorkerPool(1) as pool:
            parse_new_files(lake, arrivals, pool)
        with Warehouse.open(lake) as warehouse:
            warehouse.load_table(Arrival, arrivals)
            return [len(warehouse.fetch_frame(f"from {table}")) for table in ("articles", "labels")]

    revised = FIRST_RUN_FILES["news/export.txt"] + "\nRettet: byrådet mødes først igen efter påske i år.\n"
    assert count_articles_and_labels({"news/export.txt": revised, "labels/tone.csv": build_label_csv()}) == [1, 0]
    namesake = "Broen åbner\n\nEn helt anden bro i en helt anden by bliver indviet af dronningen på fredag.\n"
    assert count_articles_and_labels({"news/export.txt": namesake}) == [2, 0]


def test_a_snapshot_opened_for_writing_does_not_block_readers(lake):
    lake.published_file.chmod(0o644)  # As if by root.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(
        [sys.executable, "-c", COUNT_QUOTES_SCRIPT.replace("True)", "False)", 1), lake.published_file], **pipes
    ) as writer:
        print(file=writer.stdin)
        assert writer.stdout.readline() == "3\n"
        assert query_lake(lake, "select count(*) from quotes") == [(3,)]


def test_a_large_drop_is_published_only_when_accepted_and_sends_a_notification(lake, tmp_path):
    lake.settings_file.write_text(f'[schedule]\nnotify = ["tee", "{tmp_path / "notification"}"]')
    previous_snapshot = lake.published_file.resolve()
    result = invoke_cli(
        write_inbox_files(lake, {"labels/tone.csv": build_label_csv(("Det er godt", "positive"))}),
        "run",
        "--skip-models",
    )
    assert result.exit_code == 1
    assert "rows_are_not_lost" in result.output
    assert "labels: 0.5" in (tmp_path / "notification").read_text()
    assert lake.published_file.resolve() == previous_snapshot
    assert invoke_cli(lake, "run", "--skip-models", "--accept-drop").exit_code == 0
    assert query_lake(lake, "select count(*) from quotes") == [(2,)]


@pytest.mark.parametrize(
    ("corruption_sql", "check"),
    [
        ("update quotes set text = text || '!'", "quotes_equal_their_spans"),
        ("insert into quotes from quotes limit 1", "ids_are_unique"),
        ("delete from documents where source = 'news'", "nothing_is_orphaned"),
        ("update labels set label = 'splendid'", "labels_are_known"),
    ],
)
def test_publishing_rejects_corrupt_tables_and_names_the_rows(lake, corruption_sql, check):
    previous_snapshot, quote_ids = (
        lake.published_file.resolve(),
        [quote_id for (quote_id,) in query_lake(lake, "select quote_id from quotes")],
    )
    with Warehouse.open(lake) as warehouse:
        for table in ("quotes", "documents", "labels", "speakers"):
            warehouse.build_relation(table)
        warehouse.db.execute(f"{corruption_sql}; delete from meta.versions where name like 'checks.%'")
    with Warehouse.open(lake) as warehouse, pytest.raises(LakeError, match=check) as error:
        publish_snapshot(warehouse, "test")
    assert any(quote_id in str(error.value) for quote_id in quote_ids)
    assert lake.published_file.resolve() == previous_snapshot


def test_a_run_restores_all_tables_after_the_caches_and_snapshots_are_deleted(lake, initial_lake):
    for directory in (lake.parquet_directory, lake.snapshots_directory, lake.warehouse_file.parent, lake.inbox):
        shutil.rmtree(directory)
    run_job(lake)
    assert read_published_tables(lake) == read_published_tables(initial_lake)


def test_a_snapshot_is_in_a_format_that_older_clients_open(initial_lake):
    with duckdb.connect() as db:
        db.execute(
            "attach '{}' as lake (read_only)".format(str(initial_lake.published_file.resolve()).replace("'", "''"))
        )
        ((tags,),) = db.sql("select tags from duckdb_databases() where database_name = 'lake'").fetchall()
    assert tags["storage_version"].startswith("v1.4.0")


def test_a_lake_with_a_newer_format_version_is_rejected(lake):
    (lake.home / "format").write_text("99")
    for arguments in (["run"], ["sql", "select 1"]):
        assert "Upgrade Quote Lake" in invoke_cli(lake, *arguments).output
