"""Split a long quote into passages that an encoder reads whole, and select those that bear on a topic."""

import re
from collections.abc import Sequence
from itertools import compress

import polars as pl

from quote_lake.text.search_query import fold_text_expression, parse_search_query

MAX_PASSAGE_BYTES = 520
"""About 128 tokens. UTF-8 bytes predict the token count across scripts better than characters do."""
PASSAGE_SEPARATOR = "\n[…]\n"
BREAK_PATTERNS = (re.compile(r"(?<=[.!?]\s)(?![a-zæøå\d])|(?<=[。！？\n])"), re.compile(r"(?<=[\s、])"), re.compile(""))
"""Positions after a sentence, after a word and after a character, in order of preference."""


def split_passages(text: str) -> list[str]:
    """Return the consecutive passages of `text`, at least one. Passages that were joined are returned unchanged."""
    if PASSAGE_SEPARATOR not in text and len(text.encode()) <= MAX_PASSAGE_BYTES:
        return [text]
    parts = (part for joined in text.split(PASSAGE_SEPARATOR) for part in _pack_pieces(joined, BREAK_PATTERNS))
    return [passage for part in parts if (passage := part.strip())] or [""]


def _pack_pieces(text: str, break_patterns: Sequence[re.Pattern[str]]) -> list[str]:
    """Split `text` at the first of `break_patterns`, and merge neighbours up to `MAX_PASSAGE_BYTES`."""
    if len(text.encode()) <= MAX_PASSAGE_BYTES:
        return [text]
    passages = [""]
    for piece in break_patterns[0].split(text):
        for part in _pack_pieces(piece, break_patterns[1:]):
            if len((passages[-1] + part).encode()) > MAX_PASSAGE_BYTES:
                passages.append("")
            passages[-1] += part
    return passages


def select_passages(rows: pl.DataFrame) -> pl.DataFrame:
    """Replace each long `text` in `rows` with its passages that bear on the row's topic and target.

    Those are the passages that match the column `search`, or all if none does, narrowed by the optional column
    `passage_mask`. A row with a null `search` keeps its text.
    """
    texts = rows["text"].to_list()
    masks = rows.get_column("passage_mask", default=pl.Series([None] * len(rows))).to_list()
    long_rows = rows.with_row_index().filter(pl.col("text").str.len_bytes() > MAX_PASSAGE_BYTES).drop_nulls("search")
    for (search,), group in long_rows.group_by("search"):
        is_match = parse_search_query(search).to_expression(fold_text_expression(pl.col("text")))
        passages = group.select("index", text=pl.Series([split_passages(text) for text in group["text"]]))
        passages = passages.explode("text").with_columns(is_match=is_match)
        selected = passages.filter(pl.col("is_match") | ~pl.col("is_match").any().over("index"))
        for index, topic_passages in selected.group_by("index").agg("text").iter_rows():
            target_passages = list(compress(topic_passages, masks[index] or ()))
            texts[index] = PASSAGE_SEPARATOR.join(target_passages or topic_passages)
    return rows.with_columns(text=pl.Series(texts, dtype=pl.String))


def explode_passages(rows: pl.DataFrame) -> pl.DataFrame:
    """Return a row, with its `passage_index`, for each passage of those `rows` that have several and a `search`."""
    rows = rows.drop_nulls("search")
    rows = rows.with_columns(text=pl.Series([split_passages(text) for text in rows["text"]], dtype=pl.List(pl.String)))
    passage_count = pl.col("text").list.len()
    return (
        rows.filter(passage_count > 1)
        .with_columns(passage_index=pl.int_ranges(passage_count))
        .explode("text", "passage_index")
    )
