"""Reader for reference tables, and for workbooks whose sheets can be of different kinds."""

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.tabular import sheets
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.reference import parties, published_elections, published_rosters, roster, seats
from quote_lake.sources.reference.type_rules import read_type_rules

SHEET_READERS = (
    published_rosters.read_folketing_members,
    published_rosters.read_congress_terms,
    published_elections.read_parlgov,
    published_elections.read_folketingsvalg,
    parties.read_parties,
    seats.read_seats,
    read_type_rules,
    roster.read_roster,
)
NO_HEADER_MESSAGE = (
    "no header of a roster (name), of parties (country, party, axis), of seats (country, date, party, seats) "
    "or of types (role or employer, type)"
)


def read_reference_tables(file: File) -> ParseResult:
    """Parse each sheet of `file` with the first of `SHEET_READERS` that accepts it, and merge the facts."""
    results_by_sheet = {sheet.name: _read_sheet(sheet) for sheet in sheets.iter_raw_sheets(file)}
    if not any(results_by_sheet.values()):
        raise UnreadableFileError(NO_HEADER_MESSAGE)
    non_empty_results = {name: result for name, result in results_by_sheet.items() if result and result.facts}
    if not non_empty_results:
        raise NoContentError("a header without rows")
    messages = (
        _prefix_sheet_name(name, result.message) for name, result in non_empty_results.items() if result.message
    )
    return ParseResult(
        facts=[fact for result in non_empty_results.values() for fact in result.facts],
        message=sheets.join_notices(
            *messages, sheets.format_unread_sheets([name for name in results_by_sheet if name not in non_empty_results])
        ),
    )


def _read_sheet(sheet: sheets.RawSheet) -> ParseResult | None:
    try:
        return next(filter(None, (read_sheet(sheet) for read_sheet in SHEET_READERS)), None)
    except UnreadableFileError as error:
        raise UnreadableFileError(_prefix_sheet_name(sheet.name, str(error))) from None


def _prefix_sheet_name(sheet_name: str, message: str) -> str:
    return f"sheet {sheet_name}: {message}" if sheet_name else message


READER = Reader(sheets.SUFFIXES, read_reference_tables)
