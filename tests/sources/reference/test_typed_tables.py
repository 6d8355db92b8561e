"""Normalisation of user-entered names, parties, seats and corrections, from input file to warehouse table."""

import pytest

from quote_lake.demo import reference
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

NAME_CASES = [
    ("Munk, Karl", "", "Karl Munk", None),
    ("ter Wiel,  Femke", "", "Femke ter Wiel", None),
    ("Berg,Jan van den", "", "Jan van den Berg", None),
    ("Bækgård Holm, Signe", "", "Signe Bækgård Holm", None),
    ("Ravn, K.", "", "K. Ravn", None),
    ("Lund Ege, V", "", "V Lund Ege", None),
    ("Eva Skov, MF", "V", "Eva Skov", "Venstre"),
    ("Eva Mose (MF)", "", "Eva Mose", None),
    ("Eva Hede MF (SF)", "", "Eva Hede", "Socialistisk Folkeparti"),
    ("Eva Kær, borgmester", "", "Eva Kær", None),
    ("Hr. Ib Rask", "", "Ib Rask", None),
    ("Mrs. Bell", "", "Mrs. Bell", None),
    ("Mevrouw Van der Dam (CDA)", "CDA", "Mevrouw Van der Dam", "CDA"),
    ("Per Lyng (V)", "V", "Per Lyng", "Venstre"),
    ("Per Siv (Dansk Folkeparti)", "", "Per Siv", "Dansk Folkeparti"),
    ("Per Tang, Venstre", "", "Per Tang", "Venstre"),
    ("Gran, Per (S), MF", "", "Per Gran", "Socialdemokratiet"),
    ("Per Eng (Ø-listen)", "Ø-listen", "Per Eng", "Ø-listen"),
    ("Pat Lowell, Jr.", "", "Pat Lowell, Jr.", None),
    ("Karl Ask (Aarhus)", "", "Karl Ask (Aarhus)", None),
    ("九番（谷川澪君）", "", "九番（谷川澪君）", None),
]
SEATS_HEADER = "country,chamber,date,party,seats\n"
ARTICLE = '"- Vi skal have styr på tilstrømningen, siger Signe Holm."'


@pytest.mark.parametrize("source", ["reference", "labels"])
def test_names_are_normalized_identically_in_rosters_and_label_files(tmp_path, source):
    rows = "".join(f'"{raw_name}",{party},DK,"Ord {name}",polarity,,da\n' for raw_name, party, name, _ in NAME_CASES)
    with open_warehouse(tmp_path, {f"{source}/a.csv": "navn,parti,land,text,task,label,language\n" + rows}) as lake:
        party_table = "memberships" if source == "reference" else "quotes"
        actual_rows = lake.fetch_rows(f"select name, party from speakers left join {party_table} using (speaker_id)")
    assert dict(actual_rows) == {name: party for *_, name, party in NAME_CASES}


def test_name_variants_resolve_to_the_same_speaker(tmp_path):
    files = {
        "reference/a.csv": "name;party\nKarl Munk;Socialdemokratiet (S)\nEva Skov, MF;V\nPer Lyng (formand);V\n",
        "labels/a.csv": 'id,text,task,label,speaker\nmunk,Det er en god dag,polarity,,"Munk, Karl"\n',
        **assign_inbox_paths(
            make_document("2019-07-26", make_quote("skov", "Eva Skov"), make_quote("lyng", "Per Lyng"))
        ),
    }
    with open_warehouse(tmp_path, files) as lake:
        assert [lake.fetch_quote_columns(tag, "party") for tag in ("munk", "skov", "lyng")] == [
            "Socialdemokratiet",
            *["Venstre"] * 2,
        ]
        assert lake.fetch_rows("select count(*) from speakers") == [(3,)]


