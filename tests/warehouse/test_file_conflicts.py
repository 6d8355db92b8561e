"""Label files and reference files that disagree. The files arrive in the order of `FILES`."""

import pytest

from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

LABEL_HEADER = "id,text,task,target,label,party,language\n"
FILES = {
    "labels/first.csv": LABEL_HEADER
    + "corrected,Stram reglerne,stance,national_policy,for,S,da\n"
    + "agreed,Luk grænsen,stance,national_policy,for,S,da\n"
    + "blanked,Åbn grænsen,stance,national_policy,against,S,da\n"
    + "omitted,Vent og se,stance,national_policy,neutral,S,da\n",
    "labels/corrections.csv": LABEL_HEADER
    + "corrected,Stram reglerne,stance,national_policy,against,V,da\n"
    + "agreed,Luk grænsen,stance,national_policy,for,S,da\n"
    + "blanked,Åbn grænsen,stance,national_policy,,S,da\n",
    "reference/roster.csv": "name,gender,country,party,from\n"
    "Kim Ask,male,DK,S,\nLis Eg,female,DK,S,\nBo Birk,male,DK,S,2015\nIda Elm,female,DK,S,2016\n",
    "reference/newer.csv": "name,gender,country,party,from\n"
    "Kim Ask,female,DK,V,\nLis Eg,,DK,,\nBo Birk,male,DK,V,\nIda Elm,female,DK,V,2015\n",
    "reference/seats_a.csv": "country,date,party,seats\nSE,2022-09-11,M,60\n",
    "reference/seats_b.csv": "country,date,party,seats\nSE,2022-09-11,M,68\n",
    "reference/parties_a.csv": "country,party,axis\nSE,M,left\n",
    "reference/parties_b.csv": "country,party,axis\nSE,M,right\n",
}
SPEAKER_NAMES = ("Kim Ask", "Lis Eg", "Bo Birk", "Ida Elm")


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    article = make_document("2018-03-25", *(make_quote(name, name) for name in SPEAKER_NAMES))
    with open_warehouse(tmp_path_factory.mktemp("lake"), FILES | assign_inbox_paths(article)) as harness:
        yield harness


@pytest.mark.parametrize("table", ["labels", "standing_labels"])
def test_the_later_label_file_wins_only_where_it_gives_a_label(harness, table):
    rows = harness.fetch_rows(f"select external_id, label from {table} join quotes using (quote_id) order by 1")
    assert rows == [("agreed", "for"), ("blanked", "against"), ("corrected", "against"), ("omitted", "neutral")]


def test_the_later_label_file_also_corrects_the_party(harness):
    assert harness.fetch_quote_columns("corrected", "party") == "Venstre"


def test_a_check_names_both_label_files(harness):
    assert harness.fetch_check_values("label_files_agree") == [
        "labels/corrections.csv (against) overrides labels/first.csv (for)"
    ]


@pytest.mark.parametrize(
    ("name", "party", "gender"),
    [
        ("Kim Ask", "Venstre", "female"),
        ("Ida Elm", "Venstre", "female"),
        ("Lis Eg", "Socialdemokratiet", "female"),  # An empty cell erases nothing.
        ("Bo Birk", "Socialdemokratiet", "male"),  # A row without dates yields to a dated one.
    ],
)
def test_the_later_roster_wins(harness, name, party, gender):
    sql = "select party, gender from quotes join speakers using (speaker_id) where external_id = ?"
    assert harness.fetch_rows(sql, name) == [(party, gender)]


def test_a_replaced_membership_is_not_published(harness):
    sql = "select party from memberships join speakers using (speaker_id) where name in ('Kim Ask', 'Ida Elm')"
    assert harness.fetch_rows(sql) == [("Venstre",)] * 2


def test_the_later_seats_and_sides_win(harness):
    sql = "select seats, axis from seats join parties using (country, party) where country = 'SE'"
    assert harness.fetch_rows(sql) == [(68, "right")]


def test_a_check_names_both_reference_files(harness):
    assert harness.fetch_rows("select subject, value from checks.reference_files_agree order by all") == [
        ("Bo Birk", "reference/roster.csv (Socialdemokratiet) overrides reference/newer.csv (Venstre)"),
        ("Ida Elm", "reference/newer.csv (Venstre) overrides reference/roster.csv (Socialdemokratiet)"),
        ("Kim Ask", "reference/newer.csv (Venstre) overrides reference/roster.csv (Socialdemokratiet)"),
        ("Kim Ask", "reference/newer.csv (female) overrides reference/roster.csv (male)"),
        ("SE 2022-09-11 M seats", "reference/seats_b.csv (68) overrides reference/seats_a.csv (60)"),
        ("SE M side", "reference/parties_b.csv (right) overrides reference/parties_a.csv (left)"),
    ]
