"""Readers for parties and election results in their publishers' own layouts: ParlGov and folketingsvalg."""

import re

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.tabular import sheets
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.reference import Party, PartySeats
from quote_lake.sources.reference.cells import get_required_cell
from quote_lake.sources.reference.seats import parse_seat_count

PARLGOV_COLUMNS = dict.fromkeys(
    ("country_name_short", "party_name", "left_right", "election_type", "election_date", "seats"),
    (),
)
PARLGOV_COUNTRIES = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        "AUS:AU AUT:AT BEL:BE BGR:BG CAN:CA CHE:CH CYP:CY CZE:CZ DEU:DE DNK:DK ESP:ES EST:EE FIN:FI FRA:FR GBR:GB "
        "GRC:GR HRV:HR HUN:HU IRL:IE ISL:IS ISR:IL ITA:IT JPN:JP LTU:LT LUX:LU LVA:LV MLT:MT NLD:NL NOR:NO NZL:NZ "
        "POL:PL PRT:PT ROU:RO SVK:SK SVN:SI SWE:SE TUR:TR",
    )
)
PARLGOV_CENTRE = 5.0
FOLKETINGSVALG_PREFIX = "party_"
FOLKETINGSVALG_PARTIES = {"sp": "Slesvigsk Parti", "independents": "Løsgænger"}
"""The columns whose name is not an abbreviation of their party."""


def read_parlgov(sheet: sheets.RawSheet) -> ParseResult | None:
    """Parse `sheet` as ParlGov's party or election view, or return None for another layout."""
    table = sheets.read_sheet(sheet, PARLGOV_COLUMNS, ("country_name_short", "party_name", "left_right"))
    if table is None:
        return None
    rows = [
        row
        for row in table.rows
        if "seats" not in table.columns or (row["election_type"] == "parliament" and row["seats"] not in ("", "0"))
    ]
    parties = [_parse_parlgov_party(row) for row in rows]
    seats = [
        PartySeats(party.country, party.party, parse_seat_count(row, "seats"), elected_on)
        for row, party, elected_on in zip(rows, parties, sheets.parse_row_dates(rows, "election_date"), strict=True)
        if elected_on
    ]
    return ParseResult(facts=[*dict.fromkeys(parties), *seats], message=table.message)


def read_folketingsvalg(sheet: sheets.RawSheet) -> ParseResult | None:
    """Parse `sheet` as Folketing results with one column per party, or return None for another layout."""
    grid = sheet.find_table(lambda cells: {"date", "party_s", "party_rv", "party_v"} <= set(cells))
    if grid is None:
        return None
    columns = [name for name in grid.header if name.startswith(FOLKETINGSVALG_PREFIX) or name == "independents"]
    rows = [sheets.SheetRow(number, dict(zip(grid.header, cells, strict=False))) for number, cells in grid.rows.items()]
    return ParseResult(
        facts=[
            PartySeats("DK", _get_folketingsvalg_party(column), parse_seat_count(row, column), elected_on)
            for row, elected_on in zip(rows, sheets.parse_row_dates(rows, "date"), strict=True)
            for column in columns
            if elected_on and row[column] not in ("", "NA", "0")
        ]
    )


def _get_folketingsvalg_party(column: str) -> str:
    code = column.removeprefix(FOLKETINGSVALG_PREFIX)
    return FOLKETINGSVALG_PARTIES.get(code, code.upper())


def _parse_parlgov_party(row: sheets.SheetRow) -> Party:
    if not (country := PARLGOV_COUNTRIES.get(row["country_name_short"])):
        raise UnreadableFileError(f"row {row.number}: {row['country_name_short'][:40]!r} is not a ParlGov country")
    position = re.fullmatch(r"\d+([.,]\d+)?", row["left_right"])
    axis = position and ("left" if float(position[0].replace(",", ".")) < PARLGOV_CENTRE else "right")
    # ParlGov's abbreviations are not aliases: its A is Alternativet, whereas the ballot's is Socialdemokratiet.
    return Party(country, get_required_cell(row, "party_name"), axis=axis, is_incidental=True)
