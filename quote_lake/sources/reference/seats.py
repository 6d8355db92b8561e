"""Reader for election results: country, date, party, seats, and optionally chamber."""

import re
from datetime import date

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.tabular import headers, sheets
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.reference import PartySeats
from quote_lake.sources.reference.cells import get_optional_cell, get_required_cell, parse_country_cell

COLUMNS = headers.get_column_aliases("country", "party", "seats", "chamber", date="election")
TOTAL_PATTERN = re.compile(rf"\b(?:{'|'.join(headers.load_aliases('reference', 'seats')['total'])})\b", re.IGNORECASE)


def read_seats(sheet: sheets.RawSheet) -> ParseResult | None:
    """Parse `sheet` as election results without its total rows, or return None if it has another layout."""
    table = sheets.read_sheet(sheet, COLUMNS, ("party", "seats"))
    if table is None:
        return None
    rows = [row for row in table.rows if not _is_total_row(row)]
    total_row_numbers = [str(row.number) for row in table.rows if _is_total_row(row)]
    return ParseResult(
        facts=[
            _parse_seats(row, elected_on)
            for row, elected_on in zip(rows, sheets.parse_row_dates(rows, "date"), strict=True)
        ],
        message=sheets.join_notices(
            f"rows left out as totals: {', '.join(total_row_numbers)}" if total_row_numbers else None, table.message
        ),
    )


def parse_seat_count(row: sheets.SheetRow, column: str) -> int:
    """Return the whole number in `column` of `row`, or raise `UnreadableFileError`."""
    if not (match := re.fullmatch(r"(\d{1,4})([.,]00?)?", row.get_code(column))):
        raise UnreadableFileError(f"row {row.number}: {column} {row[column][:40]!r} is not a whole number")
    return int(match[1])


def _is_total_row(row: sheets.SheetRow) -> bool:
    """Return True if any cell matches `TOTAL_PATTERN`. The word can be in the party column or in the first one."""
    return any(TOTAL_PATTERN.search(" ".join(cell.split())) for cell in row.cells.values())


def _parse_seats(row: sheets.SheetRow, elected_on: date | None) -> PartySeats:
    if elected_on is None:
        raise UnreadableFileError(f"row {row.number} has no date")
    seat_count = parse_seat_count(row, "seats")
    country = parse_country_cell(row) or get_required_cell(row, "country")
    return PartySeats(
        country, get_required_cell(row, "party"), seat_count, elected_on, get_optional_cell(row, "chamber")
    )
