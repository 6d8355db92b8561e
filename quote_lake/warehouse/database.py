"""The private DuckDB database. A relation is rebuilt only if its SQL or one of its inputs has changed."""

import glob
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import duckdb
import polars as pl
import pyarrow as pa

from quote_lake.core.hashing import compute_content_id
from quote_lake.core.sql_literals import format_sql_list
from quote_lake.ingestion.cache import ParseCache
from quote_lake.schemas.base import TABLES_BY_RECORD, Table
from quote_lake.schemas.registry import TABLES
from quote_lake.settings.schema import Settings
from quote_lake.storage.duckdb_files import get_wal_path, is_database_intact, provide_writable_path, record_checksum
from quote_lake.storage.lake import DUCKDB_OFFLINE_CONFIG, Lake
from quote_lake.warehouse import catalog
from quote_lake.warehouse.catalog import Relation

logger = logging.getLogger(__name__)

WAREHOUSE_CONFIG = DUCKDB_OFFLINE_CONFIG | {"memory_limit": "2500MB", "preserve_insertion_order": "false"}


@contextmanager
def prepare_warehouse_file(lake: Lake) -> Iterator[Path]:
    """Delete the warehouse of `lake` if it is damaged, and yield the path to connect to. Close it within the block."""
    if lake.warehouse_file.exists() and not is_database_intact(lake, lake.warehouse_file):
        logger.warning(f"{lake.warehouse_file} is damaged. Rebuilding it.")
        lake.warehouse_file.unlink()
    if not lake.warehouse_file.exists():
        get_wal_path(lake.warehouse_file).unlink(missing_ok=True)
    ParseCache(lake).delete_damaged_batches()
    with provide_writable_path(lake.warehouse_file) as path:
        yield path
    record_checksum(lake, lake.warehouse_file)


