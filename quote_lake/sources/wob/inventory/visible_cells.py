"""The visible cells of an Excel workbook. Officials often hide or black out names without deleting them."""

from collections.abc import Iterator
from string import ascii_uppercase

from quote_lake.formats.colours import BLACK, WHITE, is_similar_colour
from quote_lake.formats.file import File
from quote_lake.formats.html import Element
from quote_lake.formats.ooxml import OoxmlPackage, open_ooxml_package
from quote_lake.formats.tabular import workbooks
from quote_lake.schemas.pages import REDACTION_MARKER

NOT_XLSX_MESSAGE = "not a readable .xlsx workbook, the only kind whose hidden cells can be left out; save it as .xlsx"
IS_HIDDEN_XPATH = "@hidden='1' or @hidden='true' or @ht=0 or @width=0"
THEME_COLOURS = {"0": WHITE, "1": BLACK}
INDEXED_COLOURS = {"0": BLACK, "1": WHITE, "8": BLACK, "9": WHITE, "64": BLACK}
MAX_NEGLIGIBLE_TINT = 0.2
type CellGrid = list[list[str]]
type CellRange = tuple[range, range]
"""Zero-based row and column ranges."""


def read_visible_cells(file: File) -> Iterator[tuple[str, CellGrid, bool]]:
    """Yield the name and cells of each visible sheet, and whether any cell was masked.

    Hidden cells become empty and blacked-out cells become `GAP`.
    """
    with open_ooxml_package(file.data, NOT_XLSX_MESSAGE) as package:
        parts, styles = list(_list_visible_sheet_parts(package)), package.get("xl/styles.xml")
        invisible_styles = _find_invisible_styles(styles)
        for part, (name, grid) in zip(parts, workbooks.read_visible_sheets(file), strict=True):
            sheet = package[part]
            visible_grid = _mask_hidden_cells(
                sheet, grid, invisible_styles, list(_find_conditionally_hidden_ranges(sheet, styles))
            )
            yield name, visible_grid, visible_grid != grid


def _list_visible_sheet_parts(package: OoxmlPackage) -> Iterator[str]:
    parts = {
        relationship.get("Id"): relationship.get("Target") for relationship in package["xl/_rels/workbook.xml.rels"]
    }
    for sheet in package["xl/workbook.xml"].iter("{*}sheet"):
        if sheet.get("state", "visible") == "visible":
            yield "xl/" + parts[sheet.xpath("string(@*[local-name()='id'])")].removeprefix("/xl/")


def _mask_hidden_cells(sheet: Element, grid: CellGrid, invisible_styles: set[str], ranges: list[CellRange]) -> CellGrid:
    hidden_columns = {
        index
        for column_element in sheet.xpath(f"//*[local-name()='col'][{IS_HIDDEN_XPATH}]")
        for index in range(int(column_element.get("min")) - 1, int(column_element.get("max")))
    }
    hidden_rows, invisible_cells = set(), set()
    # A row or cell without a reference follows the previous one.
    row = -1
    for row_element in sheet.iter("{*}row"):
        row, column = int(row_element.get("r", row + 2)) - 1, -1
        if row_element.xpath(f"boolean({IS_HIDDEN_XPATH})"):
            hidden_rows.add(row)
        for cell in row_element.iter("{*}c"):
            column = _parse_column_index(cell.get("r")) if cell.get("r") else column + 1
            if cell.get("s") in invisible_styles:
                invisible_cells.add((row, column))

    def mask_cell(text: str, row: int, column: int) -> str:
        if row in hidden_rows or column in hidden_columns:
            return ""
        is_invisible = (row, column) in invisible_cells or any(
            row in row_range and column in column_range for row_range, column_range in ranges
        )
        return REDACTION_MARKER if text and is_invisible else text

    return [[mask_cell(text, row, column) for column, text in enumerate(cells)] for row, cells in enumerate(grid)]


def _find_conditionally_hidden_ranges(sheet: Element, styles: Element) -> Iterator[CellRange]:
    """Yield the ranges in which a conditional format can make text invisible.

    Formulas are not evaluated, so every cell of such a range is treated as invisible.
    """
    for rule in sheet.iterfind("{*}conditionalFormatting/{*}cfRule[@dxfId]"):
        style = styles.findall("{*}dxfs/{*}dxf")[int(rule.get("dxfId"))]
        foreground, background = style.find("{*}font/{*}color"), style.find("{*}fill/{*}patternFill/{*}bgColor")
        if is_similar_colour(_parse_colour(foreground, BLACK), _parse_colour(background, WHITE)):
            for corners in (cells.split(":") for cells in rule.getparent().get("sqref").split()):
                top, bottom = (int(corner.lstrip(ascii_uppercase)) for corner in (corners[0], corners[-1]))
                yield (
                    range(top - 1, bottom),
                    range(_parse_column_index(corners[0]), _parse_column_index(corners[-1]) + 1),
                )


def _parse_column_index(reference: str) -> int:
    """Return the zero-based column index of `reference`: 0 for A7, 26 for AA7."""
    letters = reversed(reference.rstrip("0123456789"))
    return sum((ord(letter) - ord("A") + 1) * 26**index for index, letter in enumerate(letters)) - 1


def _find_invisible_styles(styles: Element) -> set[str]:
    """Return the indices, as strings, of the cell styles whose font colour matches their fill colour."""
    font_colours = [_parse_colour(font.find("{*}color"), BLACK) for font in styles.iterfind("{*}fonts/{*}font")]
    fill_colours = [
        _parse_colour(fill.find("{*}patternFill[@patternType='solid']/{*}fgColor"), WHITE)
        for fill in styles.iterfind("{*}fills/{*}fill")
    ]
    font_colour_by_id, fill_colour_by_id = dict(enumerate(font_colours)), dict(enumerate(fill_colours))
    return {
        str(index)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if is_similar_colour(
            font_colour_by_id.get(int(style.get("fontId", 0)), BLACK),
            fill_colour_by_id.get(int(style.get("fillId", 0)), WHITE),
        )
    }


def _parse_colour(element: Element | None, default: str) -> str:
    if element is None or element.get("auto"):
        return default
    if rgb := element.get("rgb"):
        return f"#{rgb[-6:]}"
    colour = THEME_COLOURS.get(element.get("theme")) or INDEXED_COLOURS.get(element.get("indexed"))
    # Any other colour is compared by its XML attributes.
    return (
        colour if colour and abs(float(element.get("tint", 0))) < MAX_NEGLIGIBLE_TINT else str(sorted(element.items()))
    )
