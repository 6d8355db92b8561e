"""Reader for rosters, with one row per person or per membership period."""

import re
from datetime import date

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.tabular import headers, sheets
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.reference import RosterMember
from quote_lake.sources.reference.cells import get_optional_cell, parse_choice_cell, parse_country_cell, parse_list_cell
from quote_lake.text.dates import parse_date_column

COLUMNS = headers.get_column_aliases(
    *("name", "first_name", "particle", "last_name", "id", "aliases", "gender", "country"),
    *("party", "chamber", "assembly", "role", "employer", "from", "to", "wikidata_id", "term", "group"),
)
GENDERS = headers.load_aliases("reference", "genders")
_YEAR_PATTERN = re.compile(r"\d{4}")


def read_roster(sheet: sheets.RawSheet) -> ParseResult | None:
    """Parse `sheet` as a roster, or return None if it has no name column."""
    table = sheets.read_sheet(sheet, COLUMNS, ["name"]) or sheets.read_sheet(
        sheet, COLUMNS, ["first_name", "last_name"]
    )
    if table is None:
        return None
    headers.validate_period_columns(table)
    if "term" in table.columns and not {"from", "to"} <= table.columns:
        _validate_terms(table.rows)
    members = [_parse_member(row, *period) for row, period in zip(table.rows, parse_periods(table.rows), strict=True)]
    return ParseResult(facts=members, message=table.message)


def _validate_terms(rows: list[sheets.SheetRow]) -> None:
    """Raise `UnreadableFileError` if a term is a range of years, which would otherwise read as an open period."""
    for row in rows:
        if len(_YEAR_PATTERN.findall(row["term"])) > 1:
            raise UnreadableFileError(
                f"row {row.number}: term {row['term'][:40]!r} is not an election year; use the columns from and to"
            )


def _parse_member(row: sheets.SheetRow, valid_from: date | None, valid_to: date | None) -> RosterMember:
    if valid_from and valid_to and valid_to < valid_from:
        raise UnreadableFileError(f"row {row.number} ends ({valid_to}) before it starts ({valid_from})")
    return RosterMember(
        _parse_name(row),
        ref=get_optional_cell(row, "id") and row.get_code("id"),
        aliases=parse_list_cell(row, "aliases"),
        gender=parse_choice_cell(row, "gender", GENDERS),
        country=parse_country_cell(row),
        scope=get_optional_cell(row, "assembly"),
        party=get_optional_cell(row, "party" if "party" in row.cells else "group"),
        chamber=get_optional_cell(row, "chamber") or get_optional_cell(row, "assembly"),
        role=get_optional_cell(row, "role"),
        employer=get_optional_cell(row, "employer"),
        valid_from=valid_from,
        valid_to=valid_to,
        wikidata_id=parse_wikidata_id(row),
        term=int(row.get_code("term")) if _YEAR_PATTERN.fullmatch(row.get_code("term")) else None,
    )


def parse_wikidata_id(row: sheets.SheetRow) -> str | None:
    """Return the Wikidata id in `row`, which may be written as a URL, or None if the cell holds none."""
    match = re.search(r"\bQ\d+$", row["wikidata_id"].upper())
    return match[0] if match else None


def _parse_name(row: sheets.SheetRow) -> str:
    name = " ".join((row["name"] or f"{row['first_name']} {row['particle']} {row['last_name']}").split())
    if not re.search(r"\w", name):
        raise UnreadableFileError(f"row {row.number} has no name")
    return name


def parse_periods(rows: list[sheets.SheetRow]) -> list[tuple[date | None, date | None]]:
    """Return the `from` and `to` dates of each of `rows`. A bare year covers the whole year.

    Both columns are parsed together, since either can determine the day-month order.
    """
    cells = [
        f"{row[column]}-{month_and_day}" if _YEAR_PATTERN.fullmatch(row[column]) else row[column]
        for row in rows
        for column, month_and_day in (("from", "01-01"), ("to", "12-31"))
    ]
    dates = parse_date_column(cells, "from or to")
    return list(zip(dates[::2], dates[1::2], strict=True))
