"""Cell parsers shared by the readers of rosters, parties, seats and type rules."""

import re
from collections.abc import Mapping, Sequence

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.tabular.sheets import SheetRow, SheetTable

PERSON_NAME_COLUMNS = ("name", "last_name")


def has_person_names(table: SheetTable) -> bool:
    """Return True if a row of `table` has a person's name.

    This distinguishes a roster that has party, axis or type columns from a table of parties or types.
    """
    return any(row[column] for row in table.rows for column in PERSON_NAME_COLUMNS)


def get_required_cell(row: SheetRow, column: str) -> str:
    """Return the cell in `column` with whitespace collapsed, or raise if it has no letter or digit."""
    if value := get_optional_cell(row, column):
        return value
    raise UnreadableFileError(f"row {row.number} has no {column}")


def get_optional_cell(row: SheetRow, column: str) -> str | None:
    """Return the cell in `column` with whitespace collapsed, or None if it has no letter or digit."""
    return " ".join(row[column].split()) if re.search(r"\w", row[column]) else None


def parse_list_cell(row: SheetRow, column: str) -> tuple[str, ...]:
    """Split the cell in `column` at pipes, semicolons, commas and newlines."""
    return tuple(filter(None, map(str.strip, re.split(r"[|;,\n]", row[column]))))


def parse_choice_cell(row: SheetRow, column: str, options: Mapping[str, Sequence[str]]) -> str | None:
    """Return the key of `options` that the cell in `column` spells, or None if it is empty or means `unknown`."""
    value = row.get_code(column).casefold()
    option = next((option for option, spellings in options.items() if value in (option, *spellings)), None)
    if value and option is None:
        raise UnreadableFileError(f"row {row.number}: {column} {row[column][:40]!r} is not one of {', '.join(options)}")
    return None if option == "unknown" else option


def parse_code_cell(row: SheetRow, column: str, example: str) -> str | None:
    """Return the two-letter code in `column`, or None if empty. `example` is shown in the error message."""
    if row[column] and not re.fullmatch("[A-Za-z]{2}", row.get_code(column)):
        raise UnreadableFileError(
            f"row {row.number}: {column} {row[column][:40]!r} is not a two-letter code such as {example}"
        )
    return row.get_code(column) or None


def parse_country_cell(row: SheetRow) -> str | None:
    """Return the upper-case country code of `row`, or None if the cell is empty."""
    code = parse_code_cell(row, "country", "DK")
    return code and code.upper()
