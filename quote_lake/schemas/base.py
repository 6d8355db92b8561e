"""Declare a table by the frozen dataclass of its rows.

A `read.*` table comes from the readers and is cached as Parquet. Every row of it also has `reading_id`, `document_id`
and `quote_id`, taken from the record's parents in its `ParseResult`. Any other table is written by the asset that
its declaration names, and is empty until then.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, get_args, get_origin, get_type_hints

if TYPE_CHECKING:
    import pyarrow as pa

OWNER_ID_COLUMNS = ("reading_id", "document_id", "quote_id")
NESTED_FIELDS = ("documents", "quotes", "facts")


@dataclass(frozen=True)
class Table:
    name: str
    asset: str
    record: type

    @property
    def is_read(self) -> bool:
        return self.name.startswith("read.")

    @cached_property
    def field_types(self) -> dict[str, Any]:
        hints = get_type_hints(self.record)
        return {name: hint for name, hint in hints.items() if not (self.is_read and name in NESTED_FIELDS)}

    @cached_property
    def schema(self) -> pa.Schema:
        import pyarrow as pa

        owner_columns = dict.fromkeys(OWNER_ID_COLUMNS, str) if self.is_read else {}
        return pa.schema({name: _to_arrow_type(hint) for name, hint in (owner_columns | self.field_types).items()})

    def to_row(self, record: object) -> tuple[Any, ...]:
        return tuple([getattr(record, name) for name in self.field_types])

    def to_arrow(self, rows: Iterable[tuple[Any, ...]]) -> pa.Table:
        import pyarrow as pa

        return pa.table(list(zip(*rows, strict=True)) or [()] * len(self.schema), schema=self.schema)


TABLES_BY_RECORD: dict[type, Table] = {}
"""Filled by `declare_table`. `registry.TABLES` holds the same tables by name."""


def declare_table[T: type](name: str, asset: str = "readings") -> Callable[[T], T]:
    """Declare a dataclass as the row of `schema.table`, which `asset` writes."""

    def register_table(record: T) -> T:
        TABLES_BY_RECORD[record] = Table(name, asset, record)
        return record

    return register_table


def _to_arrow_type(hint: Any) -> pa.DataType:
    import pyarrow as pa

    if isinstance(hint, UnionType):
        return _to_arrow_type(next(option for option in get_args(hint) if option is not NoneType))
    if get_origin(hint) is tuple:
        return pa.list_(_to_arrow_type(get_args(hint)[0]))
    scalars = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), bytes: pa.binary()}
    return (scalars | {date: pa.date32(), datetime: pa.timestamp("us")})[hint]
