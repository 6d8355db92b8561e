"""Convert a parse result to rows of the read.* tables, and assign their ids."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from quote_lake.core.hashing import compute_content_id
from quote_lake.schemas.base import TABLES_BY_RECORD
from quote_lake.schemas.documents import Document, ParseResult, Quote
from quote_lake.text.minhash import compute_document_signature, compute_quote_signature

type ArrowTables = dict[str, pa.Table]
BATCH_ROWS = 20_000
"""Rows are converted to Arrow in batches: a long dossier has a million words, and tuples use far more memory."""


def build_arrow_tables(reading_id: str, parse_result: ParseResult) -> ArrowTables:
    rows: defaultdict[type, list[tuple[Any, ...]]] = defaultdict(list)
    batches: defaultdict[type, list[pa.Table]] = defaultdict(list)

    def flush_rows(record_type: type) -> None:
        batches[record_type].append(TABLES_BY_RECORD[record_type].to_arrow(rows.pop(record_type)))

    def add_records(records: Iterable[object], document_id: str | None = None, quote_id: str | None = None) -> None:
        for record in records:
            rows[type(record)].append(
                (reading_id, document_id, quote_id, *TABLES_BY_RECORD[type(record)].to_row(record))
            )
            if len(rows[type(record)]) == BATCH_ROWS:
                flush_rows(type(record))

    add_records((parse_result, *parse_result.facts))
    for document_id, (document, *duplicates) in _group_document_revisions(reading_id, parse_result):
        add_records((document, compute_document_signature(document.text), *document.facts), document_id)
        for quote_id, quote in _assign_quote_ids(document_id, document):
            add_records(
                (quote, compute_quote_signature(quote.text, document.language), *quote.facts), document_id, quote_id
            )
        # Several rows of a label file may be one document with labels for different tasks.
        for duplicate in duplicates:
            if duplicate.kind == "label_row":
                for quote_id, quote in _assign_quote_ids(document_id, duplicate):
                    add_records(quote.facts, document_id, quote_id)
    for record_type in list(rows):
        flush_rows(record_type)
    return {TABLES_BY_RECORD[record_type].name: pa.concat_tables(tables) for record_type, tables in batches.items()}


def _group_document_revisions(reading_id: str, parse_result: ParseResult) -> Iterator[tuple[str, list[Document]]]:
    """Yield each document id with its documents, highest revision first.

    Only the first is stored, so that an id is unique within a parse result.
    """
    revisions: defaultdict[str, list[Document]] = defaultdict(list)
    for index, document in enumerate(parse_result.documents):
        if document.key:
            revisions[compute_content_id(document.key)].append(document)
        else:
            yield compute_content_id(reading_id, index), [document]
    for key, documents in revisions.items():
        yield key, sorted(documents, key=lambda document: -document.revision)


def _assign_quote_ids(document_id: str, document: Document) -> Iterator[tuple[str, Quote]]:
    """Yield each quote with its id.

    The id depends on the text, not the offsets, so it is stable across parser changes and revisions.
    """
    occurrences: Counter[str] = Counter()
    for quote in document.quotes:
        normalized_text = " ".join(quote.text.split())
        occurrences[normalized_text] += 1
        yield compute_content_id(document_id, normalized_text, occurrences[normalized_text]), quote
