"""Serialise pages for transfer between workers and for the page cache.

The format is JSON, not pickle, so that opening a lake from someone else executes no code.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from quote_lake.formats.pages.loader import get_engine_versions
from quote_lake.schemas.pages import Box, Line, Page, Redaction, Word

CHUNK_SCHEMA = pa.schema({"engine_versions": pa.string(), "pages": pa.large_string()})


class PageChunk(NamedTuple):
    """Consecutive pages of a file. They stay serialised in the main process, since objects use far more memory."""

    engine_versions: str
    """The PDFium and OCR versions of the worker that read the pages."""
    pages_json: bytes


def encode_pages(pages: Iterable[Page]) -> PageChunk:
    rows = [_encode_page(page) for page in pages]
    return PageChunk(get_engine_versions(), json.dumps(rows, ensure_ascii=False, separators=(",", ":")).encode())


def decode_pages(chunks: Iterable[PageChunk]) -> tuple[Page, ...]:
    return tuple(_decode_page(*row) for chunk in chunks for row in json.loads(chunk.pages_json))


def write_page_chunks(path: Path, chunks: Sequence[PageChunk]) -> None:
    """Write `chunks` to the Parquet file `path`, one row per chunk."""
    columns = [[chunk.engine_versions for chunk in chunks], [chunk.pages_json for chunk in chunks]]
    table = pa.table(columns, schema=CHUNK_SCHEMA)
    pq.write_table(table, path, compression="zstd", write_statistics=False, write_page_checksum=True)


def load_cached_pages(content: Path | bytes) -> tuple[Page, ...] | None:
    """Return the pages that `write_page_chunks` wrote, or None if `content` is damaged or from other engine versions.

    The worker compares the versions, because on a cluster its engines may differ from those of the main process.
    """
    try:
        stream = pa.BufferReader(content) if isinstance(content, bytes) else content
        with pq.ParquetFile(stream, page_checksum_verification=True) as file:
            rows = file.read(use_threads=False).to_pylist()
        chunks = [PageChunk(row["engine_versions"], row["pages"].encode()) for row in rows]
        return decode_pages(chunks) if {chunk.engine_versions for chunk in chunks} == {get_engine_versions()} else None
    except OSError, ValueError, KeyError, pa.ArrowException:
        return None


def _encode_page(page: Page) -> tuple[Any, ...]:
    lines = [(line.text, line.box, line.size, line.is_bold, line.words) for line in page.lines]
    redactions = [astuple(redaction) for redaction in page.redactions]
    return page.number, lines, page.engine, redactions, page.has_hidden_text, page.width, page.height, page.turns


def _decode_page(number: int, lines: list[Any], engine: str, redactions: list[Any], *other_fields: Any) -> Page:
    decoded_lines = tuple(_decode_line(*line) for line in lines)
    return Page(number, decoded_lines, engine, tuple(Redaction(*row) for row in redactions), *other_fields)


def _decode_line(text: str, box: list[float], size: float, is_bold: bool, words: list[Any]) -> Line:
    decoded_words = tuple([Word(word_text, Box._make(word_box)) for word_text, word_box in words])
    return Line(text, Box._make(box), size, is_bold, decoded_words)
