"""Reader for inventories in a workbook or a CSV file."""

from quote_lake.core.errors import NoContentError
from quote_lake.formats.file import File
from quote_lake.formats.tabular import sheets
from quote_lake.formats.tabular.sheets import TabularSheet
from quote_lake.schemas.documents import Document, ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.wob.inventory.entries import (
    InventoryRow,
    build_inventory_entries,
    parse_inventory_header,
    parse_inventory_row,
)
from quote_lake.sources.wob.inventory.visible_cells import read_visible_cells

HIDDEN_CELLS_MESSAGE = "hidden rows or columns or blackened cells were left out"
NO_INVENTORY_MESSAGE = "not an inventory: no rows under a header that names documents and their verdict or grounds"


def read_inventory_spreadsheet(file: File) -> ParseResult:
    tables, notice = (
        _read_workbook_sheets(file) if file.suffix in sheets.WORKBOOK_SUFFIXES else (_read_delimited_sheets(file), None)
    )
    rows = [row for table in tables for row in _parse_sheet_rows(table)]
    inventory_entries, warning = build_inventory_entries(rows)
    if not inventory_entries:
        raise NoContentError(NO_INVENTORY_MESSAGE)
    text = "\n".join(" | ".join(row.cells.values()) for row in rows if row.is_entry)
    message = sheets.join_notices(notice, warning)
    return ParseResult(
        [Document(text, "inventory", language="nl", country="NL", facts=inventory_entries)], message=message
    )


def _read_delimited_sheets(file: File) -> list[TabularSheet]:
    return [
        table for raw_sheet in sheets.iter_raw_sheets(file) if (table := raw_sheet.find_table(parse_inventory_header))
    ]


def _read_workbook_sheets(file: File) -> tuple[list[TabularSheet], str | None]:
    """Return the inventory sheets of `file` and a notice.

    The notice omits hidden sheets, whose names are hidden too.
    """
    grids = list(read_visible_cells(file))
    tables = {
        name: TabularSheet.from_grid(grid, parse_inventory_header)
        for name, grid, _ in grids
        if sheets.has_content(grid)
    }
    hidden_notice = HIDDEN_CELLS_MESSAGE if any(has_hidden_cells for *_, has_hidden_cells in grids) else None
    unread_notice = sheets.format_unread_sheets([name for name, table in tables.items() if not table])
    return list(filter(None, tables.values())), sheets.join_notices(hidden_notice, unread_notice)


def _parse_sheet_rows(table: TabularSheet) -> list[InventoryRow]:
    header = parse_inventory_header(table.header) or ()
    return [parse_inventory_row(header, cells) for cells in table.rows.values()]


READER = Reader(sheets.SUFFIXES, read_inventory_spreadsheet)
