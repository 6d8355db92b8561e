"""The bundled rosters, name variants, speaker types and party successors."""

import pytest
from pytest import approx

from quote_lake.schemas.inputs import Decision
from tests.support.parliament_files import FOLKETING_TEMPLATE, render_folketing_speech
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

PRIME_MINISTER = "Mette Frederiksen"
NEWS = [
    ("2020-05-01", "da", "bare", PRIME_MINISTER, {}),
    (None, "da", "undated", PRIME_MINISTER, {"role": "statsministeren"}),
    ("2020-05-02", "da", "nurse", PRIME_MINISTER, {"role": "sygeplejerske"}),
    ("2020-05-03", "da", "common name", "Jan Johansen", {}),
    ("2020-05-04", "da", "mayor", "Jan Johansen", {"role": "borgmester", "party": "V"}),
    ("2020-05-05", "da", "overridden", "Magnus Heunicke", {}),
    ("2016-05-01", "da", "minister", "Lars Løkke Rasmussen", {}),
    ("2024-05-01", "da", "switched", "Lars Løkke Rasmussen", {}),
    ("2016-01-01", "en", "obama", "Barack Obama", {}),
    ("2016-01-02", "en", "surname", "Obama", {"role": "President"}),
    ("2016-01-03", "da", "obama abroad", "Obama", {"role": "præsident"}),
    ("2016-01-04", "da", "foreign", "Ivan Morozkin", {"role": "russiske præsident"}),
    ("2016-01-05", "da", "no country", "Ana Quirós", {"role": "præsident"}),
    ("2016-01-06", "da", "no country surname", "Quirós", {"role": "præsident"}),
    ("2016-01-07", "da", "domestic", "Anders Rønnebæk", {"role": "skatteminister"}),
    ("2016-02-01", "en", "nominee", "Dale Q. Harkwell", {"role": "nominee"}),
    ("2016-06-01", "en", "same year", "Dale Harkwell", {}),
    ("2010-06-01", "en", "years before", "Dale Harkwell", {}),
    ("2024-03-01", "nl", "merged party", "Wim Bosveld", {"party": "PvdA"}),
    ("2026-09-01", "nl", "old name", "Wim Bosveld", {"party": "GroenLinks-PvdA"}),
    ("2026-04-01", "nl", "early name", "Eva Kokker", {"party": "PRO"}),
    ("2040-01-01", "da", "past the term", "Ib Juhlsgaard", {"party": "S"}),
]
SPEECHES = render_folketing_speech(
    PRIME_MINISTER, "", "minister", "Statsministeren (Mette Frederiksen):", "Broen bliver bygget."
) + render_folketing_speech("Ib Juhl", "V", "aldersformanden", "Aldersformanden (Ib Juhl):", "Mødet er åbnet.")
COUNCIL = """Gemeenteraad Westerlouwe
Vergadering van 12 maart 2019

De voorzitter: Ik open de vergadering. Het woord is aan de heer Veldkamp.
De heer Veldkamp (VVD): Voorzitter, wij willen de brug dit jaar nog vervangen.
Mevrouw Veldkamp (SP): Voorzitter, daar is volgens ons geen geld voor.
De heer Veldkamp: Dat geld staat gewoon in de begroting.
"""
TEI_ATTRIBUTES = 'xmlns="http://www.tei-c.org/ns/1.0" xml:lang="pt" xml:id="ParlaMint-PT'
FILES = {
    **assign_inbox_paths(
        *(
            make_document(day, make_quote(tag, name, **fields), language=language)
            for day, language, tag, name, fields in NEWS
        )
    ),
    "wob/mail.txt": make_document(
        "2019-01-01",
        *(make_quote(name, name, speaker_scope="wob") for name in ("Aalders Wouter", "Wouter Aalders")),
        kind="email",
    ),
    "minutes/folketing.xml": FOLKETING_TEMPLATE.format(attributes="", speeches=SPEECHES),
    "minutes/council.txt": COUNCIL,
    "minutes/pt.xml": f"""<TEI {TEI_ATTRIBUTES}_2019-03-06"><text><body>
        <u who="#LV"><seg xml:lang="fr">Le port sera réparé.</seg></u></body></text></TEI>""",
    "reference/pt.xml": f"""<teiCorpus {TEI_ATTRIBUTES}">
        <org xml:id="P" role="politicalParty"><orgName>Partido da Costa</orgName></org>
        <org xml:id="G" role="parliamentaryGroup"><orgName>Grupo da Costa</orgName></org>
        <person xml:id="LV"><persName>Leonor Valadim</persName><affiliation ref="#P"/><affiliation ref="#G"/></person>
        </teiCorpus>""",
    "reference/roster.csv": "name,country,party\nMagnus Heunicke,DK,EL\n",
    "reference/term.csv": "name,group,term,start_date,end_date\nUlf Egelykke,The Liberal Party,2015,,\n",
}


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    with open_warehouse(tmp_path_factory.mktemp("people"), FILES) as harness:
        yield harness


