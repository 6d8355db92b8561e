"""Speaker resolution, and the parties, roles and genders assigned to quotes."""

import pytest

from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

ROSTER = """name,aliases,gender,country,party,role,from,to,id
Signe Bækgård Holm,Signe B,female,DK,S,,2015-01-01,2018-06-30,
Signe Bækgård Holm,,female,DK,Radikale,,2018-06-01,,
Signe Bækgård Holm,,female,DK,,skatteminister,2016-01-01,2016-12-31,
Ove K. Trane,,male,DK,V,,,,
Karl Ask,,male,DK,V,,2010-01-01,2020-01-01,1
Karl Ask,,male,DK,EL,,2010-01-01,2020-01-01,2
Ida Tvivl,,female,DK,V,,2010-01-01,,
Ida Tvivl,,female,DK,DF,,2010-01-01,,
Ukendt,,,DK,V,,,,
"""
PEOPLE = """<listPerson xmlns="http://www.tei-c.org/ns/1.0" xml:id="ParlaMint-NL-listPerson" xml:lang="nl">
<person xml:id="FemkeTerWiel"><persName><surname>ter Wiel</surname><forename>Femke</forename></persName>
<sex value="F"/><affiliation role="member" ref="#party.GL"/><affiliation role="member" ref="#TK" from="2012" to="2016"/>
<affiliation role="head" ref="#ministry.FIN" from="2017-10-26" to="2021-02">
<roleName xml:lang="en">Minister of Finance</roleName><roleName xml:lang="nl">Minister van Financiën</roleName>
</affiliation></person></listPerson>"""
ORGANISATIONS = """<listOrg xmlns="http://www.tei-c.org/ns/1.0" xml:id="ParlaMint-NL-listOrg" xml:lang="nl">
<org xml:id="TK" role="parliament"><orgName full="yes">Tweede Kamer der Staten-Generaal</orgName></org>
<org xml:id="ministry.FIN" role="ministry"><orgName full="yes">Ministerie van Financiën</orgName></org>
<org xml:id="party.GL" role="parliamentaryGroup"><orgName full="abb">GL</orgName><orgName>Groen-Links</orgName></org>
<org xml:id="party.X" role="parliamentaryGroup"><orgName>Fractie Molen</orgName>
<state type="politicalOrientation"><state ana="#orientation.CR"/></state></org></listOrg>"""
SIGNE = "Signe Bækgård Holm"
NEWS = [
    make_document("2017-03-01", make_quote("before", SIGNE, gender="male")),
    make_document("2018-06-15", make_quote("overlap", "SIGNE BAEKGAARD-HOLM")),
    make_document("2019-03-01", make_quote("after", "Signe Baekgard Holm")),
    make_document("2014-03-01", make_quote("too early", SIGNE)),
    make_document(None, make_quote("undated", SIGNE), make_quote("always", "Ove K. Trane")),
    make_document("2016-05-01", make_quote("in office", "Signe B")),
    make_document("2017-03-02", make_quote("stated", SIGNE, party="V")),
    make_document("2017-03-03", make_quote("surname", "Holm")),
    make_document("2017-03-04", make_quote("same surname", "Holm")),
    make_document("2017-03-05", make_quote("surname and party", "Holm", party="Socialdemokraterne")),
    make_document("2017-03-05", make_quote("surname and other party", "Holm", party="DF")),
    make_document("2017-03-06", make_quote("short", "Signe Bækgård", employer="Socialdemokratiet")),
    make_document("2017-03-07", make_quote("nurse", SIGNE, role="sygeplejerske"), make_quote("nurse again", SIGNE)),
    make_document("2017-03-08", make_quote("no initial", "Ove Trane", party="V"), make_quote("torn", "Ida Tvivl")),
    make_document("2017-03-09", make_quote("either", "Karl Ask")),
    make_document(
        "2017-03-09", make_quote("left one", "Karl Ask", party="Ø"), make_quote("right one", "Karl Ask", party="V")
    ),
    make_document(
        "2017-03-10",
        make_quote("nobody", "Unknown", party="ukendt", attribution="name"),
        make_quote("ukendt", "Ukendt"),
    ),
    make_document(
        "2017-03-10",
        make_quote("union", "Ib Rask", party="FOA"),
        make_quote("oil", "Lis Gry", role="talsmand", employer="BP"),
    ),
    make_document("2017-03-10", make_quote("scholar", "Tove Ravn", role="ekspert", employer="Dansk Folkeparti")),
    make_document("2017-03-10", make_quote("member", "Ulf Ege")),
    make_document("2017-03-11", make_quote("american", "Pat Lowell", party="R"), language="en"),
    make_document("2018-01-01", make_quote("dutch", "Ter Wiel", role="minister"), language="nl"),
    make_document(
        "2017-01-01", make_quote("lecturer", "Bo Vang", role="lektor", employer="Aarhus Universitet", gender="male")
    ),
    make_document("2017-02-01", make_quote("near lecturer", "Bo Vang")),
    make_document("2017-11-01", make_quote("near director", "Bo Vang"), make_quote("doubt", "Kim Ry", gender="male")),
    make_document(
        "2017-10-01",
        make_quote("only role", "Bo Vang", role="lektor"),
        make_quote("doubt 2", "Kim Ry", gender="female"),
    ),
    make_document(
        "2017-12-01", make_quote("director", "Bo Vang", role="direktør", employer="Nordkyst Bank", medium="DR")
    ),
    make_document("2021-01-01", make_quote("much later", "Bo Vang")),
    make_document(
        "2017-01-01",
        make_quote("bishop", "Eva Li", role="biskop"),
        make_quote("press", "Jo Ax", role="ministerens talsmand"),
    ),
    make_document("2017-01-01", make_quote("swede", "Alva Lund", party="M"), language="sv"),
    make_document("2017-01-02", make_quote("senator", "Pat Bell", party="R", role="senator", employer="R")),
    make_document("2017-01-02", make_quote("abroad", "Nils Ek", party="M", role="statsminister", employer="Sverige")),
]
COUNCILS = [
    make_document("2020-01-01", make_quote(tag, name, speaker_scope=scope), kind="sitting", language="ja", country="JP")
    for tag, name, scope in [
        ("north", "髙山　花子", "北市議会"),
        ("north again", "高山花子", "北市議会"),
        ("south", "高山花子", "南町議会"),
        ("local", "森野一", "南町議会"),
    ]
]
STATED_PARTY_BY_DATE = {
    "2010-01-01": None,
    "2011-12-01": None,
    "2012-03-01": "風の会",
    "2012-06-01": None,
    "2012-09-01": "風の会",
    "2012-12-01": None,
    "2013-03-01": "森の会",
}
FILES = {
    **assign_inbox_paths(*NEWS),
    **assign_inbox_paths(*COUNCILS, source="minutes"),
    "minutes/officials.txt": make_document(
        "2020-01-02",
        *(
            make_quote(role, "森野", role=role, attribution="surname", speaker_scope="北市議会")
            for role in ("福祉部長", "総務部長")
        ),
        kind="sitting",
    ),
    **{
        f"minutes/{day}.txt": make_document(
            day, make_quote(day, "谷川澪", party=party, speaker_scope="北市議会"), kind="sitting", country="JP"
        )
        for day, party in STATED_PARTY_BY_DATE.items()
    },
    "minutes/nl.txt": make_document(
        "2015-01-01", make_quote("by id", speaker_ref="#FemkeTerWiel"), kind="sitting", country="NL"
    ),
    "wob/mail.txt": make_document("2017-03-01", make_quote("official", SIGNE, speaker_scope="wob"), kind="email"),
    "reference/roster.csv": ROSTER,
    "reference/ja.csv": "氏名,性別,会派,議会\n高山 花子,女,みどり,北市\n森野一,男,あお,\n",
    "reference/mps.csv": "name,party,assembly\nUlf Ege,LA,Folketing\n",
    "reference/people.xml": PEOPLE,
    "reference/organisations.xml": ORGANISATIONS,
    "reference/types.csv": "role,type\n*biskop,Clergy\n",
    "reference/parties.csv": "country,language,party,axis,aliases\nSE,sv,Moderaterna,right,M\nDK,,Moderaterne,right,\n",
    "reference/seats.csv": "country,date,party,seats\nSE,2018-09-09,M,70\nSE,2022-09-11,M,68\n",
}


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    with open_warehouse(tmp_path_factory.mktemp("speakers"), FILES) as harness:
        yield harness


