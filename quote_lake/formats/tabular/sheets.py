"""Parsing of tables from CSV with any delimiter or from a workbook, optionally with title rows above the header."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from itertools import islice

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.tabular import records, workbooks
from quote_lake.text.dates import parse_date_column

WORKBOOK_SUFFIXES = workbooks.SUFFIXES
SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
RECORD_SUFFIXES = records.SUFFIXES
"""Formats without sheets, which only `read_table` reads."""
MAX_HEADER_SEARCH_ROWS = 30
type Grid = Iterable[list[str]]
csv.field_size_limit(2**30)


@dataclass(frozen=True)
class SheetRow:
    number: int
    """The row number that a spreadsheet program displays, or the 1-based index of a record."""
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        """Return the trimmed cell in `column`, or "" if the sheet has no such column."""
        return self.cells.get(column, "")

    def get_code(self, column: str) -> str:
        """Return the cell in `column`, normalized as an identifier: ＤＫ becomes DK, and 12.0 (saved as a float) 12."""
        return re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFKC", self[column]))


@dataclass(frozen=True)
class TabularSheet:
    header: list[str]
    rows: dict[int, list[str]]
    """The rows by displayed row number, without empty rows and repeated headers."""

    @classmethod
    def from_grid(cls, grid: Grid, is_header: Callable[[list[str]], object]) -> TabularSheet | None:
        numbered_rows = enumerate(grid, 1)
        header = next((cells for _, cells in islice(numbered_rows, MAX_HEADER_SEARCH_ROWS) if is_header(cells)), None)
        if header is None:
            return None
        return cls(header, {row_number: cells for row_number, cells in numbered_rows if any(cells) and cells != header})


@dataclass(frozen=True)
class RawSheet:
    """A workbook sheet or a whole text file, before header detection."""

    name: str
    get_grids: Callable[[], Iterable[Grid]]
    """Returns the candidate splits into cells; header detection selects one. A hidden sheet has none."""
    may_be_truncated: bool = False

    def find_table(self, is_header: Callable[[list[str]], object]) -> TabularSheet | None:
        return next(filter(None, (TabularSheet.from_grid(grid, is_header) for grid in self.get_grids())), None)


@dataclass(frozen=True)
class SheetTable:
    """The rows below a recognized header, with the columns and sheets that were skipped."""

    rows: list[SheetRow]
    columns: set[str]
    ignored_columns: dict[str, list[str]]
    """The non-empty cells of each unrecognized column, by header."""
    unread_sheets: Sequence[str] = ()

    @property
    def message(self) -> str | None:
        return join_notices(
            f"ignored columns: {', '.join(self.ignored_columns)}" if self.ignored_columns else None,
            format_unread_sheets(self.unread_sheets),
        )


def join_notices(*messages: str | None) -> str | None:
    return "; ".join(filter(None, messages)) or None


def format_unread_sheets(alias_index: Sequence[str]) -> str | None:
    return f"unread sheets: {', '.join(alias_index)}" if alias_index else None


def iter_raw_sheets(file: File) -> Iterator[RawSheet]:
    """Yield each non-empty sheet of a workbook, or one sheet for a text file."""
    if file.suffix not in WORKBOOK_SUFFIXES:
        yield RawSheet("", partial(_iter_candidate_grids, file.text), may_be_truncated=not file.text.endswith("\n"))
        return
    for name, grid in workbooks.read_visible_sheets(file):
        if has_content(grid):
            yield RawSheet(name, partial(list, [grid]))
    yield from (RawSheet(f"{name} (hidden)", list) for name in workbooks.list_hidden_sheets(file))


def has_content(grid: Grid) -> bool:
    return any(cell.strip() for cells in grid for cell in cells)


def read_sheet(
    raw_sheet: RawSheet, columns: Mapping[str, Collection[str]], required: Collection[str]
) -> SheetTable | None:
    """Return the table below the header that has the `required` columns, or None if there is no such header.

    `columns` maps each column to its aliases. Header matching ignores case, spaces and punctuation.
    """
    alias_index = build_alias_index(columns)
    sheet = raw_sheet.find_table(
        lambda cells: set(required) <= {alias_index.get(normalize_header(cell)) for cell in cells}
    )
    if sheet is None:
        return None
    ignored = {
        name.strip(): [cell for cells in sheet.rows.values() for cell in cells[index : index + 1] if cell.strip()]
        for index, name in enumerate(sheet.header)
        if name.strip() and normalize_header(name) not in alias_index
    }
    present_columns = {alias_index[key] for key in map(normalize_header, sheet.header) if key in alias_index}
    return SheetTable(list(_build_named_rows(sheet, alias_index, raw_sheet.may_be_truncated)), present_columns, ignored)


def read_table(file: File, columns: Mapping[str, Collection[str]], required: Collection[str]) -> SheetTable | None:
    """Concatenate all sheets of `file` that `read_sheet` accepts. The result's `columns` are those common to all."""
    if file.suffix in RECORD_SUFFIXES:
        return _read_record_table(file, columns, required)
    results = [(raw_sheet.name, read_sheet(raw_sheet, columns, required)) for raw_sheet in iter_raw_sheets(file)]
    tables = [table for _, table in results if table]
    if not tables:
        return None
    return SheetTable(
        [row for table in tables for row in table.rows],
        set.intersection(*(table.columns for table in tables)),
        {
            name: [cell for other_table in tables for cell in other_table.ignored_columns.get(name, ())]
            for table in tables
            for name in table.ignored_columns
        },
        [name for name, table in results if not table],
    )


