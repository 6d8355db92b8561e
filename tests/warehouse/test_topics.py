"""Topic assignment and corpus exclusions."""

import pytest

from quote_lake.ingestion.topics import find_topic_matches
from quote_lake.schemas.sources import ArticleRow
from quote_lake.settings.topics import TopicSettings
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

SETTINGS = """
[corpus]
exclude_outlets = ["*TOPHISTORIE*", "a_b"]
exclude_files = ["minutes/kladder/*"]

[topics.immigration]
search = "asyl*"

[topics.climate]
search = "klima* NOT sport*"
targets.carbon_tax = { for_means = "higher", against_means = "lower" }
"""
FILES = assign_inbox_paths(
    make_document("2018-01-01", make_quote("own words", text="Asylreglerne er gode"), make_quote("beside it")),
    make_document(
        "2018-01-01",
        make_quote("in the title"),
        title="Nyt om klimaet",
        facts=[ArticleRow("Ritzau Tophistorietjeneste")],
    ),
    make_document("2018-01-01", make_quote("sport"), prose="Klima og sport", facts=[ArticleRow("axb")]),
    make_document("2018-01-01", make_quote("english", text="Asylum is a right"), language="en"),
) | {
    "minutes/kladder/1.txt": make_document(
        None, make_quote("turn", text="Om asyl"), make_quote("next turn"), kind="sitting"
    ),
    "labels/rows.csv": "id,text,task,target,label,language\nrow,Asyl koster også,stance,Carbon_Tax,for,da\n"
    "row,Asyl koster også,polarity,,negative,da\n",
}


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    with open_warehouse(tmp_path_factory.mktemp("topics"), FILES, SETTINGS) as harness:
        yield harness


def test_topics_match_articles_by_document_minutes_by_turn_and_label_rows_by_target(harness):
    assert harness.fetch_rows(
        "select external_id, topic, found_by from quote_topics join quotes using (quote_id) order by 1"
    ) == [
        ("beside it", "immigration", "document"),
        ("in the title", "climate", "document"),
        ("own words", "immigration", "quote"),
        ("row", "climate", "label"),
        ("turn", "immigration", "quote"),
    ]


def test_label_rows_with_identical_text_are_one_quote_with_both_labels(harness):
    assert harness.fetch_rows("select count(distinct quote_id), count(*) from labels") == [(1, 2)]


def test_bundled_topic_keeps_its_targets_when_search_is_overridden(harness):
    assert harness.fetch_rows("select topic, target from targets order by all") == [
        ("climate", "carbon_tax"),
        ("immigration", "centralization"),
        ("immigration", "national_policy"),
    ]


def test_excluded_quotes_are_kept_as_off_topic(harness):
    assert harness.fetch_rows("select external_id from quotes where is_off_topic order by 1") == [
        ("in the title",),
        ("next turn",),
        ("turn",),
    ]


def test_changed_search_invalidates_the_match_cache(harness):
    lake = harness.warehouse.lake
    assert find_topic_matches(lake, {"climate": TopicSettings(search="right")}).height == 2
    assert len(list((lake.parquet_directory / "topics").iterdir())) == 1