def fetch_speaker_ids(harness, *tags):
    return {harness.fetch_quote_columns(tag, "speaker_id") for tag in tags}


def test_spellings_and_aliases_are_one_speaker(harness):
    assert len(fetch_speaker_ids(harness, "before", "overlap", "after", "in office", "undated")) == 1
    assert harness.fetch_quote_columns("overlap", "speaker_name") == SIGNE


@pytest.mark.parametrize(
    ("tag", "party"),
    [
        ("before", "Socialdemokratiet"),
        ("overlap", "Radikale Venstre"),
        ("after", "Radikale Venstre"),
        ("too early", None),
        ("undated", None),
        ("always", "Venstre"),
        ("torn", None),
        ("member", "Liberal Alliance"),
    ],
)
def test_party_is_resolved_for_the_quote_date(harness, tag, party):
    assert harness.fetch_quote_columns(tag, "party") == party


def test_office_is_resolved_for_the_quote_date(harness):
    assert harness.fetch_quote_columns("in office", "role, role_type") == ("skatteminister", "politician")
    assert harness.fetch_quote_columns("after", "role") is None


def test_stated_party_overrides_roster_and_conflict_is_reported(harness):
    assert harness.fetch_quote_columns("stated", "party, party_source") == ("Venstre", "stated")
    assert harness.fetch_check_values("stated_parties_match_the_roster") == [
        f"{SIGNE} is Venstre here, and Socialdemokratiet in the roster"
    ]


