"""Rank quotes by the similarity of their embeddings to that of a query."""

from typing import Any

import numpy as np

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.models.encoders.vector_cache import VectorCache
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.settings.models import ModelSettings
from quote_lake.storage.lake import Lake


class SemanticRanker:
    def __init__(self, lake: Lake, settings: ModelSettings) -> None:
        self._cache, self._settings = VectorCache(lake), settings
        self._is_loaded = False

    def embed_query(self, query: str) -> np.ndarray:
        # Bypass the vector cache, so that search queries are never stored.
        (vector,) = FeatureProvider(self._settings).embed_texts([query])
        self._is_loaded = True
        return np.asarray(vector)

    def rank_quotes(self, query: str, quotes: list[Any], may_wait: bool) -> list[Any] | None:
        """Return `quotes` by descending similarity to `query`, or None if they cannot be ranked.

        Ranking needs the encoder. Unless `may_wait` is set, it must already be loaded and all embeddings be cached.
        """
        features, texts = FeatureProvider(self._settings, self._cache), [quote.text for quote in quotes]
        if not quotes or not (
            may_wait or (self._is_loaded and set(texts) <= set(features.get_cached_embeddings(texts)))
        ):
            return None
        try:
            similarities = features.embed_texts(texts) @ self.embed_query(query)
        except ModelUnavailableError:
            return None
        return [quotes[index] for index in np.argsort(-similarities, kind="stable")]
