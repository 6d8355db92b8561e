"""Rosters and election results in their publishers' own layouts."""

from datetime import date

import pytest

from quote_lake.core.errors import UnreadableFileError
from quote_lake.schemas.reference import Party, PartySeats
from tests.sources.reference.test_reference_files import parse_facts


def test_folketing_biography_gives_dated_parties_and_offices():
    members = parse_facts(
        "oda_id,name,party,gender,memberships,minister\n7,Ib Juhl (V),Venstre,male,"
        "Folketingsmedlem for Liberal Alliance i Fyns Storkreds fra 8. feb 2005 til 13. nov 2007,"
        "Skatteminister fra 28. nov 2016\n"
    )
    assert [(member.name, member.party, member.role, member.valid_from, member.valid_to) for member in members] == [
        ("Ib Juhl", "Venstre", None, None, None),
        ("Ib Juhl", "Liberal Alliance", None, date(2005, 2, 8), date(2007, 11, 13)),
        ("Ib Juhl", None, "Skatteminister", date(2016, 11, 28), None),
    ]


def test_congress_term_gives_names_chamber_and_wikidata_id():
    [member] = parse_facts(
        "wikidata,first_name,last_name,nickname,official_full,gender,type,party,start,end\n"
        "Q1,Patricia,Lowell,Pat,Patricia K. Lowell,F,sen,Democrat,2001-01-03,2007-01-03\n"
    )
    assert (member.name, member.aliases) == ("Pat Lowell", ("Patricia Lowell", "Patricia K. Lowell"))
    assert (member.country, member.chamber, member.wikidata_id) == ("US", "Senate", "Q1")
    assert member.valid_to == date(2007, 1, 3)


def test_parlgov_gives_sides_and_only_national_seats():
    assert parse_facts(
        "country_name_short,election_type,election_date,seats,party_name,left_right\n"
        "SWE,parliament,2018-09-09,12,Fjällpartiet,6.1\nSWE,ep,2019-05-26,1,Fjällpartiet,6.1\n"
    ) == [
        Party("SE", "Fjällpartiet", axis="right", is_incidental=True),
        PartySeats("SE", "Fjällpartiet", 12, date(2018, 9, 9)),
    ]


def test_folketingsvalg_has_one_column_per_party():
    assert parse_facts("year,date,party_s,party_rv,party_v,total\n2019,2019-06-05,48,NA,0,175\n") == [
        PartySeats("DK", "S", 48, date(2019, 6, 5))
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,term\nIb Juhl,2015-2019\n", "not an election year"),
        ("country,party,axis,successor\nDK,A,left,B\n", "both successor and succeeded_on"),
        ("oda_id,name,memberships\n7,Ib Juhl,Folketingsmedlem\n", "has no 'fra <date>'"),
    ],
)
def test_ambiguous_period_is_rejected(content, message):
    with pytest.raises(UnreadableFileError, match=message):
        parse_facts(content)