@pytest.mark.parametrize("tag", ["surname", "nurse", "nurse again", "official"])
def test_lone_surname_or_non_politician_does_not_match_roster_member(harness, tag):
    assert harness.fetch_quote_columns(tag, "party") is None
    assert len(fetch_speaker_ids(harness, tag, "before")) == 2


def test_lone_surname_is_a_different_speaker_in_each_story(harness):
    assert len(fetch_speaker_ids(harness, "surname", "same surname")) == 2


def test_partial_name_matches_if_party_or_office_matches(harness):
    assert len(fetch_speaker_ids(harness, "before", "surname and party", "short")) == 1
    assert harness.fetch_quote_columns("no initial", "speaker_name") == "Ove K. Trane"
    assert harness.fetch_quote_columns("dutch", "speaker_name, party, employer") == (
        "Femke ter Wiel",
        "GroenLinks",
        "Ministerie van Financiën",
    )
    assert harness.fetch_quote_columns("surname and other party", "speaker_name") == "Holm"


def test_roster_members_with_the_same_name_are_resolved_only_by_party(harness):
    assert len(fetch_speaker_ids(harness, "left one", "right one", "either")) == 3
    assert harness.fetch_quote_columns("either", "party") is None


def test_placeholder_names_and_parties_become_null(harness):
    assert harness.fetch_quote_columns("nobody", "speaker_id, speaker_name, party, attribution") == (
        None,
        None,
        None,
        None,
    )
    assert harness.fetch_quote_columns("ukendt", "speaker_id, party") == (None, None)


def test_same_name_in_two_councils_is_two_speakers(harness):
    assert len(fetch_speaker_ids(harness, "north", "north again")) == 1
    assert [harness.fetch_quote_columns(tag, "party") for tag in ("north", "south", "local")] == [
        "みどり",
        None,
        "あお",
    ]


def test_officials_with_the_same_surname_are_distinguished_by_office(harness):
    assert len(fetch_speaker_ids(harness, "福祉部長", "総務部長")) == 2


def test_parlamint_speakers_are_found_by_id(harness):
    assert harness.fetch_quote_columns("by id", "speaker_name, party, role") == ("Femke ter Wiel", "GroenLinks", None)
    assert harness.fetch_rows(
        "select chamber, valid_to::text from memberships where country = 'NL' and chamber is not null"
    ) == [("Tweede Kamer", "2016-12-31")]
    assert harness.fetch_rows(
        "select party, axis from parties where party similar to 'Groen.?Links|Fractie.*' order by 1"
    ) == [
        ("Fractie Molen", "right"),
        ("GroenLinks", "left"),
    ]


