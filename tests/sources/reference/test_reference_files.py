import io
from datetime import date

import pytest
import xlsxwriter

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.schemas.reference import RosterMember
from quote_lake.sources.registry import parse_file
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared

EXPECTED_MEMBER = RosterMember(
    "Femke ter Wiel", gender="female", party="GL", valid_from=date(2012, 2, 1), valid_to=date(2016, 12, 31)
)


def parse_facts(content, suffix=".csv"):
    return list(parse_file(File("reference", suffix, content.encode() if isinstance(content, str) else content)).facts)


@pytest.mark.parametrize(
    "content",
    [
        "name,gender,party,from,to\nFemke ter Wiel,female,GL,2012-02-01,2016-12-31\n",
        "Leden\n\nVoornaam;Tussenvoegsel;Achternaam;Geslacht;Fractie;Van;Tot\nFemke;ter;Wiel;V;GL;1-2-2012;31-12-2016\n",
        "Navn,Køn,Parti,Fra,Til,Type,Blok\nFemke  ter Wiel,Kvinde,GL,1. februar 2012,2016,MF,rød\n".encode("utf-16"),
    ],
)
def test_roster_format_variants_parse_identically(content):
    assert parse_facts(content) == [EXPECTED_MEMBER]


def test_unknown_columns_are_reported():
    parse_result = parse_file(
        File("reference", ".csv", "Navn,Partifarve,Fødselsdato\nAne Ro,rød,1971-03-02\n".encode())
    )
    assert (parse_result.facts, parse_result.message) == (
        [RosterMember("Ane Ro")],
        "ignored columns: Partifarve, Fødselsdato",
    )


def test_a_roster_can_be_a_workbook():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yy"}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(1, 1, ["Name", "Sex", "Party", "Start date", "End date"])
        sheet.write_row(2, 1, ["Femke ter Wiel", "F", "GL", date(2012, 2, 1), 2016])
    assert parse_facts(buffer.getvalue(), ".xlsx") == [EXPECTED_MEMBER]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,from\nAne Ro,01/02/2018\n", "day first or month first"),
        ("name,from,to\nAne Ro,2019,2018\n", "row 2 ends"),
        ("name,party,Medlem siden\nAne Ro,S,18-06-2015\n", "'Medlem siden' holds dates"),
        ("name;party;Periode\nAne Ro;S;2015-2019\n", "'Periode' holds dates"),
        ("氏名,就任日,辞職\n谷川澪,2015-04-30,平成30年3月1日\n", "'辞職' holds dates"),
        ("name,gender\nAne Ro,2\n", "row 2: gender '2'"),
        ("name,country\nAne Ro,Denmark\n", "two-letter code"),
        ("name,party\n,S\n", "row 2 has no name"),
        ("country,party,axis\nSE,M,up\n", "axis 'up'"),
        ("country,date,party,seats\nSE,2018-09-09,M,many\n", "not a whole number"),
        ("role,type\nbi*kop,clergy\n", "at its start or its end"),
        ("colour,size\nred,3\n", "no header of a roster"),
    ],
)
def test_invalid_file_error_names_cause(content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        parse_facts(content)


@pytest.mark.parametrize(("content", "cause"), [("<listPerson><person>", "cut off"), ("<TEI/>", "inbox/minutes")])
def test_other_xml_is_rejected(content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        parse_facts(content, ".xml")


@needs_shared
def test_every_person_of_parlamint_nl_is_read():
    content = (SHARED_DATA_DIRECTORY / "inbox/reference/ParlaMint-NL-listPerson.xml").read_bytes()
    assert len({member.ref for member in parse_facts(content, ".xml")}) == content.count(b"<person ")
