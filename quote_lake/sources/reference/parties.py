"""Reader for tables of parties: country, party, axis, and optionally aliases, language and a successor."""

from datetime import date

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.tabular import headers, sheets
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.reference import Party
from quote_lake.sources.reference.cells import (
    PERSON_NAME_COLUMNS,
    get_optional_cell,
    get_required_cell,
    has_person_names,
    parse_choice_cell,
    parse_code_cell,
    parse_country_cell,
    parse_list_cell,
)

COLUMNS = headers.get_column_aliases(
    "country", "party", "axis", "aliases", "language", "successor", "succeeded_on", *PERSON_NAME_COLUMNS
)
AXES = headers.load_aliases("reference", "axes")


def read_parties(sheet: sheets.RawSheet) -> ParseResult | None:
    """Parse `sheet` as a table of parties, or return None if it has another layout."""
    table = sheets.read_sheet(sheet, COLUMNS, ("party", "axis"))
    if table is None or has_person_names(table):
        return None
    succession_dates = sheets.parse_row_dates(table.rows, "succeeded_on")
    return ParseResult(facts=list(map(_parse_party, table.rows, succession_dates, strict=True)), message=table.message)


def _parse_party(row: sheets.SheetRow, succeeded_on: date | None) -> Party:
    successor = get_optional_cell(row, "successor")
    if (successor is None) != (succeeded_on is None):
        raise UnreadableFileError(f"row {row.number} needs both successor and succeeded_on, or neither")
    language = parse_code_cell(row, "language", "da")
    return Party(
        parse_country_cell(row) or get_required_cell(row, "country"),
        get_required_cell(row, "party"),
        parse_list_cell(row, "aliases"),
        parse_choice_cell(row, "axis", AXES),
        language and language.lower(),
        successor=successor,
        succeeded_on=succeeded_on,
    )
