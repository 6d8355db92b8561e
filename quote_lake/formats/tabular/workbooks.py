"""Reading of Excel and OpenDocument workbook sheets as text cells."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from quote_lake.core import limits
from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.text.decoding import normalize_newlines_and_accents

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
INVALID_WORKBOOK_MESSAGE = "not a readable workbook; is it cut off, encrypted or misnamed?"
SHEET_TOO_LARGE_MESSAGE = (
    f"a sheet spans more than the limit of {limits.MAX_SHEET_CELLS:,} cells; is there a stray one far from the rest?"
)
ODS_TABLE_NAMESPACE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class MergedCells(NamedTuple):
    column: int
    rows: range


def read_visible_sheets(file: File) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield the name and the cells of each visible sheet of `file`."""
    from python_calamine import CalamineError

    # An .xls file is not a ZIP, and calamine reports a corrupt one.
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(file.data)) as package:
        if sum(part.file_size for part in package.infolist()) > limits.MAX_FILE_BYTES:
            raise UnreadableFileError(
                f"the workbook unpacks to more than the limit of {limits.MAX_FILE_BYTES / 2**30:g} GiB"
            )
    try:
        yield from _iter_visible_sheets(file)
    except CalamineError as error:
        is_too_large = "Cell limit" in str(error)
        raise UnreadableFileError(
            SHEET_TOO_LARGE_MESSAGE if is_too_large else f"{INVALID_WORKBOOK_MESSAGE} ({error})"
        ) from None


def list_hidden_sheets(file: File) -> Iterator[str]:
    """Yield the names of the non-empty hidden sheets. Call `read_visible_sheets` first, which validates `file`."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    for name in (sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Hidden):
        with suppress(CalamineError):
            if book.get_sheet_by_name(name, load_merged_cells=False).end is None:
                continue
        yield name


def _iter_visible_sheets(file: File) -> Iterator[tuple[str, list[list[str]]]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book, is_ods = CalamineWorkbook.from_filelike(io.BytesIO(file.data)), file.suffix == ".ods"
    for name in (sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        bottom, right = sheet.end or (0, 0)
        if (bottom + 1) * (right + 1) > limits.MAX_SHEET_CELLS:
            raise UnreadableFileError(SHEET_TOO_LARGE_MESSAGE)
        rows = [list(map(_format_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
        # Fill a vertical merge, such as a party over its members, into each row. A horizontal merge stays one cell.
        for column, merged in _read_ods_merged_cells(file, name) if is_ods else _get_merged_cells(sheet):
            for row in rows[merged.start + 1 : merged.stop]:
                if any(row) and column < len(row):
                    row[column] = rows[merged.start][column]
        yield name, rows


def _format_cell(cell: object) -> str:
    if isinstance(cell, str):
        return cell and normalize_newlines_and_accents(cell)
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _get_merged_cells(sheet: Any) -> Iterator[MergedCells]:
    return (MergedCells(left, range(top, bottom + 1)) for (top, left), (bottom, _) in sheet.merged_cell_ranges)


def _read_ods_merged_cells(file: File, sheet: str) -> Iterator[MergedCells]:
    """Yield the vertically merged cells of `sheet`, which calamine does not read from .ods files."""
    from lxml import etree

    with zipfile.ZipFile(io.BytesIO(file.data)) as package, package.open("content.xml") as content:
        top = 0
        for _, row in etree.iterparse(content, tag=f"{ODS_TABLE_NAMESPACE}table-row", resolve_entities=False):
            if next(row.iterancestors(f"{ODS_TABLE_NAMESPACE}table")).get(f"{ODS_TABLE_NAMESPACE}name") == sheet:
                column = 0
                for cell in row:
                    if (height := _get_count_attribute(cell, "rows-spanned")) > 1:
                        yield MergedCells(column, range(top, top + height))
                    column += _get_count_attribute(cell, "columns-repeated")
                top += _get_count_attribute(row, "rows-repeated")
            row.clear()


def _get_count_attribute(element: Any, name: str) -> int:
    return int(element.get(f"{ODS_TABLE_NAMESPACE}number-{name}", 1))
