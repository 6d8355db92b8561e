"""Load the relations declared in sql/ and resolve their dependencies.

Each file is named after its relation and contains one SELECT, preceded by a TOML declaration in a block comment.

    sql/macros   published macros
    sql/stage    private tables, queried as stage.<name>
    sql/tables   published tables
    sql/views    published views, which read only published relations
    sql/checks   queries with the columns `subject` and `value`, validated by Great Expectations

The declaration of a published relation describes each column, except the shared columns in sql/columns.toml. Column
types are inferred from the SELECT, and dependencies are extracted from it with DuckDB's parser.
"""

import json
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb

from quote_lake.core.sql_literals import format_sql_string
from quote_lake.schemas.registry import TABLES

SERIALIZE_QUERY_SQL = "select json_serialize_sql({}, skip_null := true, skip_empty := true, skip_default := true)"
SQL_DIRECTORY = Path(__file__).parents[1] / "sql"
SCHEMA_PREFIX_BY_LAYER = {"stage": "stage.", "checks": "checks.", "tables": "", "views": "", "macros": ""}


@dataclass(frozen=True)
class Relation:
    """A table, view, macro or check. The fields from `about` on are the keys of its TOML declaration."""

    name: str
    layer: str
    sql: str
    about: str
    columns: dict[str, str] = field(default_factory=dict)
    parameters: list[str] = field(default_factory=list)
    """Macros only: the parameter declarations."""
    asset: str = ""
    """Checks only: the asset that the check is attached to."""
    is_blocking: bool = False
    id_column: str = ""
    """Checks only: the column with each row's id, which Data Docs show in place of a text `value`."""
    expect: dict[str, Any] = field(default_factory=dict)
    """Checks only: a Great Expectations `type` and its arguments. "$name" refers to the setting checks.<name>."""

    @property
    def is_published(self) -> bool:
        return self.layer in ("tables", "views", "macros")

    @property
    def is_query(self) -> bool:
        return bool(re.match(r"(\s|--.*\n)*+(select|with|from)\b", self.sql, re.IGNORECASE))

    @property
    def kind(self) -> str:
        if self.layer == "macros":
            return "macro table" if self.is_query else "macro"
        return "view" if self.layer == "views" else "table"

    @cached_property
    def inputs(self) -> list[str]:
        return find_query_inputs(self.sql if self.is_query else f"select {self.sql}")

    def build_create_statement(self, body: str | None = None) -> str:
        """Return the CREATE statement. For a table or view, `body` overrides the declared SELECT."""
        if self.layer != "macros":
            return f"create or replace {self.kind} {self.name} as {body or self.sql}"
        signature = f"{self.name}({', '.join(self.parameters)})"
        return f"create or replace macro {signature} as {'table ' if self.is_query else ''}{self.sql}"

    def build_comment_statements(self, columns: Collection[str]) -> Iterator[str]:
        """Yield the COMMENT statements for the relation and its `columns`."""
        if unknown_columns := self.columns.keys() - columns:
            raise KeyError(f"sql/{self.layer}/{self.name}.sql describes nonexistent columns: {sorted(unknown_columns)}")
        yield f"comment on {self.kind} {self.name} is {format_sql_string(self.about)}"
        for column in columns:
            description = format_sql_string(self.get_column_description(column))
            yield f'comment on column {self.name}."{column}" is {description}'

    def get_column_description(self, column: str) -> str:
        if description := self.columns.get(column) or load_column_glossary().get(column):
            return description
        raise KeyError(f"sql/{self.layer}/{self.name}.sql has no description for the column {column!r}")


@cache
def load_relations() -> dict[str, Relation]:
    relations = {}
    for layer, prefix in SCHEMA_PREFIX_BY_LAYER.items():
        for path in sorted((SQL_DIRECTORY / layer).glob("*.sql")):
            declaration, sql = path.read_text(encoding="utf-8").removeprefix("/*").split("*/", 1)
            relations[prefix + path.stem] = Relation(
                prefix + path.stem, layer, sql.strip(), **tomllib.loads(declaration)
            )
    return relations


def find_query_inputs(query: str) -> list[str]:
    """Return the sorted names of the relations that `query` reads and of the macros that it calls."""
    table_names, function_names = find_referenced_names(query)
    return sorted(table_names & {*load_relations(), *TABLES} | function_names & get_macro_names())


def get_layer_relations(layer: str) -> list[Relation]:
    return [relation for relation in load_relations().values() if relation.layer == layer]


def sort_topologically(names: Iterable[str]) -> list[str]:
    """Return `names` ordered so that each relation follows its inputs, including those read through a macro."""
    requested_names = set(names)
    graph = {name: relation.inputs for name, relation in load_relations().items()}
    return [name for name in TopologicalSorter(graph).static_order() if name in requested_names]


@cache
def get_macro_names() -> set[str]:
    return {macro.name for macro in get_layer_relations("macros")}


@cache
def load_column_glossary() -> dict[str, str]:
    return tomllib.loads((SQL_DIRECTORY / "columns.toml").read_text(encoding="utf-8"))


@cache
def find_referenced_names(query: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the names of the tables that `query` reads and of the functions that it calls."""
    with _get_parser_connection().cursor() as parser:
        tree = json.loads(parser.execute(SERIALIZE_QUERY_SQL.format(format_sql_string(query))).fetchall()[0][0])
    if tree["error"]:
        raise SyntaxError(f"{tree['error_message']} in: {query[:200]}")
    references = list(_walk_syntax_tree(tree, frozenset()))
    tables = frozenset(name for node_type, name in references if node_type == "BASE_TABLE")
    functions = frozenset(name for node_type, name in references if node_type == "FUNCTION")
    return tables, functions


@cache
def _get_parser_connection() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})


def _walk_syntax_tree(node: Any, cte_names: frozenset[str]) -> Iterator[tuple[str, str]]:
    """Yield (node type, name) for each table and function under `node`, except the CTEs in scope, `cte_names`."""
    if isinstance(node, list):
        for child in node:
            yield from _walk_syntax_tree(child, cte_names)
    elif isinstance(node, dict):
        if "cte_name" in node:
            cte_names |= {node["cte_name"]}
        for cte in node.get("cte_map", {}).get("map", ()):
            yield from _walk_syntax_tree(cte["value"], cte_names)
            cte_names |= {cte["key"]}
        if node.get("type") == "FUNCTION":
            yield "FUNCTION", node["function_name"]
        elif node.get("type") == "BASE_TABLE" and (name := ".".join(node["qualified_name"]["path"])) not in cte_names:
            yield "BASE_TABLE", name.removeprefix("main.")
        yield from _walk_syntax_tree(
            [child for key, child in node.items() if key != "cte_map" and isinstance(child, list | dict)], cte_names
        )
