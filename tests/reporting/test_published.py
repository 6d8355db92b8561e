"""The report, export, freeze and documented queries, on a lake whose names and texts contain markup and formulas."""

import csv
import hashlib
import json
import re
import shutil
import zipfile
from datetime import date, datetime
from pathlib import Path

import duckdb
import lxml.html
import polars as pl
import pytest
from python_calamine import load_workbook

from quote_lake.core.errors import LakeError
from quote_lake.erasure.snapshots import erase_from_snapshots
from quote_lake.reporting import export, report, snapshots
from quote_lake.reporting.dictionary import REGENERATE_COMMAND, render_data_dictionary
from quote_lake.storage.lake import Lake
from quote_lake.warehouse import catalog
from quote_lake.warehouse.publishing import prune_snapshots
from tests.support.lakes import build_lake, invoke_cli, query_lake

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"
PARTY = "<script>$x^$ 党</script>"
TEXTS = ["=1+1", "{=2+2}", "- Ja, ærligt talt.", "https://example.org", "<r><t>x</t></r>", "007"]
LABELS = pl.DataFrame(
    {
        "text": TEXTS,
        "task": "stance",
        "target": "national_policy",
        "language": "da",
        "label": ["for", "for", "for", "for", "against", "neutral"],
        "speaker": ["Ane Holm"] * 4 + ["Bo Dahl", "Cai Eg"],
        "party": ["Venstre"] * 5 + [PARTY],
        "date": ["2018-02-01"] * 3 + ["2018-11-01", "2018-11-01", "9999-12-31"],
    }
)


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    files = {
        "labels/stance.csv": LABELS.write_csv(),
        "reference/people.csv": "name,gender\nAne Holm,female\nBo Dahl,male\n",
        "news/<img src=x>.pdf": "%PDF-1.4 cut off",
    }
    return build_lake(tmp_path_factory.mktemp("lake"), files)


def read_xlsx_cells(file):
    return load_workbook(file).get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_run_writes_a_self_contained_report_with_escaped_text(lake):
    page = lxml.html.fromstring((lake.home / "report.html").read_bytes())
    page_text = page.text_content()
    assert query_lake(lake, "select snapshot from lake_info")[0][0] in page_text
    assert len(page.xpath("//svg")) == 5
    assert (
        PARTY[:12] in page_text
        and "news/<img src=x>.pdf" in page_text
        and "5 labelled, 0 predicted; labels only" in page_text
    )
    assert not page.xpath("//script | //img | //link")
    assert all(url.startswith("#") for url in page.xpath("//@href | //@src"))


def test_report_is_not_rewritten_for_the_same_snapshot(lake):
    assert report.refresh_report(lake) == (lake.home / "report.html", False)


