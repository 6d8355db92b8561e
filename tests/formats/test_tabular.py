"""Every ignored sheet or column of a tabular file is reported."""

import io
from datetime import date

import pytest
import xlsxwriter

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.schemas.reference import Party, PartySeats, RosterMember
from quote_lake.sources.registry import parse_file

NOTES = [["Samlet af instituttet i marts"]]


def parse_workbook(source, **sheets):
    with xlsxwriter.Workbook(content := io.BytesIO()) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for row_index, row in enumerate(rows):
                sheet.write_row(row_index, 0, row)
            if name.startswith("Skjult"):
                sheet.hide()
    return parse_file(File(source, ".xlsx", content.getvalue()))


def parse_csv(source, text):
    return parse_file(File(source, ".csv", text.encode()))


def test_reference_workbook_sheets_can_have_different_kinds():
    result = parse_workbook(
        "reference",
        Medlemmer=[["name", "party"], ["Signe Holm", "S"]],
        Nye=[["Fornavn", "Efternavn", "Parti", "Blok"], ["Bo", "Vinge", "V", "blå"]],
        Partier=[["country", "party", "axis"], ["DK", "M", "right"]],
        Mandater=[["country", "date", "party", "seats"], ["DK", "2030-01-01", "S", 50]],
        Noter=NOTES,
    )
    assert result.facts == [
        RosterMember("Signe Holm", party="S"),
        RosterMember("Bo Vinge", party="V"),
        Party("DK", "M", axis="right"),
        PartySeats("DK", "S", 50, date(2030, 1, 1)),
    ]
    assert result.message == "sheet Nye: ignored columns: Blok; unread sheets: Noter"


def test_reference_workbook_error_names_the_sheet():
    with pytest.raises(UnreadableFileError, match="sheet B: row 2 has no name"):
        parse_workbook("reference", A=[["name"], ["Ane Ro"]], B=[["name", "party"], ["", "S"]])


@pytest.mark.parametrize(
    ("source", "rows", "unread"),
    [
        ("news", [["text"], ["Nogle ord"]], "Noter, Skjult (hidden)"),
        ("labels", [["text", "task", "label"], ["Godt", "polarity", "positive"]], "Noter, Skjult (hidden)"),
        ("reference", [["name"], ["Ane Ro"]], "Noter, Skjult (hidden)"),
        ("wob", [["Nr", "Document", "Beoordeling"], ["1", "Nota", "Openbaar"]], "Noter"),
    ],
)
def test_non_empty_unread_sheets_are_reported(source, rows, unread):
    result = parse_workbook(source, Data=rows, Noter=NOTES, Tom=[], Skjult=rows, SkjultTom=[])
    assert result.message == f"unread sheets: {unread}"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("news", "text,farve\nNogle ord,rød\n"),
        ("labels", "text,task,label,farve\nGodt,polarity,positive,rød\n"),
        ("labels", "quote,fan,subTopic,topic,farve\nGodt,f,p,integration,rød\n"),
        ("labels", "masked,stance,meeting,farve\n[STANCE]です。,賛成,第1回,rød\n"),
        ("reference", "country,party,axis,farve\nDK,S,left,rød\n"),
        ("reference", "country,date,party,seats,farve\nDK,2030-01-01,S,50,rød\n"),
        ("reference", "role,type,farve\nbiskop,clergy,rød\n"),
    ],
)
def test_ignored_columns_are_reported(source, text):
    assert parse_csv(source, text).message == "ignored columns: farve"


def test_label_file_accepts_roster_column_names():
    (document,) = parse_csv(
        "labels", "citat;task;label;politiker;parti;dato\nJa;stance;for;Ida Brandt;EL;2018-01-02\n"
    ).documents
    (quote,) = document.quotes
    assert (quote.speaker_name, quote.party, document.published_on) == ("Ida Brandt", "EL", date(2018, 1, 2))


def test_news_table_accepts_abbreviated_headers():
    (document,) = parse_csv("news", "Headline,Pub Date,Paper,Text\nA,2018-03-25,Avisen,Nogle ord\n").documents
    assert (document.published_on, document.facts[0].outlet) == (date(2018, 3, 25), "Avisen")


@pytest.mark.parametrize("source", ["news", "labels"])
def test_date_column_with_unknown_header_is_rejected(source):
    with pytest.raises(UnreadableFileError, match="'Bragt' holds dates"):
        parse_csv(source, "text,task,label,Bragt\nJa,stance,for,25. marts 2018\n")
    assert parse_csv(source, "text,task,label,Årgang,Retrieved\nJa,stance,for,2018,2020-01-01\n").status == "ok"


@pytest.mark.parametrize(
    "total", ["DK;2030-01-01;I alt", "DK;2030-01-01;TOTAAL:", ";;Total", "I alt;;", "DK;2030-01-01;Rød blok i alt"]
)
def test_total_rows_are_not_parsed_as_parties(total):
    result = parse_csv("reference", f"country;date;party;seats\nDK;2030-01-01;Alternativet;9\n{total};9\n")
    assert result.facts == [PartySeats("DK", "Alternativet", 9, date(2030, 1, 1))]
    assert result.message == "rows left out as totals: 3"
