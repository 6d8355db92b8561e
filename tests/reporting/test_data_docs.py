"""The checkpoint, its Data Docs and the warning for failed files."""

import lxml.html
import pytest

from quote_lake.core.errors import LakeError
from quote_lake.reporting import data_docs
from quote_lake.reporting.data_docs import build_data_docs
from quote_lake.schemas.inputs import Decision
from quote_lake.storage.lake import Lake
from quote_lake.warehouse import catalog, validation
from quote_lake.warehouse.database import Warehouse
from tests.support.lakes import invoke_cli
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse
from tests.support.workbench import create_client

QUOTE_TEXT = "Vi vil bygge nye boliger ved havnen, fordi byen vokser hurtigt og familierne mangler plads"
FILES = assign_inbox_paths(
    make_document("2018-01-01", make_quote("first", "Ane Holm", QUOTE_TEXT)),
    make_document("2018-01-02", make_quote("second", "Bo Dahl", QUOTE_TEXT), prose="En anden historie."),
) | {"news/private.txt": make_document("2018-01-03")}
FAIL_FILE_SQL = "update input.arrivals set status = 'failed', message = 'truncated' where path = 'news/private.txt'"


@pytest.fixture(scope="module")
def lake_and_results(tmp_path_factory):
    """Return a lake in which three checks fail, and the results that a run would report."""
    with open_warehouse(tmp_path_factory.mktemp("data_docs"), FILES) as harness:
        harness.warehouse.update_table("input.arrivals", [FAIL_FILE_SQL])
        harness.load_decisions(Decision("label", "0123456789abcdef0123", "for", "Cai Eg", "stance"))
        results = validation.run_all_checks(harness.warehouse)
    return harness.warehouse.lake, {result.check_name: result for result in results}


@pytest.fixture(scope="module")
def index_path(lake_and_results):
    return build_data_docs(lake_and_results[0])


def test_failed_file_is_a_warning_that_names_its_path(lake_and_results):
    result = lake_and_results[1]["files_are_parsed"]
    assert (result.asset, result.has_passed, result.is_blocking) == ("files", False, False)
    assert result.offenders == ("news/private.txt: truncated",)


def test_checkpoint_has_one_suite_per_table_and_agrees_with_the_run(lake_and_results, index_path):
    index = lxml.html.parse(index_path)
    rows = {row.findtext(".//code"): (row[0].text == "passed", int(row[2].text)) for row in index.xpath("//tr[td]")}
    assert rows == {name: (result.has_passed, result.offender_count) for name, result in lake_and_results[1].items()}
    assert sum(not has_passed for has_passed, _ in rows.values()) == 3
    suite_names = {path.stem for path in index_path.parent.glob("expectations/*.html")}
    assert suite_names == {check.asset for check in catalog.get_layer_relations("checks")}


def test_site_has_ids_but_no_text_names_or_paths(index_path):
    content = "".join(path.read_text(encoding="utf-8") for path in index_path.parent.rglob("*") if path.is_file())
    assert "0123456789abcdef0123" in content
    assert not [text for text in ("boliger", "Ane Holm", "Cai Eg", "private.txt", "truncated") if text in content]


def test_pages_reference_only_files_of_the_site(index_path):
    for path in index_path.parent.rglob("*.html"):
        page = lxml.html.parse(path)
        assert not page.xpath("//script")
        for url in page.xpath("//@href | //@src"):
            assert url.startswith("#") or (path.parent / url).is_file(), (path, url)


def test_unchanged_site_is_not_rebuilt(lake_and_results, index_path, monkeypatch):
    monkeypatch.delattr(data_docs, "run_checkpoint")
    assert invoke_cli(lake_and_results[0], "checks").output.strip() == index_path.resolve().as_uri()


def test_unchanged_checks_do_not_call_great_expectations(lake_and_results, monkeypatch):
    lake, results = lake_and_results
    monkeypatch.delattr(validation, "_find_offenders")
    with Warehouse.open(lake) as warehouse:
        assert validation.run_all_checks(warehouse) == list(results.values())


def test_workbench_rebuilds_a_stale_site_on_request(lake_and_results, index_path):
    index_path.write_text("stale")
    client = create_client(lake_and_results[0])
    with client.get("/data-docs/") as index, client.get("/data-docs/expectations/quotes.html") as suite:
        assert "files_are_parsed" in index.text
        assert suite.status_code == 200
    assert client.get("/data-docs/../warehouse.duckdb").status_code == 404


def test_lake_without_a_run_has_no_data_docs(tmp_path):
    with pytest.raises(LakeError, match="quote-lake run"):
        build_data_docs(Lake.from_home(tmp_path))
