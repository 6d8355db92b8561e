"""Parsing of printed inventories. Cell boundaries come from grid lines or, without those, from the header row."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quote_lake.formats.file import File
from quote_lake.schemas.pages import Page, Word
from quote_lake.sources.wob.inventory.entries import (
    MIN_INVENTORY_COLUMNS,
    InventoryHeader,
    InventoryRow,
    parse_inventory_header,
    parse_inventory_row,
)
from quote_lake.sources.wob.inventory.table_lines import GridLines, detect_grid_lines
from quote_lake.sources.wob.layout import PageLayout
from quote_lake.sources.wob.patterns import compile_term_pattern
from quote_lake.sources.wob.segmentation.first_page_scoring import has_email_header
from quote_lake.sources.wob.word_geometry import (
    compute_centre_y,
    compute_text_height,
    group_into_lines,
    join_words,
    split_at_gaps,
)

CELL_GAP_RATIO = 0.6
"""The gap that separates two cells, as a multiple of the text height."""
CELL_PADDING_WIDTH = 0.005
WORD_ANCHOR_OFFSET = 0.01
"""A word is assigned to the column in which it starts, even if it overflows into the next."""


@dataclass(frozen=True)
class _InventoryTable:
    header: InventoryHeader
    column_edges: list[float]
    """The x positions of the column boundaries."""


def read_printed_inventory(file: File, layouts: Sequence[PageLayout]) -> Iterator[InventoryRow]:
    table = None
    for layout in layouts:
        if not (table or _has_header_candidate(layout)) or has_email_header(layout.body):
            table = None
            continue
        grid_lines = detect_grid_lines(file, layout.page)
        is_same_grid = (
            table is not None and grid_lines.has_columns and len(grid_lines.vertical) == len(table.column_edges)
        )
        table, rows = _read_page_rows(layout, table, grid_lines)
        if rows and (is_same_grid or _is_document_list(rows, grid_lines.has_columns)):
            yield from rows
        else:
            table = None


def _has_header_candidate(layout: PageLayout) -> bool:
    """Return True if `layout` has words that could form an inventory header. This avoids slow page rendering."""
    return bool(compile_term_pattern("bundle.assessments").search(layout.text)) and any(
        parse_inventory_header(
            [word.text for nearby_row in layout.body[max(index - 1, 0) : index + 2] for word in nearby_row.words]
        )
        for index, row in enumerate(layout.body)
        if len(list(_split_cells(row.words))) >= MIN_INVENTORY_COLUMNS
    )


def _split_cells(line: Sequence[Word]) -> Iterator[Sequence[Word]]:
    return split_at_gaps(line, CELL_GAP_RATIO * compute_text_height(line))


def _is_document_list(rows: list[InventoryRow], has_columns: bool) -> bool:
    """Return True if enough `rows` have a verdict and a number.

    A decision's prose about its inventory also contains header words, but no verdicts and numbers below them.
    """
    verdict_count = sum(
        bool(compile_term_pattern("bundle.assessments").search(row["verdict"] or row["grounds"])) for row in rows
    )
    numbered_count = sum(any(map(str.isdigit, row["number"] + row["reference"] + row["date"])) for row in rows)
    return verdict_count >= len(rows) / 4 and (has_columns or numbered_count >= len(rows) / 2)


def _read_page_rows(
    layout: PageLayout, table: _InventoryTable | None, grid_lines: GridLines
) -> tuple[_InventoryTable | None, list[InventoryRow]]:
    """Return the current table and the rows of `layout`, under the page's own header or else that of `table`."""
    if table and len(grid_lines.vertical) == len(table.column_edges):
        table = _InventoryTable(table.header, grid_lines.vertical)
    rows: list[InventoryRow] = []
    for band in (
        _group_words_by_row(layout.page, grid_lines.horizontal)
        if grid_lines.has_rows
        else (row.words for row in layout.body)
    ):
        edges = (
            grid_lines.vertical
            if grid_lines.has_columns
            else [cell[0].box.x0 - CELL_PADDING_WIDTH for cell in _split_cells(group_into_lines(band)[0])]
        )
        if header := parse_inventory_header(_extract_cell_texts(band, edges)):
            table = _InventoryTable(header, edges)
        elif table:
            row = parse_inventory_row(table.header, _extract_cell_texts(band, table.column_edges), layout.number)
            is_wrapped = rows and not grid_lines.has_rows and not (row["number"] or row["date"])
            rows.append(_merge_rows(rows.pop(), row) if is_wrapped else row)
    return table, rows


def _group_words_by_row(page: Page, line_positions: list[float]) -> list[Sequence[Word]]:
    """Group the words of `page` by the interval of `line_positions` in which they lie."""
    bands = defaultdict(list)
    for word in (word for line in page.lines for word in line.words):
        bands[bisect(line_positions, compute_centre_y([word]))].append(word)
    return [bands[band] for band in sorted(bands) if band < len(line_positions)]


def _merge_rows(row: InventoryRow, continuation: InventoryRow) -> InventoryRow:
    return InventoryRow(
        {name: f"{row[name]} {continuation[name]}".strip() for name in row.cells | continuation.cells}, row.page
    )


def _extract_cell_texts(words: Sequence[Word], edges: list[float]) -> list[str]:
    cells: list[list[Word]] = [[] for _ in range(len(edges) + 1)]
    for word in words:
        cells[bisect(edges, min((word.box.x0 + word.box.x1) / 2, word.box.x0 + WORD_ANCHOR_OFFSET))].append(word)
    return [" ".join(map(join_words, group_into_lines(cell))) for cell in cells]
