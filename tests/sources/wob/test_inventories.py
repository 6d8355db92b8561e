"""Tests of inventory parsing from spreadsheets and printed tables."""

import io
from datetime import date

import pytest
import xlsxwriter

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.schemas.sources import InventoryEntry
from quote_lake.sources.registry import parse_file
from tests.support.wob_documents import (
    INVENTORY_HEADER,
    build_page,
    build_pdf,
    build_zip,
    get_facts,
    parse_single_document,
)

ROWS = [
    ["1", "Mail over de\nfietsbrug", "1-3-2021", "Deels openbaar", "10.2.e; 11.1"],
    ["1a", "Conceptnota", "ongedateerd", "Niet openbaar", "11.1"],
    ["2", "Kamerbrief", "2-4-2021", "Reeds openbaar", ""],
]
EXPECTED = [
    ("1", "Mail over de fietsbrug", date(2021, 3, 1), "partly_released", ("10.2.e", "11.1")),
    ("1a", "Conceptnota", None, "withheld", ("11.1",)),
    ("2", "Kamerbrief", date(2021, 4, 2), "already_public", ()),
]


def parse_entries(suffix, content):
    entries = get_facts(parse_single_document(suffix, content), InventoryEntry)
    return [(entry.number, entry.title, entry.dated_on, entry.verdict, entry.grounds) for entry in entries]


def build_workbook(rows, customize=lambda book, sheet: None):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for index, cells in enumerate(rows):
            sheet.write_row(index, 0, cells)
        customize(book, sheet)
    return buffer.getvalue()


def build_csv(rows):
    return "\n".join(";".join(f'"{cell}"' for cell in cells) for cells in rows)


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".csv", build_csv([["Inventarislijst"], [], INVENTORY_HEADER, *ROWS]).encode("utf-16")),
        (
            ".xlsx",
            build_workbook(
                [["Bijlage 2"], ["Volg-\nnummer", "Titel doc.", "Datum (UTC)", "OORDEEL", "Weigeringsgrond(en)"], *ROWS]
            ),
        ),
        (".pdf", build_pdf(build_page(["Inventarislijst"], table=[INVENTORY_HEADER, *ROWS]))),
        (".pdf", build_pdf(build_page(table=[INVENTORY_HEADER, *ROWS], is_ruled=False))),
        (".pdf", build_pdf(build_page(table=[INVENTORY_HEADER, *ROWS[:1]]), build_page(table=ROWS[1:]))),
    ],
    ids=["csv", "xlsx", "ruled", "unruled", "over two pages"],
)
def test_every_format_gives_the_same_entries(suffix, content):
    assert parse_entries(suffix, content) == EXPECTED


def test_verdicts_and_grounds_may_be_checkbox_columns():
    rows = [
        ["Nr", "Document", "Geheel", "Deels", "Niet", "10.2.e", "11.1"],
        ["1", "Mail", "", "x", "", "x", ""],
        ["2", "Nota", "", "", "x", "x", "x"],
    ]
    assert [entry[3:] for entry in parse_entries(".csv", build_csv(rows))] == [
        ("partly_released", ("10.2.e",)),
        ("withheld", ("10.2.e", "11.1")),
    ]


@pytest.mark.parametrize(
    ("cells", "expected_dates"),
    [
        (["10/9/2022 1:34 PM UTC"], [date(2022, 10, 9)]),
        (["10/9/2022", "25/9/2022"], [date(2022, 9, 10), date(2022, 9, 25)]),
        (["10-9-2022", "1-13-2022", "31-2-2022"], [date(2022, 9, 10), None, None]),
    ],
)
def test_date_order_is_inferred_from_format_or_column(cells, expected_dates):
    assert [
        entry[2]
        for entry in parse_entries(
            ".csv", build_csv([INVENTORY_HEADER, *(["1", "Mail", cell, "Openbaar"] for cell in cells)])
        )
    ] == expected_dates


def test_ambiguous_date_is_omitted_and_reported():
    parse_result = parse_file(
        File("wob", ".csv", build_csv([INVENTORY_HEADER, ["1", "Mail", "10/9/2022", "Openbaar"]]).encode())
    )
    assert "10/9/2022 could be day first or month first" in parse_result.message
    assert [entry.dated_on for document in parse_result.documents for entry in document.facts] == [None]


def test_hidden_rows_and_columns_are_excluded():
    def hide_cells(book, sheet):
        sheet.set_column(5, 5, options={"hidden": True})
        sheet.set_row(2, options={"hidden": True})

    parse_result = parse_file(
        File(
            "wob",
            ".xlsx",
            build_workbook([[*INVENTORY_HEADER, "Afzender"], *([*row, "Geheimschrijver"] for row in ROWS)], hide_cells),
        )
    )
    assert "Kamerbrief" in repr(parse_result) and "hidden" in parse_result.message
    assert "Geheimschrijver" not in repr(parse_result) and "Conceptnota" not in repr(parse_result)


@pytest.mark.parametrize(
    ("style", "is_visible"),
    [
        ({"bg_color": "black"}, False),
        ({"font_color": "white"}, False),
        ({"bg_color": "#0d0d0d", "font_color": "black"}, False),
        ({"bg_color": "black", "font_color": "white"}, True),
        ({"bg_color": "yellow"}, True),
    ],
)
def test_cell_with_font_colour_equal_to_fill_is_excluded(style, is_visible):
    content = build_workbook(
        [INVENTORY_HEADER, *ROWS], lambda book, sheet: sheet.write(2, 1, "Geheim", book.add_format(style))
    )
    assert parse_entries(".xlsx", content)[1][1] == ("Geheim" if is_visible else None)


@pytest.mark.parametrize(
    ("suffix", "content"),
    [(".ods", build_zip({"content.xml": "<a/>"})), (".xls", b"\xd0\xcf\x11\xe0"), (".xlsx", b"\xd0\xcf\x11\xe0")],
    ids=["ods", "xls", "misnamed"],
)
def test_workbook_format_without_hidden_cell_detection_is_rejected(suffix, content):
    with pytest.raises(UnreadableFileError, match=r"save it as \.xlsx"):
        parse_single_document(suffix, content)


def test_non_inventory_spreadsheet_is_skipped():
    with pytest.raises(NoContentError, match="not an inventory"):
        parse_single_document(".csv", "Nr;Naam;Bedrag\n1;Brug;200")


@pytest.mark.parametrize(("fill", "title"), [("black", None), ("yellow", "Conceptnota")])
def test_cells_that_a_conditional_format_can_hide_are_excluded(fill, title):
    def customize(book, sheet):
        rule = {
            "type": "text",
            "criteria": "containing",
            "value": "nota",
            "format": book.add_format({"bg_color": fill}),
        }
        sheet.conditional_format("B3", rule)

    assert [entry[1] for entry in parse_entries(".xlsx", build_workbook([INVENTORY_HEADER, *ROWS], customize))][1:] == [
        title,
        "Kamerbrief",
    ]


@pytest.mark.parametrize(("cell_values", "numbers"), [(("1.0", "2.0"), ["1", "2"]), (("1.0", "1.1"), ["1.0", "1.1"])])
def test_numbers_all_saved_as_floats_are_converted_to_integers(cell_values, numbers):
    text = "Nr,Document,Beoordeling\n" + "".join(f"{number},Nota,Openbaar\n" for number in cell_values)
    assert [
        entry.number for entry in get_facts(parse_single_document(".csv", text.encode()), InventoryEntry)
    ] == numbers
