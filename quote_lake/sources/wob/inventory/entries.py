"""Parsing of inventory entries from the cells of a spreadsheet or a printed table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.pages import grounds
from quote_lake.schemas.pages import REDACTION_MARKER
from quote_lake.schemas.sources import InventoryEntry
from quote_lake.sources.wob.patterns import compile_term_pattern, get_dossier_keys, normalize_letters, normalize_words
from quote_lake.text.dates import find_first_date, parse_date_column

MAX_HEADER_CHARS, MAX_CHECKBOX_HEADER_CHARS = 80, 15
MIN_INVENTORY_COLUMNS = 3
MAX_NUMBER_CHARS = 10
NUMERIC_DATE_PATTERN = re.compile(r"(?<![\d/.-])\d\d?([-/.])\d\d?[-/.](?:\d{4}|\d\d)(?!\d)|^\d{5}(?:\.\d+)?$|^\d{8}$")
INVALID_MONTH_PATTERN = re.compile(r"\d\d?-(1[3-9]|[2-9]\d)-")


@dataclass(frozen=True)
class InventoryRow:
    """A table row, with its cells keyed by column name."""

    cells: dict[str, str]
    page: int | None = None

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def is_entry(self) -> bool:
        """Whether the row lists a document, and is not a heading or the remainder of a row after a page break."""
        is_numbered = 0 < len(self["number"]) <= MAX_NUMBER_CHARS
        return bool(self["verdict"] or self["grounds"] or self["date"] or (self["title"] and is_numbered))


@dataclass(frozen=True)
class InventoryColumn:
    name: str
    checkbox_value: str | None = None
    """The value of a ticked cell, in an inventory that has one column per verdict or ground."""


type InventoryHeader = Sequence[InventoryColumn | None]


def parse_inventory_header(header: Sequence[str]) -> InventoryHeader | None:
    """Return the column for each cell of `header`.

    Return None unless the columns both identify documents and give their verdict or grounds.
    """
    columns = [_classify_column(cell) for cell in header]
    if InventoryColumn("title") not in columns and InventoryColumn("subject") in columns:
        columns[columns.index(InventoryColumn("subject"))] = InventoryColumn("title")
    names = {column.name for column in columns if column and not column.checkbox_value}
    checkbox_count = sum(bool(column and column.checkbox_value) for column in columns)
    has_verdict = names & {"verdict", "grounds"} or checkbox_count > 1
    has_identifier = names & {"title", "number", "reference"}
    return (
        columns
        if has_verdict and has_identifier and len(names) + bool(checkbox_count) >= MIN_INVENTORY_COLUMNS
        else None
    )


def parse_inventory_row(header: InventoryHeader, cells: Sequence[str], page: int | None = None) -> InventoryRow:
    values: dict[str, str] = {}
    for column, cell in zip(header, cells, strict=False):
        if not (column and (text := " ".join(cell.replace("‐", "-").split()).strip(f"{REDACTION_MARKER} "))):
            continue
        if column.name not in values:
            values[column.name] = column.checkbox_value or text
        elif column.name in ("grounds", "remark"):
            values[column.name] += f"; {column.checkbox_value or text}"
    return InventoryRow(values, page)


def build_inventory_entries(rows: Sequence[InventoryRow]) -> tuple[list[InventoryEntry], str | None]:
    """Return the entries in `rows`, and a warning if their numeric dates had to be omitted."""
    rows = [row for row in rows if row.is_entry]
    # A program that parses the numbers as floats writes 12 as 12.0.
    if all(row["number"].endswith(".0") for row in rows if row["number"]):
        rows = [replace(row, cells=row.cells | {"number": row["number"].removesuffix(".0")}) for row in rows]
    try:
        dates, warning = _parse_entry_dates([row["date"] for row in rows]), None
    except UnreadableFileError as error:
        dates, warning = [find_first_date(row["date"]) for row in rows], f"the inventory's dates are left out: {error}"
    return [
        _build_entry(position, row, day) for position, (row, day) in enumerate(zip(rows, dates, strict=True), 1)
    ], warning


@lru_cache(2**14)
def _classify_column(cell: str) -> InventoryColumn | None:
    normalized = normalize_letters(cell[:MAX_HEADER_CHARS])
    if name := next(
        (name for name in get_dossier_keys("columns") if compile_term_pattern(f"columns.{name}").fullmatch(normalized)),
        None,
    ):
        return InventoryColumn(name)
    if len(normalized) > MAX_CHECKBOX_HEADER_CHARS:
        return None
    return (
        InventoryColumn("grounds", checkbox_value=cell)
        if _find_known_grounds(cell)
        else InventoryColumn("verdict", checkbox_value=cell)
        if _parse_verdict(cell)
        else None
    )


def _find_known_grounds(text: str) -> list[str]:
    return [ground for ground in grounds.find_grounds(text) if ground in grounds.GROUNDS]


def _parse_verdict(text: str) -> str | None:
    return next(
        (
            name
            for name in get_dossier_keys("verdicts")
            if compile_term_pattern(f"verdicts.{name}").search(normalize_words(text))
        ),
        None,
    )


def _parse_entry_dates(cells: Sequence[str]) -> list[date | None]:
    """Parse the date column `cells`, with None for a cell such as "nvt".

    Dashes imply day first and AM or PM month first; slashes alone imply no order.
    """
    matches = [NUMERIC_DATE_PATTERN.search(cell) for cell in cells]
    slash_cells = [cell for cell, match in zip(cells, matches, strict=True) if match and match[1] == "/"]
    month_first = any(re.search(r"\b[AP]M\b", cell) for cell in slash_cells) or (None if slash_cells else False)
    valid_dates = [match[0] if match and _is_valid_date(match[0]) else "" for match in matches]
    days = parse_date_column(valid_dates, "date", month_first)
    return [day or find_first_date(cell) for day, cell in zip(days, cells, strict=True)]


def _is_valid_date(date_text: str) -> bool:
    """Return True if `date_text` parses, so that one mistyped or misread date does not fail the whole column."""
    try:
        parse_date_column([date_text], "date", month_first=False)
    except UnreadableFileError:
        return False
    return not INVALID_MONTH_PATTERN.match(date_text)


def _build_entry(position: int, row: InventoryRow, day: date | None) -> InventoryEntry:
    verdict_text = row["verdict"] or (row["grounds"] if _parse_verdict(row["grounds"]) else "")
    return InventoryEntry(
        position,
        row.page,
        number=row["number"].strip(" .,") or None,
        reference=row["reference"] or None,
        title=row["title"] or None,
        kind=row["kind"] or None,
        dated_on=day,
        verdict=_parse_verdict(verdict_text),
        verdict_text=verdict_text or None,
        grounds=tuple(_find_known_grounds(row["grounds"]) or _find_known_grounds(row["verdict"])),
        sender=row["sender"] or None,
        recipient=row["recipient"] or None,
        remark=row["remark"] or None,
    )
