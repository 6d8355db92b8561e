from datetime import date

import pytest

from quote_lake.ingestion.file_names import parse_file_name_date
from tests.support.warehouse import open_warehouse

ARTICLE = "Ny færge\n\nByrådet mødtes i går.\n\n»Vi glæder os på øen til færgen,« siger borgmester Søren Rævedal (V)."
LABELS = """text,task,target,label,date
Luk grænsen,stance,nationl_policy,for,2081-03-25
Åbn grænsen,stance,national_policy,against,
Om EU,subtopic,,centralisering,
反対します,stance,議案第51号,against,
"""


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    files = {
        "news/2018-03-25 færge.txt": ARTICLE,
        "news/2018-03-26 dateret.txt": ARTICLE.replace("\n\n", "\n\n4. marts 2019\n\n", 1),
        "news/2018-03-27 export.csv": "text\nEn artikel\nEn anden\n",
        "news/20991231.txt": "Et løbenummer",
        "news/future.csv": "date,text\n2081-03-25,En artikel\n2018-03-25,En anden\n",
        "news/corrected.txt": [ARTICLE.encode().decode("latin-1"), ARTICLE.replace("æ", "?"), ARTICLE],
        "news/japanese.txt": ["議案を議題とします。1", "請願を採択します。1"],
        "labels/typo.csv": LABELS,
    }
    with open_warehouse(tmp_path_factory.mktemp("lake"), files) as harness:
        yield harness


def fetch_documents(harness, path, columns):
    return harness.fetch_rows(f"select {columns} from documents join files using (file_id) where path = ?", path)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, date(2018, 3, 25)) for name in ("2018-03-25-bro", "bro_20180325_2", "2018_03_25", "bro_25_03_2018")),
        *((name, date(2018, 3, 25)) for name in ("bro-25-marts-2018", "20180325T0729", "March 25, 2018")),
        *((name, None) for name in ("03-04-2018", "2018-03", "art20180325", "120180325", "2018-03-25_2018-03-31")),
        ("2018-03-25/bro", None),
    ],
)
def test_only_an_unambiguous_date_is_parsed_from_a_file_name(name, expected):
    assert parse_file_name_date(f"news/{name}.txt") == expected


def test_undated_article_takes_the_date_in_its_file_name(harness):
    assert fetch_documents(harness, "news/2018-03-25 færge.txt", "published_on, message") == [
        (date(2018, 3, 25), "the article has no date, so 2018-03-25 was taken from the file name")
    ]
    assert (date(2018, 3, 25),) in harness.fetch_rows("select said_on from quotes where source = 'news'")


def test_file_name_does_not_date_a_dated_article_an_export_or_the_future(harness):
    assert fetch_documents(harness, "news/2018-03-26 dateret.txt", "published_on, message") == [
        (date(2019, 3, 4), None)
    ]
    for path in ("news/2018-03-27 export.csv", "news/20991231.txt"):
        assert set(fetch_documents(harness, path, "published_on, message")) == {(None, None)}


def test_future_dates_and_unknown_targets_are_named(harness):
    future_notice = "1 document(s) dated more than a year in the future, first 2081-03-25"
    messages = dict(harness.fetch_rows("select path, message from files"))
    assert messages["news/future.csv"] == future_notice
    assert messages["labels/typo.csv"] == (
        f"{future_notice}; labels on targets that no topic in quote_lake.toml has: centralisering, nationl_policy"
    )


def test_corrected_encoding_supersedes_the_garbled_versions(harness):
    assert fetch_documents(harness, "news/corrected.txt", "text") == [(ARTICLE,)]
    assert len(fetch_documents(harness, "news/japanese.txt", "text")) == 2
