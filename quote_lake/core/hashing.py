"""Content hashes, which give the same ids in any lake, in any ingestion order and after any re-parse."""

from functools import cache
from hashlib import sha256
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parents[1]
SOURCE_FILE_SUFFIXES = (".py", ".toml", ".txt", ".css")


def compute_content_id(*parts: object) -> str:
    """Return an 80-bit hash of `parts`. Among a billion ids, the probability of a collision is 1 in 2 million."""
    return sha256("\x1f".join(map(str, parts)).encode(errors="surrogatepass")).hexdigest()[:20]


@cache
def hash_source_files(*patterns: str) -> str:
    """Hash the package's source files that match the glob `patterns`, for use in a cache key.

    Raises `ValueError` if a pattern matches nothing, because such a key would never change.
    """
    if unmatched := [pattern for pattern in patterns if not any(PACKAGE_DIRECTORY.glob(pattern))]:
        raise ValueError(f"patterns {unmatched} match no file in {PACKAGE_DIRECTORY}")
    files = (file for pattern in patterns for file in sorted(PACKAGE_DIRECTORY.glob(pattern)))
    return compute_content_id(*(file.read_bytes() for file in files if file.suffix in SOURCE_FILE_SUFFIXES))
