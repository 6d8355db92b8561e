"""Grouped, stratified folds that keep related rows together to prevent leakage."""

from collections.abc import Iterator

import numpy as np
import polars as pl

FOLD_COUNT = 5
NO_FOLD = -1
MAX_LEAVE_ONE_OUT_GROUPS = 8
"""Up to this many groups, each group is its own fold."""
SHINGLE_WORDS, MAX_SHINGLED_QUOTE_WORDS = 8, 120
"""Two short quotes that share a shingle of this many words are one statement, edited by two outlets."""


def assign_folds(rows: pl.DataFrame, group_columns: tuple[str, ...]) -> pl.DataFrame:
    """Add the columns `group` and `fold` to `rows`.

    If `group_columns` connect all rows, as in a lake of one council, group by story instead.
    """
    group = _find_connected_groups(rows, group_columns, use_shingles=True)
    if np.bincount(group).max() > len(rows) / 2:  # The shared shingles are boilerplate, not copied text.
        group = _find_connected_groups(rows, group_columns, use_shingles=False)
    for fallback_columns in (("story",), ()):
        group = group if group.any() else _find_connected_groups(rows, fallback_columns, use_shingles=False)
    rows = rows.with_columns(group=group)
    group_count = group.max() + 1
    if group_count <= MAX_LEAVE_ONE_OUT_GROUPS:
        return rows.with_columns(fold="group")
    # Assign groups in descending size, each to the fold with the fewest rows of its strata.
    strata = rows.select(pl.struct("scope", "label", "origin").rank("dense") - 1).to_series().to_numpy()
    group_strata = np.zeros((group_count, strata.max() + 1))
    np.add.at(group_strata, (group, strata), 1)
    order = np.argsort(-group_strata.sum(axis=1), kind="stable")
    group_strata /= group_strata.sum(axis=0)
    fold_strata, fold = np.zeros((FOLD_COUNT, group_strata.shape[1])), np.zeros(group_count, int)
    for group_index in order:
        fold[group_index] = np.argmin(fold_strata @ group_strata[group_index] + 1e-6 * fold_strata.sum(axis=1))
        fold_strata[fold[group_index]] += group_strata[group_index]
    return rows.with_columns(fold=fold[group])


def iter_test_masks(rows: pl.DataFrame) -> Iterator[np.ndarray]:
    """Yield the mask of held-out rows for each fold. On a fold's training rows, this yields the inner folds."""
    fold = rows["fold"].to_numpy()
    if len(fold_ids := np.unique(fold[fold != NO_FOLD])) > 1:
        yield from (fold == fold_id for fold_id in fold_ids)


def _find_connected_groups(rows: pl.DataFrame, columns: tuple[str, ...], use_shingles: bool) -> np.ndarray:
    """Return each row's connected component, where rows are linked by quote id, by text or by one of `columns`."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    words = pl.col("text").str.normalize("NFKC").str.to_lowercase().str.extract_all(r"\w+")
    indexed_rows = rows.select("quote_id", *columns, words=words).with_row_index("row")
    keys = indexed_rows.with_columns(pl.col("words").list.join("")).unpivot(index="row")
    if use_shingles:
        short_quote_words = (
            indexed_rows.filter(pl.col("words").list.len() <= MAX_SHINGLED_QUOTE_WORDS)
            .select("row", "words")
            .explode("words")
        )
        shingle = pl.concat_str(
            [pl.col("words").shift(-offset).over("row") for offset in range(SHINGLE_WORDS)], separator=" "
        )
        keys = pl.concat([keys, short_quote_words.select("row", variable=pl.lit("run"), value=shingle)])
    links = keys.drop_nulls().select("row", first=pl.col("row").min().over("variable", "value"))
    graph = coo_array((np.ones(len(links)), (links["row"], links["first"])), shape=(len(rows), len(rows)))
    return np.asarray(connected_components(graph, directed=False)[1])
