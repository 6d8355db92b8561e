import pytest

from quote_lake.schemas.inputs import Decision
from tests.support.warehouse import open_warehouse

ARTICLE = """\
Ny bro deler byen i to lejre

Udgivet 4. marts 2019

Broen over fjorden åbner til maj, og den har været længe undervejs.

- Vi glæder os meget til at åbne den, siger minister Gerda Vinge (S).

Hun tilføjer, at broen er blevet billigere end ventet.

Ordfører Bo Holm (V) mener, at broen er alt for smal.

Ifølge lektor Ib Dam er der brug for flere færger.
"""


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    files = {"news/a.txt": ARTICLE, "news/copy.txt": f"{ARTICLE}\n/ritzau/\n"}
    with open_warehouse(tmp_path_factory.mktemp("lake"), files) as harness:
        yield harness


def test_indirect_speech_is_published_apart_from_quotes(harness):
    assert harness.fetch_rows(
        """select distinct r.text, speaker_name, party, speech_verb, said_on::text,
            r.text = d.text[char_start + 1:char_end]
        from reported_speech r join documents d using (document_id) order by char_start"""
    ) == [
        ("at broen er blevet billigere end ventet", "Gerda Vinge", "Socialdemokratiet", "tilføjer", "2019-03-04", True),
        ("at broen er alt for smal", "Bo Holm", "Venstre", "mener", "2019-03-04", True),
        ("er der brug for flere færger", "Ib Dam", None, "ifølge", "2019-03-04", True),
    ]
    assert harness.fetch_rows("select count(distinct statement_id) from reported_speech") == [(6,)]
    assert harness.fetch_rows("select distinct speaker_name, speaker_probability > 0.9 from quotes") == [
        ("Gerda Vinge", True)
    ]
    assert harness.fetch_rows("select sum(quotes) from party_representativity") == [(1,)]


def test_cited_sources_counts_both_kinds_per_article(harness):
    assert harness.fetch_rows(
        "select speaker_name, gender, direct_count, indirect_count, count(*) from cited_sources group by all order by 1"
    ) == [("Bo Holm", None, 0, 1, 2), ("Gerda Vinge", "female", 1, 1, 2), ("Ib Dam", None, 0, 1, 2)]


def test_a_source_counts_once_per_story_and_is_compared_with_seats(harness):
    assert harness.fetch_rows(
        """select value, sources, indirect_only, source_share, round(seat_share, 2) from cited_source_representativity
        where dimension = 'party' and speaker_type = 'politician' and sources > 0 order by value"""
    ) == [("Socialdemokratiet", 1, 0, 0.5, 0.27), ("Venstre", 1, 1, 0.5, 0.19)]


def test_a_corrected_speaker_has_probability_one(harness):
    [(quote_id,)] = harness.fetch_rows("select min(quote_id) from quotes")
    harness.load_decisions(Decision("speaker", quote_id, "Ib Dam", "ann"))
    rows = harness.fetch_rows("select speaker_name, speaker_probability from quotes where quote_id = ?", quote_id)
    harness.load_decisions()
    assert rows == [("Ib Dam", 1)]
