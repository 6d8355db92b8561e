"""Feature blocks, whose matrices the linear and classical candidates concatenate."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from quote_lake.models.classifiers.base import ModelState
from quote_lake.models.datasets.schema import SPEAKER_COLUMNS
from quote_lake.models.features.provider import FeatureProvider

type Matrix = Any
"""A numpy array or a scipy sparse matrix."""
HASH_BUCKET_COUNT = 2**22
UNSPACED_SCRIPT_PATTERN = r"[\p{Han}\p{Hiragana}\p{Katakana}]"


@dataclass(frozen=True, kw_only=True)
class FeatureBlock(ABC):
    weight: float = 1.0
    """The L2 norm of a typical row of the block's matrix."""

    @property
    def uses_speaker(self) -> bool:
        return False

    @abstractmethod
    def fit(self, rows: pl.DataFrame, features: FeatureProvider) -> ModelState: ...

    @abstractmethod
    def transform(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> Matrix: ...


@dataclass(frozen=True)
class NgramBlock(FeatureBlock):
    """TF-IDF of hashed n-grams, so that a model stores no vocabulary."""

    analyzer: str = "char_wb"
    ngram_range: tuple[int, int] = (2, 5)
    column: str = "text"

    def fit(self, rows: pl.DataFrame, features: FeatureProvider) -> ModelState:
        hashes, counts = np.unique(self._build_count_matrix(rows, features).indices, return_counts=True)
        is_frequent = counts >= min(2, int(counts.max(initial=0)))
        smoothed_counts: np.ndarray = counts[is_frequent] + 1
        inverse_frequencies: np.ndarray = (1 + len(rows)) / smoothed_counts
        idf: np.ndarray = np.log(inverse_frequencies) + 1
        return {"hashes": hashes[is_frequent], "idf": idf.astype(np.float32)}

    def transform(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> Matrix:
        matrix = self._build_count_matrix(rows, features)[:, state["hashes"]]
        matrix.data = (1 + np.log(matrix.data)) * state["idf"][matrix.indices]
        norms = np.sqrt(matrix.power(2).sum(axis=1))
        matrix.data *= self.weight / np.repeat(norms, np.diff(matrix.indptr))
        return matrix

    def _build_count_matrix(self, rows: pl.DataFrame, features: FeatureProvider) -> Matrix:
        from scipy.sparse import csr_array

        texts = rows[self.column].fill_null("").to_list()
        hashes, counts = zip(
            *features.get_or_compute(f"{self.analyzer} {self.ngram_range}", texts, self._count_ngrams), strict=True
        )
        row_offsets = np.cumsum([0, *map(len, hashes)], dtype=np.int32)
        return csr_array(
            (np.concatenate(counts), np.concatenate(hashes), row_offsets), shape=(len(texts), HASH_BUCKET_COUNT)
        )

    def _count_ngrams(self, texts: list[str]) -> list[tuple[np.ndarray, np.ndarray]]:
        from sklearn.feature_extraction.text import HashingVectorizer

        normalised = pl.Series(texts).str.normalize("NFKC")
        if self.analyzer == "word":
            # Japanese has no spaces, so each of its characters counts as a word.
            normalised = normalised.str.replace_all(UNSPACED_SCRIPT_PATTERN, " $0 ")
        counts = HashingVectorizer(
            analyzer=self.analyzer,
            ngram_range=self.ngram_range,
            token_pattern=r"\w+|[?!]" if self.analyzer == "word" else None,
            n_features=HASH_BUCKET_COUNT,
            alternate_sign=False,
            norm=None,
            dtype=np.float32,
        ).transform(normalised)
        return list(
            zip(*(np.split(array, counts.indptr[1:-1]) for array in (counts.indices, counts.data)), strict=True)
        )


@dataclass(frozen=True)
class DenseBlock(FeatureBlock):
    """Dense features, centred and scaled. A subclass implements `compute_values`."""

    @abstractmethod
    def compute_values(self, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray: ...

    def fit(self, rows: pl.DataFrame, features: FeatureProvider) -> ModelState:
        values = self.compute_values(rows, features)
        total_variance = values.var(axis=0).sum()
        spread = np.sqrt(total_variance)
        return {"mean": values.mean(axis=0), "spread": np.float32(spread or 1)}

    def transform(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> Matrix:
        return (self.compute_values(rows, features) - state["mean"]) * (self.weight / state["spread"])


@dataclass(frozen=True)
class EmbeddingBlock(DenseBlock):
    column: str = "text"

    def compute_values(self, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return features.embed_long_texts(rows[self.column].fill_null(""))


@dataclass(frozen=True)
class CategoryBlock(FeatureBlock):
    """A centred one-hot encoding of `column`. A missing or unseen value is encoded as the mean."""

    column: str
    max_categories: int = 500

    @property
    def uses_speaker(self) -> bool:
        return self.column in SPEAKER_COLUMNS

    def fit(self, rows: pl.DataFrame, features: FeatureProvider) -> ModelState:
        counts = (
            rows[self.column]
            .drop_nulls()
            .value_counts()
            .sort("count", self.column, descending=True)[: self.max_categories]
        )
        shares = (counts["count"] / counts["count"].sum()).to_numpy().astype(np.float32)
        return {"values": np.array(counts[self.column].to_list(), dtype=str), "shares": shares}

    def transform(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> Matrix:
        matches = np.array(rows[self.column].fill_null("").to_list(), dtype=str)[:, None] == state["values"]
        return (matches - state["shares"]) * matches.any(axis=1, keepdims=True) * self.weight


@dataclass(frozen=True)
class CrossedBlock(FeatureBlock):
    """A feature cross: one copy of `inner_blocks` per frequent value of `column`, zero in rows with another value."""

    column: str
    inner_blocks: tuple[FeatureBlock, ...]
    max_categories: int = 12

    @property
    def uses_speaker(self) -> bool:
        return CategoryBlock(self.column).uses_speaker

    def fit(self, rows: pl.DataFrame, features: FeatureProvider) -> ModelState:
        return CategoryBlock(self.column, self.max_categories).fit(rows, features) | {
            "inner": fit_blocks(self.inner_blocks, rows, features)
        }

    def transform(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> Matrix:
        from scipy.sparse import csr_array, diags_array, hstack

        matrices = transform_blocks(self.inner_blocks, state["inner"], rows, features)
        inner_matrix, weight = (
            hstack([csr_array(matrix, dtype=np.float32) for matrix in matrices]),
            np.float32(self.weight),
        )
        masks = [rows[self.column].eq_missing(str(value)).to_numpy() * weight for value in state["values"]]
        return hstack([inner_matrix[:, :0], *(diags_array(mask) @ inner_matrix for mask in masks)], format="csr")


WORD_NGRAMS = NgramBlock("word", (1, 2))
CHARACTER_NGRAMS = NgramBlock()
SPEAKER_BLOCKS = (CategoryBlock("party"), CategoryBlock("speaker", weight=0.5), CategoryBlock("target", weight=0.5))


def fit_blocks(blocks: tuple[FeatureBlock, ...], rows: pl.DataFrame, features: FeatureProvider) -> ModelState:
    return {str(index): block.fit(rows, features) for index, block in enumerate(blocks)}


def transform_blocks(
    blocks: tuple[FeatureBlock, ...], state: ModelState, rows: pl.DataFrame, features: FeatureProvider
) -> list[Matrix]:
    return [block.transform(state.get(str(index), {}), rows, features) for index, block in enumerate(blocks)]


def filter_blocks(blocks: tuple[FeatureBlock, ...], include_speaker: bool) -> tuple[FeatureBlock, ...]:
    return tuple(block for block in blocks if include_speaker or not block.uses_speaker)
