"""Map relations to asset keys, and build their materialisation metadata."""

import re
from typing import Any

import dagster as dg

from quote_lake.core.hashing import compute_content_id
from quote_lake.schemas.registry import TABLES
from quote_lake.warehouse import catalog
from quote_lake.warehouse.database import Warehouse

ASSET_LAYERS = ("stage", "tables", "views")
"""The layers of sql/ whose relations are assets. Macros and check queries are built on first use."""
PREVIEW_ROW_COUNT = 5
PREVIEW_TEXT_COLUMNS = ("file_id", "reading_id", "document_id", "quote_id", "source", "status", "task", "check_name")
"""The only text columns in a preview. Dagster keeps metadata indefinitely, so it must hold no file content."""
PREVIEW_TYPE_PATTERN = re.compile(r"BOOLEAN|DATE|TIMESTAMP|FLOAT|DOUBLE|\w*INT|U?INTEGER")


def get_asset_key(name: str) -> dg.AssetKey:
    table = TABLES.get(name)
    return dg.AssetKey(table.asset if table else name.split("."))


def get_upstream_asset_keys(*names: str) -> list[dg.AssetKey]:
    """Return the assets to materialise before the relations `names` are read."""
    keys: set[dg.AssetKey] = set()
    for name in names:
        relation = catalog.load_relations().get(name)
        has_no_asset = relation and relation.layer not in ASSET_LAYERS
        keys.update(get_upstream_asset_keys(*relation.inputs) if relation and has_no_asset else [get_asset_key(name)])
    return sorted(keys)


def build_asset_result(warehouse: Warehouse, table_name: str, **metadata: int) -> dg.MaterializeResult[None]:
    """Return the result of the Python asset that writes `table_name`, with `metadata` and a preview of that table.

    The data version covers every table that the asset writes.
    """
    table_names = [table.name for table in TABLES.values() if table.asset == TABLES[table_name].asset]
    return dg.MaterializeResult(
        metadata=metadata | build_relation_metadata(warehouse, table_name),
        data_version=dg.DataVersion(compute_content_id(*map(warehouse.build_relation, table_names))),
    )


def build_relation_metadata(warehouse: Warehouse, name: str) -> dict[str, Any]:
    columns, row_count, rows = warehouse.get_or_compute(
        name,
        compute_content_id(warehouse.build_relation(name), PREVIEW_TEXT_COLUMNS),
        lambda: _inspect_relation(warehouse, name),
    )
    relation = catalog.load_relations().get(name)
    get_description = relation.get_column_description if relation and relation.is_published else lambda column: None
    schema = dg.TableSchema(
        [dg.TableColumn(column, column_type, get_description(column)) for column, column_type in columns.items()]
    )
    preview_columns = _select_preview_columns(columns)
    preview = dg.MetadataValue.table(
        [dg.TableRecord(dict(zip(preview_columns, row, strict=True))) for row in rows],
        dg.TableSchema([dg.TableColumn(column) for column in preview_columns]),
    )
    return {"dagster/row_count": row_count, "dagster/column_schema": schema, "preview": preview}


def _inspect_relation(warehouse: Warehouse, name: str) -> tuple[dict[str, str], int, list[tuple[Any, ...]]]:
    columns = warehouse.get_column_types(name)
    select_list = "".join(f', "{column}"::text' for column in _select_preview_columns(columns))
    # The constant keeps the query valid for a relation without preview columns.
    rows = [row[1:] for row in warehouse.fetch_rows(f"select 1{select_list} from {name} limit {PREVIEW_ROW_COUNT}")]
    row_count = (
        len(rows) if len(rows) < PREVIEW_ROW_COUNT else warehouse.fetch_rows(f"select count(*) from {name}")[0][0]
    )
    return columns, row_count, rows


def _select_preview_columns(column_types: dict[str, str]) -> list[str]:
    return [
        column
        for column, column_type in column_types.items()
        if column in PREVIEW_TEXT_COLUMNS or PREVIEW_TYPE_PATTERN.fullmatch(column_type)
    ]