def build_alias_index(columns: Mapping[str, Collection[str]]) -> dict[str, str]:
    """Map each normalized alias in `columns` to its column name."""
    return {normalize_header(alias): name for name, aliases in columns.items() for alias in (name, *aliases)}


def normalize_header(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold())


def parse_row_dates(rows: Sequence[SheetRow], column: str, month_first: bool | None = None) -> list[date | None]:
    return parse_date_column([row[column] for row in rows], column, month_first)


def _read_record_table(
    file: File, columns: Mapping[str, Collection[str]], required: Collection[str]
) -> SheetTable | None:
    """Return the records of `file` as rows, or None if they lack a `required` column.

    An API's records may have several keys for one column, so the first alias with a value is used.
    """
    alias_index = build_alias_index(columns)
    alias_ranks = {alias: rank for rank, alias in enumerate(alias_index)}

    @cache
    def resolve_key(key: str) -> tuple[int, str | None]:
        alias = normalize_header(key)
        return alias_ranks.get(alias, len(alias_ranks)), alias_index.get(alias)

    def is_row(record: records.Record) -> bool:
        return set(required) <= {resolve_key(key)[1] for key in record}

    table = SheetTable([], set(), {})
    for number, record in enumerate(records.iter_records(file, is_row), 1):
        cells: dict[str, str] = {}
        for key in sorted(record, key=lambda key: resolve_key(key)[0]):
            column = resolve_key(key)[1]
            cell = records.format_value(record[key], is_date=column == "date")
            if column is None:
                table.ignored_columns.setdefault(key, []).extend([cell] if cell else [])
            elif not cells.get(column):
                if cell is None:
                    raise UnreadableFileError(
                        f"row {number}: {key} has type {type(record[key]).__name__}; "
                        "expected a string or a list of strings"
                    )
                cells[column] = cell
        table.columns.update(cells)
        table.rows.append(SheetRow(number, cells))
    return table if set(required) <= table.columns or not table.rows else None


def _iter_candidate_grids(text: str) -> Iterator[Grid]:
    lines = "".join(text[: 2**20].split('"')[::2]).split("\n")[:MAX_HEADER_SEARCH_ROWS]  # Excludes quoted text.
    best_delimiter, *other_delimiters = sorted("\t;,|", key=lambda delimiter: -sum(delimiter in line for line in lines))
    yield _parse_delimited(text, best_delimiter)
    for delimiter in other_delimiters:
        with suppress(UnreadableFileError):  # A quoting error only rules out this delimiter.
            list(islice(_parse_delimited(text, delimiter), MAX_HEADER_SEARCH_ROWS))
            yield _parse_delimited(text, delimiter)


def _build_named_rows(
    sheet: TabularSheet, alias_index: Mapping[str, str], may_be_truncated: bool
) -> Iterator[SheetRow]:
    column_indices: dict[str, int] = {}
    for index, cell in enumerate(sheet.header):
        if (name := alias_index.get(normalize_header(cell))) and column_indices.setdefault(name, index) != index:
            first_header = sheet.header[column_indices[name]]
            raise UnreadableFileError(f"columns {first_header!r} and {cell!r} both mean {name}; rename or remove one")
    for row_number, cells in sheet.rows.items():
        if any(cell.strip() for cell in cells[len(sheet.header) :]):
            raise UnreadableFileError(
                f"row {row_number} has more cells than the header; put text with a delimiter in double quotes"
            )
        values = {name: cells[index].strip() for name, index in column_indices.items() if index < len(cells)}
        if any(values.values()):
            yield SheetRow(row_number, values)
    last_row = next(reversed(sheet.rows.values()), [])
    if may_be_truncated and last_row and len(last_row) <= max(column_indices.values()):
        raise UnreadableFileError("the last row stops short of the header and has no line end: is the file cut off?")


def _parse_delimited(text: str, delimiter: str) -> Iterator[list[str]]:
    # Without `strict`, a stray quotation mark would be dropped from the text or consume the following rows.
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    row_number = 0
    try:
        for row_number, cells in enumerate(rows, 1):  # noqa: B007
            yield cells
    except csv.Error:
        raise UnreadableFileError(
            f"row {row_number + 1} opens a double quote that never closes, or closes inside the cell. "
            'Is the file cut off? If not, wrap that cell in double quotes and write those within it as ""'
        ) from None
