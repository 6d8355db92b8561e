"""Column aliases from languages/*/columns.toml, and validation of unrecognized columns that contain dates."""

import re
from collections.abc import Callable

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.tabular.sheets import SheetTable, normalize_header
from quote_lake.languages.loader import load_language_data
from quote_lake.text.dates import find_first_date

MIN_DATE_CELL_SHARE = 0.8
MAX_DATE_CHARS = 40
NUMERIC_DATE_PATTERN = re.compile(r"^\w?\d\d?[-/.]\d\d?[-/.]\d")
YEAR_PATTERN = re.compile(r"(?<![\w/=-])(?:19|20)\d\d(?!\d)|\d\s?年")


def load_aliases(subject: str, section: str) -> dict[str, list[str]]:
    """Return the aliases of each name in `section` of languages/*/`subject`.toml, merged over all languages."""
    aliases: dict[str, list[str]] = {}
    for language in load_language_data(subject).values():
        for name, words in language[section].items():
            aliases.setdefault(name, []).extend(words)
    return aliases


def get_column_aliases(*names: str, **synonyms: str) -> dict[str, list[str]]:
    """Map each of `names` and `synonyms` to its aliases.

    With speaker="name", `speaker` also gets all aliases of `name`.
    """
    aliases = load_aliases("columns", "columns")
    return {name: aliases.get(name, []) for name in names} | {
        name: [*aliases.get(name, []), synonym, *aliases.get(synonym, [])] for name, synonym in synonyms.items()
    }


def validate_period_columns(table: SheetTable) -> None:
    """Raise `UnreadableFileError` if `table` lacks `from` or `to` and an ignored column contains dates.

    An ignored bound would make the period open-ended, and assign a party or office on dates when it did not apply.
    """
    if not {"from", "to"} <= table.columns:
        _reject_ignored_date_columns(table, _has_date_or_year, "from or to if it bounds the row's period")


def validate_date_column(table: SheetTable) -> None:
    """Raise `UnreadableFileError` if `table` lacks `date` and an ignored column contains dates.

    An undated quote gets no party from a dated roster and cannot be compared with seat counts.
    """
    if "date" not in table.columns:
        _reject_ignored_date_columns(table, _has_full_date, "date if it dates the text")


def _has_date_or_year(cell: str) -> bool:
    return bool(NUMERIC_DATE_PATTERN.search(cell) or YEAR_PATTERN.search(cell))


def _has_full_date(cell: str) -> bool:
    return bool(NUMERIC_DATE_PATTERN.search(cell) or (YEAR_PATTERN.search(cell) and find_first_date(cell)))


def _reject_ignored_date_columns(table: SheetTable, is_date: Callable[[str], bool], suggestion: str) -> None:
    unrelated_date_terms = load_aliases("columns", "dates")["of_something_else"]
    for name, cells in table.ignored_columns.items():
        date_count = sum(len(cell) <= MAX_DATE_CHARS and is_date(cell) for cell in cells)
        if date_count > MIN_DATE_CELL_SHARE * len(cells) and not any(
            word in normalize_header(name) for word in unrelated_date_terms
        ):
            raise UnreadableFileError(f"column {name[:40]!r} holds dates: call it {suggestion}, or else note")
