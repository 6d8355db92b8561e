"""The page cache: parquet/pages/<code hash>/<reading_id>.parquet.

It holds the pages of each PDF and image, below the parse cache, so that a change to a parser never repeats OCR.
`reading_id` is the hash of the file's content, suffix and source, and the source determines the page options.
"""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from quote_lake.core.files import create_atomic_path
from quote_lake.formats.pages.serialization import PageChunk, write_page_chunks
from quote_lake.ingestion.code_hashes import hash_page_code
from quote_lake.storage.lake import Lake


class PageCache:
    def __init__(self, lake: Lake) -> None:
        self.root = lake.parquet_directory / "pages"
        self.directory = self.root / hash_page_code()

    def find_entry(self, reading_id: str) -> Path | None:
        path = self._get_path(reading_id)
        return path if path.exists() else None

    def write_entry(self, reading_id: str, chunks: Sequence[PageChunk]) -> None:
        self.directory.mkdir(parents=True, exist_ok=True)
        with create_atomic_path(self._get_path(reading_id)) as temporary_path:
            write_page_chunks(temporary_path, chunks)

    def compact(self) -> None:
        """Delete the entries of other code versions, and the temporary files of a killed run."""
        for directory in self.root.glob("*/"):
            if directory != self.directory:
                shutil.rmtree(directory)
        for temporary_path in self.directory.glob(".*"):
            temporary_path.unlink()

    def remove_entries(self, reading_ids: Iterable[str]) -> None:
        """Delete every copy of the pages of `reading_ids`, including those of other code versions."""
        self.compact()
        for reading_id in reading_ids:
            self._get_path(reading_id).unlink(missing_ok=True)

    def _get_path(self, reading_id: str) -> Path:
        return self.directory / f"{reading_id}.parquet"
