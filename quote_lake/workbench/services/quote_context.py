"""Fetch a quote with the surrounding text of its document."""

from dataclasses import dataclass
from typing import Any

from flask import abort

from quote_lake.workbench.services.snapshot import SnapshotReader


@dataclass(frozen=True)
class QuoteContext:
    quote: Any
    document: Any
    context_chars: int
    """The number of characters to show on each side of the quote."""

    @property
    def start(self) -> int:
        return max(0, self.quote.char_start - self.context_chars)

    @property
    def text_before(self) -> str:
        return str(self.document.text[self.start : self.quote.char_start])

    @property
    def text_after(self) -> str:
        return str(self.document.text[self.quote.char_end : self.quote.char_end + self.context_chars])

    @property
    def has_more_text(self) -> bool:
        return int(self.quote.char_end) + self.context_chars < len(self.document.text)


def fetch_quote_context(snapshot: SnapshotReader, quote_id: str, context_chars: int = 0) -> QuoteContext:
    quote = _fetch_by_id(snapshot, "quotes", "quote_id", quote_id)
    return QuoteContext(quote, fetch_document(snapshot, quote.document_id), context_chars)


def fetch_document(snapshot: SnapshotReader, document_id: str) -> Any:
    return _fetch_by_id(snapshot, "documents", "document_id", document_id)


def _fetch_by_id(snapshot: SnapshotReader, table: str, id_column: str, value: str) -> Any:
    row = snapshot.fetch_row(f"from {table} where {id_column} = $value", value=value)
    return row or abort(
        404, f"The lake has no {id_column.removesuffix('_id')} with the id {value!r}. It may have been removed."
    )