def test_party_letter_is_resolved_per_country(harness):
    assert harness.fetch_quote_columns("american", "party, country") == ("Republican Party", "US")
    assert harness.fetch_quote_columns("swede", "party, country") == ("Moderaterna", "SE")


def test_party_letter_with_foreign_office_is_resolved_in_that_country(harness):
    assert harness.fetch_quote_columns("senator", "party, country") == ("Republican Party", "US")
    assert harness.fetch_quote_columns("abroad", "party, country") == ("Moderaterna", "SE")


def test_stated_party_propagates_for_a_year_unless_contradicted(harness):
    assert [harness.fetch_quote_columns(day, "party") for day in STATED_PARTY_BY_DATE] == [
        None,
        *["風の会"] * 4,
        None,
        "森の会",
    ]
    assert harness.fetch_quote_columns("2012-06-01", "party_source") == "nearby"


def test_non_party_parentheses_and_employers_do_not_set_party(harness):
    assert harness.fetch_quote_columns("union", "party, employer, employer_type") == (None, "FOA", "interest_group")
    assert [harness.fetch_quote_columns(tag, "party") for tag in ("oil", "scholar")] == [None, None]


def test_gender_has_a_source_and_is_not_inferred_from_names(harness):
    genders = {name: rest for name, *rest in harness.fetch_rows("select name, gender, gender_source from speakers")}
    assert [genders[name] for name in ("Bo Vang", "Kim Ry", "Eva Li")] == [["male", "pronoun"], *[[None, None]] * 2]
    assert harness.fetch_rows(
        "select gender, gender_source from speakers where speaker_id = ?",
        harness.fetch_quote_columns("before", "speaker_id"),
    ) == [("female", "roster")]


@pytest.mark.parametrize(
    ("tag", "description"),
    [
        ("near lecturer", ("lektor", "Aarhus Universitet", None)),
        ("near director", ("direktør", "Nordkyst Bank", None)),
        ("only role", ("lektor", "Aarhus Universitet", None)),
        ("much later", (None, None, None)),
        ("nurse again", ("sygeplejerske", None, None)),
    ],
)
def test_roles_and_employers_are_filled_from_the_nearest_date(harness, tag, description):
    assert harness.fetch_quote_columns(tag, "role, employer, medium") == description


def test_roles_and_employers_have_types_that_users_can_extend(harness):
    assert harness.fetch_quote_columns("lecturer", "role_type, employer_type") == ("expert", "research_and_education")
    assert harness.fetch_quote_columns("director", "role_type, employer_type") == ("leader", "finance")
    assert harness.fetch_quote_columns("short", "role_type, employer_type") == ("politician", "political_organisation")
    assert [harness.fetch_quote_columns(tag, "role_type") for tag in ("press", "bishop")] == ["spokesperson", "clergy"]
    type_counts_sql = "select field, count(distinct type) from type_rules where type <> 'clergy' group by 1 order by 1"
    assert harness.fetch_rows(type_counts_sql) == [("employer", 12), ("role", 8)]


def test_reference_files_add_countries_and_override_axis(harness):
    assert harness.fetch_rows(
        "select party, seats, valid_to::text from seats where country = 'SE' order by valid_from"
    ) == [
        ("Moderaterna", 70, "2022-09-10"),
        ("Moderaterna", 68, "2027-09-10"),
    ]
    assert harness.fetch_rows("select axis from parties where party = 'Moderaterne'") == [("right",)]


def test_bundled_elections_sum_to_chamber_size_with_known_parties(harness):
    seat_totals_sql = (
        "select country, sum(seats) as total from seats join parties using (country, party) group by 1, valid_from"
    )
    assert harness.fetch_rows(
        f"select distinct country, total::int from ({seat_totals_sql}) where country not in ('SE', 'US') order by 1, 2"
    ) == [
        ("DK", 175),
        *(("GB", seat_count) for seat_count in (646, 650, 659)),
        ("NL", 150),
    ]


def test_tables_are_independent_of_file_order(harness, tmp_path):
    with open_warehouse(tmp_path, dict(reversed(FILES.items()))) as reversed_harness:
        for table in ("quotes", "speakers", "memberships", "parties", "articles"):
            assert reversed_harness.fetch_rows(f"from {table} order by all") == harness.fetch_rows(
                f"from {table} order by all"
            )