def test_compound_party_name_resolves_if_all_parts_agree_and_is_reported_otherwise(tmp_path):
    results = {
        "A. Socialdemokratiet": 50,
        "Venstre (V)": 40,
        "F. SF - Socialistisk Folkeparti": 30,
        "D. Nye Borgerlige": 20,
        "K. Kristendemokraterne": 10,
        "Moderaterne (M)": 7,
        "Venstre (S)": 5,
        "I alt": 162,
    }
    files = {
        "reference/seats.csv": SEATS_HEADER
        + "".join(f"DK,,2030-06-05,{party},{seat_count}\n" for party, seat_count in results.items()),
        "reference/parties.csv": "country,party,axis\nDK,Moderaterne (M),right\n",
        "reference/roster.csv": "name,country,party\nAne Ro,DK,Havnelisten\n谷川澪,JP,風の会\n",
    }
    with open_warehouse(tmp_path, files) as lake:
        assert lake.fetch_rows("select party, seats from seats where year(valid_from) = 2030 order by seats desc") == [
            ("Socialdemokratiet", 50),
            ("Venstre", 40),
            ("Socialistisk Folkeparti", 30),
            ("Nye Borgerlige", 20),
            ("Kristendemokraterne", 10),
            ("Moderaterne", 7),
            ("Venstre (S)", 5),
        ]
        assert lake.fetch_check_values("listed_parties_are_known") == [
            "Havnelisten is in a roster, but not in parties",
            "Venstre (S) is in the seats, but not in parties",
        ]


def test_the_parties_of_the_demo_are_all_known(tmp_path):
    with open_warehouse(
        tmp_path, {path: content.decode() for path, content in reference.generate_reference_files().items()}
    ) as lake:
        assert lake.fetch_check_values("listed_parties_are_known") == []


def test_seats_of_a_second_chamber_are_rejected(tmp_path):
    files = {
        "reference/both.csv": SEATS_HEADER + "NL,Tweede Kamer,2030-11-22,PVV,37\nNL,Eerste Kamer,2030-05-30,BBB,16\n",
        "reference/senate.csv": "land;kamer;datum;partij;zetels\nNL;Eerste Kamer;2031-05-30;BBB;16\n",
        "reference/house.csv": SEATS_HEADER + "NL,Tweede Kamer der Staten-Generaal,2032-03-01,VVD,30\n",
        "reference/a_upper.csv": SEATS_HEADER + "XX,Senatet,2033-01-01,Broen,20\n",
        "reference/lower.csv": SEATS_HEADER + "XX,Tinget,2034-01-01,Broen,90\n",
        "reference/renamed.csv": [SEATS_HEADER + f"YY,{name},2035-01-01,Broen,9\n" for name in ("Kammeret", "Rådet")],
    }
    with open_warehouse(tmp_path, files) as lake:
        failure_messages = dict(
            lake.fetch_rows("select path, message from files where status = 'failed' and is_current")
        )
        elections = lake.fetch_rows("select year(valid_from) as y, chamber from seats where y >= 2030 order by y")
    assert elections == [(2032, "Tweede Kamer"), (2034, "Tinget"), (2035, "Rådet")]
    assert set(failure_messages) == {"reference/both.csv", "reference/senate.csv", "reference/a_upper.csv"}
    assert "Eerste Kamer are of a second chamber" in failure_messages["reference/both.csv"]


@pytest.mark.parametrize("title", ["Asyl", ""])
def test_corrected_date_replaces_old_row_but_rows_of_one_file_stay_distinct(tmp_path, title):
    def build_news_csv(*dates):
        return "title,date,text\n" + "".join(f"{title},{day},{ARTICLE}\n" for day in dates)

    files = {
        "news/corrected.csv": [build_news_csv("2018-03-07"), build_news_csv("2018-07-03")],
        "news/dated.csv": [build_news_csv(""), build_news_csv("2019-01-01")],
        "news/twice.csv": [build_news_csv("2020-01-01"), build_news_csv("2020-01-01", "2020-01-02")],
    }
    with open_warehouse(tmp_path, files) as lake:
        dates = [day for (day,) in lake.fetch_rows("select said_on::text from quotes order by 1")]
    assert dates == ["2018-07-03", "2019-01-01", "2020-01-01", "2020-01-02"]
