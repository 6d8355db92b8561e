"""The search macro."""

import pytest

TEXTS = {
    "tax": ("Skatten på ÆBLER skal ned med 5% (straks).", "Ane Holm", "Hill", "2020-01-01"),
    "road": ("Vejen skal\nbygges, og skatten op.", "Bo Dahl", "Dale", "2021-01-01"),
    "bill": ("議案第５１号に反対の立場から討論します。", "山田 花子", None, None),
}


@pytest.fixture
def search_quotes(database):
    database.insert_row("files", file_id="f", path="news/a.pdf")
    database.insert_row("documents", document_id="d", file_id="f")
    database.insert_row("parties", country="DK", party="Hill", aliases=["H"])
    for name, (text, speaker, party, day) in TEXTS.items():
        database.insert_quotes(1, speaker, quote_id=name, text=text, party=party, said_on=day, document_id="d", page=3)
    return lambda arguments, columns="quote_id": database.fetch_rows(f"select {columns} from search({arguments})")


def test_search_filters_by_words_speaker_party_and_date(search_quotes):
    for arguments, expected_ids in {
        "'skat'": ["road", "tax"],
        "'æbler SKAT'": ["tax"],
        "'skal og op vej byg skat'": ["road"],
        "'skal og op vej byg æbler'": [],
        """'"skal bygges"'""": ["road"],
        """'"bygges skal"'""": [],
        "'pa\u030a'": ["tax"],
        "'反対\u3000第51号'": ["bill"],
        "'5% (straks'": ["tax"],
        "'.*'": [],
        "''": ["road", "tax", "bill"],
        "speaker := 'holm'": ["tax"],
        "'skat', party := 'h'": ["tax"],
        "party := 'dale'": ["road"],
        "since := '2021-01-01'": ["road"],
        "until := date '2020-01-01'": ["tax"],
    }.items():
        assert [quote_id for (quote_id,) in search_quotes(arguments)] == expected_ids, arguments


def test_search_result_includes_file_path_and_page(search_quotes):
    assert search_quotes("'æbler'", "path, page") == [("news/a.pdf", 3)]
