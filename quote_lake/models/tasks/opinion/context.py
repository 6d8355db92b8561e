"""The context of a sentence: its neighbours, and the kind and first lines of its document."""

from collections.abc import Sequence

import polars as pl

NEIGHBOUR_COUNT = 6
"""The number of sentences on each side."""
HEAD_CHARS = 300
CONTEXT_SCHEMA = {"neighbours": pl.List(pl.String), "document_kind": pl.String(), "document_head": pl.String()}
CONTEXT_SQL = f"""
    select quote_id,
        list(q.text) over (
            partition by document_id order by q.char_start
            rows between {NEIGHBOUR_COUNT} preceding and {NEIGHBOUR_COUNT} following exclude current row
        ) as neighbours,
        d.kind as document_kind, left(d.text, {HEAD_CHARS}) as document_head
    from quotes q join documents d using (document_id)
    where q.source = 'wob'
"""


def build_context_rows(sentences: Sequence[str], document_kind: str | None, document_text: str) -> pl.DataFrame:
    """Return `text` and the columns of `CONTEXT_SQL` for the `sentences` of a document that is not in the lake."""
    rows = [
        (
            sentence,
            [*sentences[max(index - NEIGHBOUR_COUNT, 0) : index], *sentences[index + 1 : index + 1 + NEIGHBOUR_COUNT]],
            document_kind,
            document_text[:HEAD_CHARS],
        )
        for index, sentence in enumerate(sentences)
    ]
    return pl.DataFrame(rows, schema={"text": pl.String(), **CONTEXT_SCHEMA}, orient="row")


def list_context_values(rows: pl.DataFrame) -> list[tuple[list[str], str, str]]:
    """Return the neighbours, document kind and document head of each of `rows`. A missing value is empty."""
    columns = (rows.get_column(name, default=pl.Series([None] * len(rows))) for name in CONTEXT_SCHEMA)
    return [
        (neighbours or [], kind or "", head or "")
        for neighbours, kind, head in zip(*(column.to_list() for column in columns), strict=True)
    ]
