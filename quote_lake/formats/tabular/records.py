"""Reading of JSON, JSON Lines and Parquet files as records: one mapping from key to value per row."""

import io
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

from quote_lake.core import limits
from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.text.decoding import normalize_newlines_and_accents

type Record = Mapping[str, Any]
SUFFIXES = (".json", ".jsonl", ".ndjson", ".parquet")
EPOCH_UNITS_PER_SECOND = {range(10**8, 10**11): 1, range(10**11, 10**14): 1000}
"""Unix time in seconds, and in milliseconds as pandas writes it. No other date format produces such an integer."""
NON_SPACE_PATTERN = re.compile(r"\S")


def iter_records(file: File, is_row: Callable[[Record], bool]) -> Iterator[Record]:
    """Yield the records of `file`. `is_row` distinguishes a record from a JSON object that wraps the records."""
    if file.suffix == ".parquet":
        yield from _iter_parquet_records(file.data)
        return
    for value in _iter_json_values(file.text):
        for record in value if isinstance(value, list) else _unwrap_records(value, is_row) or [value]:
            if not isinstance(record, dict):
                raise UnreadableFileError(f"found a JSON {type(record).__name__}; expected one object per row")
            yield record


def format_value(value: object, is_date: bool = False) -> str | None:
    """Return `value` as the text of a cell, or None if it has no such form. With `is_date`, accept Unix time."""
    match value:
        case None:
            return ""
        case list() if all(isinstance(paragraph, str) for paragraph in value):
            return format_value("\n\n".join(value))
        case {"name": str(text)} | {"rendered": str(text)}:
            return format_value(text)
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return format_value(int(value), is_date)
        case int() if is_date and (units := [unit for span, unit in EPOCH_UNITS_PER_SECOND.items() if value in span]):
            return datetime.fromtimestamp(value / units[0], UTC).date().isoformat()
        case str() | int() | float() | Decimal() | date():
            return normalize_newlines_and_accents(str(value).encode(errors="replace").decode()).strip()
    return None


def _iter_json_values(text: str) -> Iterator[Any]:
    """Yield the top-level values of `text`: one for JSON, and one per line for JSON Lines."""
    decoder, offset = json.JSONDecoder(strict=False), 0
    while start := NON_SPACE_PATTERN.search(text, offset):
        try:
            value, offset = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise UnreadableFileError(f"line {error.lineno} is not JSON ({error.msg}); is the file cut off?") from None
        yield value


def _unwrap_records(value: object, is_row: Callable[[Record], bool]) -> list[Any]:
    """Return the records inside `value`, such as an API's response, or an empty list if it wraps none."""
    if isinstance(value, list):
        return value if any(isinstance(item, dict) and is_row(item) for item in value) else []
    if not isinstance(value, dict):
        return []
    if not is_row(value):
        return [record for child in value.values() for record in _unwrap_records(child, is_row)]
    # By default, pandas writes an object of columns, each keyed by row index.
    if all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in value.values()):
        return [{key: column.get(index) for key, column in value.items()} for index in next(iter(value.values()))]
    return []


def _iter_parquet_records(data: bytes) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet_file = pq.ParquetFile(io.BytesIO(data))
        metadata = parquet_file.metadata
        size = sum(metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups))
        if size > limits.MAX_FILE_BYTES or metadata.num_rows * metadata.num_columns > limits.MAX_SHEET_CELLS:
            raise UnreadableFileError(
                f"the table exceeds the limit of {limits.MAX_SHEET_CELLS:,} cells "
                f"or {limits.MAX_FILE_BYTES / 2**30:g} GiB unpacked: split the file"
            )
        for batch in parquet_file.iter_batches(batch_size=2**12):
            yield from batch.to_pylist()
    except (pa.ArrowInvalid, OSError) as error:
        raise UnreadableFileError(f"not a readable Parquet file; is it cut off or misnamed? ({error})") from None