class Warehouse:
    """A connection to the warehouse that tracks the version of each relation in meta.versions."""

    def __init__(self, lake: Lake, db: duckdb.DuckDBPyConnection, settings: Settings) -> None:
        self.lake, self.db, self.settings = lake, db, settings
        for schema in {"stage", "checks", "meta", *(name.split(".")[0] for name in TABLES)}:
            db.execute(f"create schema if not exists {schema}")
        # No primary keys: `is_database_intact` reads every table, but would miss a damaged index.
        db.execute("create table if not exists meta.versions (name text, shape text, version text)")
        db.execute("create table if not exists meta.memos (name text, key text, value text)")
        self._memos = {name: (key, value) for name, key, value in self.fetch_rows("from meta.memos")}
        version_rows = self.fetch_rows("from meta.versions")
        self._table_schemas = {name: table_schema for name, table_schema, _ in version_rows}
        self._versions = {name: version for name, _, version in version_rows}
        self._up_to_date_names: set[str] = set()
        for table in TABLES.values():
            if not table.is_read and self._table_schemas.get(table.name) != str(table.schema):
                self.load_table(table.record, [])
        self.attach_parse_cache()

    @classmethod
    @contextmanager
    def open(cls, lake: Lake, settings: Settings | None = None) -> Iterator[Warehouse]:
        """Lock `lake` and open its warehouse, for use outside Dagster. `settings` defaults to the lake's file."""
        with (
            lake.acquire_lock(),
            prepare_warehouse_file(lake) as path,
            duckdb.connect(path, config={**WAREHOUSE_CONFIG}) as db,
        ):
            yield cls(lake, db, settings or Settings.from_lake(lake))

    def fetch_rows(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self.db.execute(sql, parameters).fetchall()

    def fetch_frame(self, sql: str, *parameters: object) -> pl.DataFrame:
        """Build the relations that `sql` references, then return its result."""
        for name in catalog.find_query_inputs(sql):
            self.build_relation(name)
        frame: pl.DataFrame = self.db.sql(sql, params=parameters or None).pl()
        return frame

    def load_table(self, record_type: type, rows: Iterable[object] | pl.DataFrame | pa.Table) -> None:
        """Replace the table of `record_type` with `rows`, unless its content is already identical."""
        table = TABLES_BY_RECORD[record_type]
        if isinstance(rows, pl.DataFrame):
            rows = rows.to_arrow()
        if not isinstance(rows, pa.Table):
            rows = table.to_arrow(map(table.to_row, rows))
        self.db.register("incoming", rows.select(table.schema.names).cast(table.schema))
        try:
            version = compute_content_id(
                table.schema, self.fetch_rows("select count(*), sum(hash(incoming)) from incoming")
            )
            if self._versions.get(table.name) != version:
                self._replace_relation(table.name, [f"create or replace table {table.name} as from incoming"], version)
                self._up_to_date_names.clear()
        finally:
            self.db.unregister("incoming")

    def update_table(self, name: str, statements: Sequence[str]) -> None:
        """Apply `statements` to the Python-loaded table `name` in place, which is cheaper than reloading it."""
        self._replace_relation(name, statements, compute_content_id(self._versions[name], *statements))
        self._up_to_date_names.clear()

    def attach_parse_cache(self) -> None:
        """Recreate each read.* view whose set of Parquet files in the parse cache has changed."""
        cache = ParseCache(self.lake)
        for table in TABLES.values():
            if table.is_read:
                files = [str(file) for file in cache.list_table_files(table.name)]
                if self._versions.get(table.name) != (version := compute_content_id(table.schema, *files)):
                    self._replace_relation(table.name, [self._build_parquet_view_statement(table, files)], version)
                    self._up_to_date_names.clear()

    def build_relation(self, name: str) -> str:
        """Rebuild the relation `name` and its transitive inputs if they are stale, and return its version."""
        relation = catalog.load_relations().get(name)
        if relation and name not in self._up_to_date_names:
            version = compute_content_id(
                relation, *map(self.build_relation, relation.inputs), catalog.load_column_glossary()
            )
            if self._versions.get(name) != version:
                self._replace_relation(name, self._build_statements(relation), version)
            self._up_to_date_names.add(name)
        return str(self._versions[name])

    def get_or_compute[T](self, name: str, key: str, compute: Callable[[], T]) -> T:
        """Return the JSON value cached under `name`, calling `compute` first if `key` differs from the stored key."""
        if self._memos.get(name, [None])[0] != key:
            self._memos[name] = key, json.dumps(compute())
            self._replace_row("meta.memos", name, *self._memos[name])
        return cast(T, json.loads(self._memos[name][1]))

    def get_column_types(self, name: str) -> dict[str, str]:
        return {column: column_type for column, column_type, *_ in self.fetch_rows(f"describe {name}")}

    def build_comment_statements(self, relation: Relation) -> Iterator[str]:
        return relation.build_comment_statements(
            () if relation.layer == "macros" else self.get_column_types(relation.name)
        )

    def _build_statements(self, relation: Relation) -> Iterator[str]:
        yield relation.build_create_statement()
        if relation.is_published:
            yield from self.build_comment_statements(relation)

    def _build_parquet_view_statement(self, table: Table, files: list[str]) -> str:
        if files:
            # DuckDB would expand [2018] in the lake's path as a pattern, and turn year=2018 into a column.
            patterns = format_sql_list(map(glob.escape, files))
            return f"create or replace view {table.name} as from read_parquet({patterns}, hive_partitioning = false)"
        types = self.db.from_arrow(table.to_arrow([])).types
        null_columns = ", ".join(
            f'null::{column_type} as "{name}"' for name, column_type in zip(table.schema.names, types, strict=True)
        )
        return f"create or replace view {table.name} as select {null_columns} where false"

    def _replace_row(self, table: str, name: str, *values: str | None) -> None:
        self.db.execute(
            f"merge into {table} using (select ? as name, ?::text, ?::text) using (name) "
            "when matched then update when not matched then insert",
            [name, *values],
        )

    def _replace_relation(self, name: str, statements: Iterable[str], version: str) -> None:
        table_schema = str(table.schema) if (table := TABLES.get(name)) else None
        self.db.begin()
        try:
            for statement in statements:
                self.db.execute(statement)
            self._replace_row("meta.versions", name, table_schema, version)
        except BaseException as error:
            self.db.rollback()
            error.add_note(f"while building {name}")
            raise
        self.db.commit()
        self._versions[name] = version
