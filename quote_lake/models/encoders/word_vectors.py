"""Word vectors from a fastText file, or else the encoder's token vectors."""

import re
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.models.encoders import encoder
from quote_lake.models.features.provider import TEXTS_PER_JOB, FeatureProvider

MAX_VOCABULARY_SIZE = 200_000
TOKEN_PATTERN = re.compile(r"\w+|[^\w\s]")


def compute_word_vectors(texts: list[str], language: str, features: FeatureProvider) -> list[np.ndarray]:
    """Return a matrix of shape (tokens, dimensions) for each of `texts`."""
    if file := features.settings.word_vectors.get(language):
        word_indices, table = _load_fasttext(file)
        indices_per_text = [
            [word_indices.get(word) or word_indices.get(word.lower(), 0) for word in TOKEN_PATTERN.findall(text)]
            for text in texts
        ]
        return [table[indices[: encoder.MAX_TOKENS] or [0]] for indices in indices_per_text]

    def encode_texts(uncached_texts: list[str]) -> list[np.ndarray]:
        jobs = [
            (features.settings.encoder, uncached_texts[start : start + TEXTS_PER_JOB])
            for start in range(0, len(uncached_texts), TEXTS_PER_JOB)
        ]
        results = dict(features.map_jobs("Encoding", encoder.compute_token_vectors, jobs))
        return [vectors.astype(np.float16) for job_index in sorted(results) for vectors in results[job_index]]

    return features.get_or_compute(f"tokens {features.settings.encoder}", texts, encode_texts)


@lru_cache(1)
def _load_fasttext(file: str) -> tuple[dict[str, int], np.ndarray]:
    """Return the row index of each word in `file`, and the vector table. Row 0 is the zero vector for unknown words."""
    try:
        frame = pl.read_csv(
            Path(file).expanduser(),
            has_header=False,
            separator=" ",
            quote_char=None,
            skip_lines=1,
            n_rows=MAX_VOCABULARY_SIZE,
            infer_schema=False,
        )
        # Some files end each line with a space, which is parsed as an empty column.
        table = np.array([column.cast(pl.Float32) for column in frame.get_columns()[1:] if column[0]]).T
    except (OSError, pl.exceptions.PolarsError) as error:
        raise ModelUnavailableError(
            f"{file} cannot be read as a fastText .vec file: {str(error).splitlines()[0]}"
        ) from None
    return {word: index for index, word in enumerate(frame.to_series(), 1)}, np.pad(table, ((1, 0), (0, 0)))