def test_export_formats_have_the_same_rows_and_no_formulas(lake, tmp_path):
    for suffix in ("parquet", "csv", "xlsx"):
        assert invoke_cli(lake, "export", "quotes", tmp_path / f"quotes.{suffix}").exit_code == 0
    assert sorted(pl.read_parquet(tmp_path / "quotes.parquet")["text"]) == sorted(TEXTS)
    with (tmp_path / "quotes.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["text"] for row in csv.DictReader(file)} == {"'=1+1", "'- Ja, ærligt talt.", TEXTS[1], *TEXTS[3:]}
    header, *rows = read_xlsx_cells(tmp_path / "quotes.xlsx")
    assert sorted(row[header.index("text")] for row in rows) == sorted(TEXTS)
    assert not re.search(
        rb"<f[ >]|<hyperlink", zipfile.ZipFile(tmp_path / "quotes.xlsx").read("xl/worksheets/sheet1.xml")
    )


def test_every_table_and_view_exports_to_xlsx(lake, tmp_path):
    with lake.connect() as db:
        for (name,) in db.sql("show tables").fetchall():
            count = export.export_relation(db, name, tmp_path / "out.xlsx", "xlsx")
            assert len(read_xlsx_cells(tmp_path / "out.xlsx")) == count + 1


@pytest.mark.parametrize(
    ("rows", "cause"), [("select repeat('x', 40000)", "XLSX cell limit"), ("from range(1100000)", "XLSX row limit")]
)
def test_xlsx_limits_raise_instead_of_truncating(tmp_path, rows, cause):
    with duckdb.connect() as db, pytest.raises(LakeError, match=cause):
        db.execute(f"create view big as {rows}")
        export.export_relation(db, "big", tmp_path / "big.xlsx", "xlsx")
    assert not list(tmp_path.iterdir())


def test_xlsx_preserves_time_of_day_and_dates_before_1900(tmp_path):
    with duckdb.connect() as db:
        db.execute(
            "create view days as select date '1849-06-05' a, date '2018-02-01' b, timestamp '2018-02-01 13:45' c"
        )
        export.export_relation(db, "days", file := tmp_path / "days.xlsx", "xlsx")
    assert read_xlsx_cells(file)[1] == ["1849-06-05", date(2018, 2, 1), datetime(2018, 2, 1, 13, 45)]
    assert b"hh:mm" in zipfile.ZipFile(file).read("xl/styles.xml")


def test_invalid_arguments_have_specific_error_messages(lake, tmp_path):
    for arguments, message in {
        ("export", "qoutes", tmp_path / "a.csv"): "Did you mean quotes",
        ("export", "quotes", lake.published_file): "should end in .parquet",
        ("export", "quotes", tmp_path / "nowhere" / "a.csv"): "Cannot write",
        ("report", "--snapshot", "../work"): "There is no snapshot",
        ("freeze", "../out"): "Invalid snapshot name",
        ("freeze", "20200101T000000000000"): "Invalid snapshot name",
    }.items():
        result = invoke_cli(lake, *arguments)
        assert result.exit_code and message in result.output, arguments


def test_frozen_snapshot_survives_pruning_and_cannot_be_overwritten(lake, tmp_path):
    assert invoke_cli(lake, "freeze", "thesis-2026").exit_code == 0
    prune_snapshots(lake, 1)
    snapshot_directory = lake.snapshots_directory / "thesis-2026"
    manifest = json.loads((snapshot_directory / "manifest.json").read_text(encoding="utf-8"))
    assert manifest["sha256"] == hashlib.sha256((snapshot_directory / "lake.duckdb").read_bytes()).hexdigest()
    assert manifest["settings"]["checks.max_drop"] == 0.2
    assert "<strong>thesis-2026</strong>" in (snapshot_directory / "report.html").read_text(encoding="utf-8")
    assert (
        "Wrote 6 rows" in invoke_cli(lake, "export", "quotes", tmp_path / "q.csv", "--snapshot", "thesis-2026").output
    )
    assert "Choose another name" in invoke_cli(lake, "freeze", "thesis-2026").output


def test_manifest_lists_champion_and_text_only_champion(lake, tmp_path):
    shutil.copyfile(lake.published_file, file := tmp_path / "lake.duckdb")
    with duckdb.connect(file) as db:
        db.execute(
            """insert into model_scores by name
            select 'stance' as task, 'da' as language, model, model_version, is_champion, is_text_only_champion,
                0.6 as macro_f1, 0.5 as macro_f1_low, 0.7 as macro_f1_high, 40 as examples
            from (values ('by_party', '1', true, false), ('words', '2', false, true), ('loser', null, false, false))
                scores(model, model_version, is_champion, is_text_only_champion)"""
        )
    snapshots.write_manifest_and_report(tmp_path)
    models = json.loads((tmp_path / "manifest.json").read_text(encoding="utf-8"))["models"]
    assert [(model["language"], model["model"], model["model_version"]) for model in models] == [
        ("da", "by_party", "1"),
        ("da", "words", "2"),
    ]


def test_failed_file_is_named_in_check_results_until_it_is_erased(lake, tmp_path):
    offenders_sql = "select offenders from check_results where check_name = 'files_are_parsed'"
    (((offender,),),) = query_lake(lake, offenders_sql)
    assert offender.startswith("news/<img src=x>.pdf: ")
    lake_copy = Lake.from_home(shutil.copytree(lake.home, tmp_path / "lake", symlinks=True))
    ((file_id,),) = query_lake(lake, "select file_id from files where status = 'failed'")
    erase_from_snapshots(lake_copy, {file_id})
    assert query_lake(lake_copy, offenders_sql) == [([],)]


def test_the_documented_queries_run(lake):
    queries = re.findall(r"```sql\n(.*?)```", (DOCS_DIRECTORY / "analysis.md").read_text(encoding="utf-8"), re.DOTALL)
    results = [query_lake(lake, sql) for sql in queries]
    assert len(results) >= 8 and sum(map(bool, results)) >= 4


def test_no_view_or_macro_calls_if():
    """DuckDB 2 stores `if` as a function call that 1.4 clients lack, whereas `case` works in both."""
    relations = [*catalog.get_layer_relations("views"), *catalog.get_layer_relations("macros")]
    assert not [relation.name for relation in relations if re.search(r"\bif\(", relation.sql)]


def test_the_data_dictionary_is_current():
    is_current = (DOCS_DIRECTORY / "tables.md").read_text(encoding="utf-8") == render_data_dictionary()
    assert is_current, f"docs/tables.md is stale. Regenerate it with: {REGENERATE_COMMAND}"
