"""Generate the data dictionary from the declarations in sql/. Run as `python -m quote_lake.reporting.dictionary`."""

import re
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from quote_lake.storage.lake import Lake
from quote_lake.warehouse import catalog
from quote_lake.warehouse.catalog import Relation
from quote_lake.warehouse.database import Warehouse

REGENERATE_COMMAND = "python -m quote_lake.reporting.dictionary > docs/tables.md"
PUBLISHED_LAYERS = ("tables", "views", "macros")
PAGE_HEADER = f"""# Tables and views

The tables, views and macros of `lake.duckdb`. The database stores the same descriptions as comments.
[Analysis](analysis.md) explains the methods and has example queries.

This page is generated from the declarations in `sql/` by `{REGENERATE_COMMAND}`.
"""


def render_data_dictionary() -> str:
    """Return the data dictionary as Markdown. Column types are inferred by building each relation in an empty lake."""
    with TemporaryDirectory() as home, Warehouse.open(Lake.from_home(home)) as warehouse:
        return "\n".join([PAGE_HEADER, *_render_sections(warehouse)])


def _render_sections(warehouse: Warehouse) -> Iterator[str]:
    for layer in PUBLISHED_LAYERS[:2]:
        links = ", ".join(f"[{relation.name}](#{relation.name})" for relation in catalog.get_layer_relations(layer))
        yield f"**{layer.title()}:** {links}\n"
    for layer in PUBLISHED_LAYERS:
        yield f"## {layer.title()}\n"
        for relation in catalog.get_layer_relations(layer):
            yield from _render_macro(relation) if layer == "macros" else _render_relation(warehouse, relation)


def _render_relation(warehouse: Warehouse, relation: Relation) -> Iterator[str]:
    warehouse.build_relation(relation.name)
    yield f"### {relation.name}\n\n{_escape_markdown(relation.about)}\n\n| Column | Type | Meaning |\n|---|---|---|"
    for column, column_type in warehouse.get_column_types(relation.name).items():
        yield f"| `{column}` | {column_type.lower()} | {_escape_markdown(relation.get_column_description(column))} |"
    yield ""


def _render_macro(macro: Relation) -> Iterator[str]:
    yield f"### {macro.name}\n\n`{macro.name}({', '.join(macro.parameters)})`\n\n{_escape_markdown(macro.about)}\n"


def _escape_markdown(text: str) -> str:
    return re.sub(r"[|*<]", r"\\\g<0>", " ".join(text.split()))


if __name__ == "__main__":
    sys.stdout.buffer.write(render_data_dictionary().encode())
