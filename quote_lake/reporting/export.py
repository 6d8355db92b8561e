"""Export a table or view as Parquet, CSV or XLSX. Text is never written as a spreadsheet formula."""

from collections.abc import Callable
from datetime import date, datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from quote_lake.core.errors import LakeError
from quote_lake.core.files import create_atomic_path
from quote_lake.reporting.csv_output import write_csv

XLSX_MAX_ROWS = 1_048_575
XLSX_MAX_CELL_CHARS = 32_767
XLSX_MIN_DATE = date(1900, 3, 1)


def export_relation(db: DuckDBPyConnection, name: str, output_path: Path, file_format: str) -> int:
    """Atomically write the table or view `name` to `output_path` in `file_format`, and return its row count."""
    names = [name for (name,) in db.sql("show tables").fetchall()]
    if name not in names:
        close_matches = " or ".join(get_close_matches(name, names))
        hint = f"Did you mean {close_matches}?" if close_matches else "List them with: quote-lake sql 'show tables'"
        raise LakeError(f"There is no table or view {name!r}. {hint}")
    relation = db.sql(f'from "{name}"')
    try:
        with create_atomic_path(output_path) as temporary_path:
            EXPORT_WRITERS[file_format](relation, temporary_path)
    except OSError as error:
        raise LakeError(f"Cannot write {output_path}: {error.strerror}") from None
    return len(relation)


def _write_parquet_file(relation: DuckDBPyRelation, output_path: Path) -> None:
    relation.write_parquet(str(output_path), compression="zstd")


def _write_csv_file(relation: DuckDBPyRelation, output_path: Path) -> None:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    with output_path.open("w", encoding="utf-8-sig", newline="") as output:
        write_csv(output, relation.columns, _encode_nested_columns(relation).iter_rows())


def _write_xlsx_file(relation: DuckDBPyRelation, output_path: Path) -> None:
    from xlsxwriter import Workbook

    if len(relation) > XLSX_MAX_ROWS:
        raise LakeError(f"{len(relation):,} rows exceed the XLSX row limit of {XLSX_MAX_ROWS:,}. Use parquet or csv.")
    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True}
    with Workbook(output_path, options) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, _write_text_cell)
        datetime_format = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        sheet.add_write_handler(
            datetime, lambda _, row, column, value, *__: sheet.write_datetime(row, column, value, datetime_format)
        )
        sheet.add_write_handler(date, _write_date_cell)
        sheet.write_row(0, 0, relation.columns, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(relation.columns) - 1, 18)
        for row_index, row in enumerate(_encode_nested_columns(relation).iter_rows(), start=1):
            sheet.write_row(row_index, 0, row)


def _write_text_cell(sheet: Any, row: int, column: int, text: str, cell_format: Any = None) -> int:
    """Write `text` as a literal string.

    By default XlsxWriter interprets some strings as formulas, links or rich text markup, and truncates long ones.
    """
    if len(text) > XLSX_MAX_CELL_CHARS:
        raise LakeError(
            f"A text of {len(text):,} characters in row {row} exceeds the XLSX cell limit of {XLSX_MAX_CELL_CHARS:,}. "
            "Use parquet or csv."
        )
    if text.startswith("<r>"):
        return int(sheet.write_rich_string(row, column, text[0], text[1], text[2:]))
    return int(sheet.write_string(row, column, text, cell_format))


def _write_date_cell(sheet: Any, row: int, column: int, day: date, cell_format: Any = None) -> int:
    """Write `day` as a date, or as ISO text if it is before XLSX_MIN_DATE.

    Excel displays dates before 1900 as ####, and spreadsheet programs disagree on January and February 1900.
    """
    if day < XLSX_MIN_DATE:
        return int(sheet.write_string(row, column, day.isoformat(), cell_format))
    return int(sheet.write_datetime(row, column, day, cell_format))


def _encode_nested_columns(relation: DuckDBPyRelation) -> DuckDBPyRelation:
    """Return `relation` with list, array, struct and map columns encoded as JSON, because a cell holds one scalar."""
    expressions = (
        f'to_json("{name}")::text as "{name}"' if column_type.id in ("list", "array", "struct", "map") else f'"{name}"'
        for name, column_type in zip(relation.columns, relation.types, strict=True)
    )
    return relation.select(", ".join(expressions))


EXPORT_WRITERS: dict[str, Callable[[DuckDBPyRelation, Path], None]] = {
    "parquet": _write_parquet_file,
    "csv": _write_csv_file,
    "xlsx": _write_xlsx_file,
}