def count_speakers(harness, *tags):
    return len({harness.fetch_quote_columns(tag, "speaker_id") for tag in tags})


@pytest.mark.parametrize(
    ("tag", "party"),
    [
        ("bare", "Socialdemokratiet"),
        ("undated", "Socialdemokratiet"),
        ("minister", "Venstre"),
        ("switched", "Moderaterne"),
        ("surname", "Democratic Party"),
        ("nurse", None),
        ("common name", None),
        ("overridden", "Enhedslisten"),
    ],
)
def test_bundled_party_applies_to_the_politician_on_that_date(harness, tag, party):
    assert harness.fetch_quote_columns(tag, "party") == party


def test_speakers_has_only_quoted_bundled_people(harness):
    assert harness.fetch_rows(
        "select name, gender, wikidata_id from speakers where gender_source = 'roster' order by name"
    ) == [
        ("Barack Obama", "male", "Q76"),
        ("Lars Løkke Rasmussen", "male", None),
        ("Magnus Heunicke", "male", None),
        (PRIME_MINISTER, "female", None),
    ]


def test_folketing_minister_has_a_party_and_a_gender_seat_share(harness):
    assert harness.fetch_rows(
        "select party, is_chair from quotes where source = 'minutes' and country = 'DK' order by char_start"
    ) == [("Socialdemokratiet", False), ("Venstre", True)]
    assert harness.fetch_rows(
        "select seat_share from gender_representativity where source = 'minutes' and country = 'DK' and quotes > 0"
    ) == [(approx(70 / 179),)]


@pytest.mark.parametrize(
    ("tags", "speaker_count"),
    [
        (("obama", "surname", "obama abroad"), 1),
        (("no country", "no country surname"), 1),
        (("nominee", "same year"), 1),
        (("Aalders Wouter", "Wouter Aalders"), 1),
        (("bare", "nurse"), 2),
    ],
)
def test_one_person_is_one_speaker(harness, tags, speaker_count):
    assert count_speakers(harness, *tags) == speaker_count


def test_members_with_one_surname_are_two_speakers(harness):
    assert harness.fetch_rows(
        "select party, gender, count(*) from quotes join speakers using (speaker_id) where name = 'Veldkamp' "
        "group by speaker_id, party, gender order by party"
    ) == [("SP", "female", 1), ("VVD", "male", 2)]


def test_speaker_type_belongs_to_the_person_at_that_time(harness):
    speaker_types = dict(
        harness.fetch_rows("select external_id, speaker_type from counted_quotes() join quotes using (quote_id)")
    )
    assert [speaker_types[tag] for tag in ("same year", "years before", "nurse")] == ["politician", "other", "other"]


def test_foreign_head_of_state_is_not_a_domestic_politician(harness):
    tags = ("obama abroad", "foreign", "no country", "domestic")
    assert [harness.fetch_quote_columns(tag, "country") for tag in tags] == ["US", "RU", None, "DK"]


def test_party_is_compared_under_the_name_that_holds_its_seats(harness):
    assert harness.fetch_rows(
        "select year, party, seat_share from party_representativity where source = 'news' and quotes > 0 "
        "and (country = 'NL' or year = 2040) order by year, party"
    ) == [
        (2024, "GroenLinks-PvdA", approx(25 / 150)),
        (2026, "GroenLinks-PvdA", approx(10 / 150)),
        (2026, "Progressief Nederland", approx(10 / 150)),
        (2040, "Socialdemokratiet", None),
    ]


def test_parlamint_turn_has_its_party_language_and_corpus_country(harness):
    assert harness.fetch_rows("select party, language from quotes where country = 'PT'") == [("Partido da Costa", "fr")]


def test_term_column_gives_the_period_of_that_election(harness):
    assert harness.fetch_rows(
        "select party, valid_from::text, valid_to::text from memberships join speakers using (speaker_id) "
        "where name = 'Ulf Egelykke'"
    ) == [("Venstre", "2015-06-18", "2019-06-04")]


@pytest.mark.parametrize("is_target", [True, False])
def test_merge_that_refers_to_a_retired_id_still_applies(harness, is_target):
    [(retired_id,)] = harness.fetch_rows(
        "select spelling_id from stage.spellings join stage.mentions using (mention_id) where role = 'President'"
    )
    other_id = harness.fetch_quote_columns("domestic", "speaker_id")
    subject_id, value = (other_id, retired_id) if is_target else (retired_id, other_id)
    harness.load_decisions(Decision(kind="merge", subject_id=subject_id, value=value, author="Ida"))
    try:
        speaker_sql = "select distinct speaker_id from stage.identities where spelling_id in (?, ?)"
        assert len(harness.fetch_rows(speaker_sql, retired_id, other_id)) == 1
        assert harness.fetch_rows("from lost_decisions") == []
    finally:
        harness.load_decisions()
