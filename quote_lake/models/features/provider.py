"""Memoised text features for classifiers: embeddings and n-gram counts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.logging import track_progress
from quote_lake.core.worker_pool import DaskWorkerPool, JobArguments, WorkerFailure, WorkerPool
from quote_lake.models.datasets.passages import split_passages
from quote_lake.models.encoders import encoder
from quote_lake.models.encoders.sentence_config import normalize_vectors
from quote_lake.models.encoders.vector_cache import VectorCache
from quote_lake.settings.models import ModelSettings

TEXTS_PER_JOB = 64
MEAN_POOLING_ID = "mean pooling"
"""Stands for the unknown encoder id of a model from release 0.1.0, which ignored the encoder's configuration."""


@dataclass(frozen=True)
class FeatureProvider:
    """Computes text features.

    Without `cache` and `pool` it runs in-process and writes nothing, which private text requires.
    """

    settings: ModelSettings
    cache: VectorCache | None = None
    pool: WorkerPool | None = None
    memo: dict[str, dict[str, Any]] = field(default_factory=dict)
    """In-memory results by kind and text, kept for the lifetime of this object."""
    expected_encoder_id: str | None = None
    """The encoder on whose vectors a stored model was trained, or `MEAN_POOLING_ID`. None accepts any."""

    def embed_texts(self, texts: Iterable[str]) -> np.ndarray:
        """Return a unit vector for each of `texts`. The encoder truncates a long text."""
        function = partial(encoder.compute_embeddings, ignore_config=self.expected_encoder_id == MEAN_POOLING_ID)
        return self._get_vectors("Embedding", function, (self.settings.encoder,), self.get_encoder_id(), list(texts))

    def embed_long_texts(self, texts: Iterable[str]) -> np.ndarray:
        """Return a unit vector for each of `texts`: the mean over its passages, weighted by their length."""
        passages_per_text = [split_passages(text) for text in texts]
        passages = [passage for text_passages in passages_per_text for passage in text_passages]
        if len(passages) == len(passages_per_text):
            return self.embed_texts(passages)
        weighted_vectors = self.embed_texts(passages) * np.float32([[len(passage) + 1] for passage in passages])
        offsets = np.cumsum([0, *map(len, passages_per_text[:-1])])
        return normalize_vectors(np.add.reduceat(weighted_vectors, offsets))

    def get_encoder_id(self) -> str:
        """Return the hash of the encoder's weights and configuration, after checking it against the expected one."""
        name, ignore_config = self.settings.encoder, self.expected_encoder_id == MEAN_POOLING_ID
        encoder_id = self._get_model_id(name, ignore_config)
        if self.expected_encoder_id not in (None, MEAN_POOLING_ID, encoder_id):
            raise ModelUnavailableError(
                f"the encoder {name} has other weights than the champion was trained with: "
                "restore them, or delete the champion's alias in MLflow"
            )
        return encoder_id

    def get_cached_embeddings(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        """Return the embeddings of those `texts` that are in the lake's vector cache."""
        encoder_id = encoder.find_encoder_id(self.settings.encoder)
        return self.cache.get_vectors(encoder_id, texts) if self.cache and encoder_id else {}

    def get_or_compute[T](
        self, kind: str, texts: Sequence[str], compute: Callable[[list[str]], Iterable[T]]
    ) -> list[T]:
        """Return the result of `compute` for each of `texts`, memoised under `kind` across folds and candidates."""
        results = self.memo.setdefault(kind, {})
        if missing_texts := [text for text in dict.fromkeys(texts) if text not in results]:
            results.update(zip(missing_texts, compute(missing_texts), strict=True))
        return [results[text] for text in texts]

    def map_jobs[T](
        self, description: str, function: Callable[..., T], jobs: list[JobArguments]
    ) -> Iterator[tuple[int, T]]:
        """Yield the index and the result of `function` for each of `jobs`, using the pool if there is one."""
        results = self.pool.map(function, jobs) if self.pool else enumerate(function(*job) for job in jobs)
        for job_index, result in track_progress(results, description, len(jobs) if self.pool else 0):
            if isinstance(result, WorkerFailure):
                raise ModelUnavailableError(f"{description.lower()} failed: {result.reason}")
            yield job_index, result

    def _get_model_id(self, name: str, ignore_config: bool) -> str:
        """Hash the model `name` on a machine that runs it. Locally, this downloads it once, not once per worker."""
        features = self if isinstance(self.pool, DaskWorkerPool) else replace(self, pool=None)

        def compute_ids(names: list[str]) -> list[str]:
            jobs: list[JobArguments] = [(name, ignore_config) for name in names]
            return [model_id for _, model_id in features.map_jobs("Loading a model", encoder.compute_encoder_id, jobs)]

        return self.get_or_compute(f"model id {ignore_config}", [name], compute_ids)[0]

    def _get_vectors(
        self,
        description: str,
        function: Callable[..., np.ndarray],
        arguments: JobArguments,
        kind: str,
        texts: list[str],
    ) -> np.ndarray:
        def load_or_compute_vectors(requested_texts: list[str]) -> list[np.ndarray]:
            vectors_by_text = self.cache.get_vectors(kind, requested_texts) if self.cache else {}
            missing_texts = sorted(
                (text for text in requested_texts if text not in vectors_by_text), key=lambda text: (-len(text), text)
            )
            batches = [
                missing_texts[start : start + TEXTS_PER_JOB] for start in range(0, len(missing_texts), TEXTS_PER_JOB)
            ]
            for job_index, vectors in self.map_jobs(description, function, [(*arguments, batch) for batch in batches]):
                new_vectors = dict(zip(batches[job_index], vectors.astype(np.float16), strict=True))
                vectors_by_text |= new_vectors
                if self.cache:
                    self.cache.put_vectors(kind, new_vectors)
            return [vectors_by_text[text] for text in requested_texts]

        return np.array(self.get_or_compute(kind, texts, load_or_compute_vectors), dtype=np.float32)
