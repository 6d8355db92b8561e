"""The parse cache: parquet/readings/<source>-<code hash>/<batch>/<table>.parquet.

A batch is committed by an atomic rename, so a killed run leaves no partial result. Its name is the hash of its
files, so a batch with a changed, truncated or missing file is detected, deleted and parsed again.
"""

import logging
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from quote_lake.core.hashing import compute_content_id
from quote_lake.core.integrity import hash_file
from quote_lake.ingestion.code_hashes import hash_parsing_code
from quote_lake.ingestion.tables import ArrowTables
from quote_lake.storage.lake import SOURCE_NAMES, Lake

logger = logging.getLogger(__name__)

MAX_SMALL_BATCHES = 64
SMALL_BATCH_BYTES = 8 * 2**20
TABLE_GLOB = "read.*.parquet"
TRANSIENT_BATCH_PREFIX = "retry-"
"""Marks a batch of transient failures, such as a crashed worker. It is deleted at the start of every run."""


class ParseCache:
    def __init__(self, lake: Lake) -> None:
        self.root = lake.parquet_directory / "readings"
        self.directories = {source: self.root / f"{source}-{hash_parsing_code(source)}" for source in SOURCE_NAMES}

    def list_table_files(self, table: str) -> list[Path]:
        return [
            file for directory in self.directories.values() for file in sorted(directory.glob(f"*/{table}.parquet"))
        ]

    def load_reading_ids(self) -> set[str]:
        columns = (pq.read_table(file, columns=["reading_id"]) for file in self.list_table_files("read.readings"))
        return {reading_id for column in columns for reading_id in column[0].to_pylist()}

    def write_batch(self, source: str, results: Iterable[ArrowTables], is_transient: bool = False) -> None:
        tables: defaultdict[str, list[pa.Table]] = defaultdict(list)
        for result in results:
            for name, table_part in result.items():
                tables[name].append(table_part)
        if tables:
            temporary_directory = self._create_temporary_directory()
            for name, parts in tables.items():
                pq.write_table(pa.concat_tables(parts), temporary_directory / f"{name}.parquet", compression="zstd")
            self.directories[source].mkdir(exist_ok=True)
            prefix = TRANSIENT_BATCH_PREFIX if is_transient else ""
            temporary_directory.rename(self.directories[source] / f"{prefix}{_hash_batch(temporary_directory)}")

    def find_damaged_batches(self) -> list[Path]:
        return [
            batch
            for directory in self.directories.values()
            for batch in sorted(directory.glob("*/"))
            if batch.name.removeprefix(TRANSIENT_BATCH_PREFIX) != _hash_batch(batch)
        ]

    def delete_damaged_batches(self) -> None:
        for batch in self.find_damaged_batches():
            logger.warning(f"{batch} is damaged. Parsing its files again.")
            self._delete_batches([batch])

    def compact(self) -> None:
        """Delete the batches that are transient, damaged, uncommitted or of other code versions; merge small ones."""
        self.delete_damaged_batches()
        for directory in self.root.glob("*/"):
            if directory not in self.directories.values():
                shutil.rmtree(directory)
        for source, directory in self.directories.items():
            self._delete_batches(directory.glob(f"{TRANSIENT_BATCH_PREFIX}*"))
            small_batches = [batch for batch in directory.glob("*/") if _compute_batch_size(batch) < SMALL_BATCH_BYTES]
            if len(small_batches) > MAX_SMALL_BATCHES:
                self._rewrite_batches(source, small_batches, excluded_ids=set())

    def remove_readings(self, reading_ids: set[str]) -> None:
        self.compact()
        for source, directory in self.directories.items():
            for batch in list(directory.glob("*/")):
                if reading_ids & set(pq.read_table(batch / "read.readings.parquet")["reading_id"].to_pylist()):
                    self._rewrite_batches(source, [batch], excluded_ids=reading_ids)

    def _rewrite_batches(self, source: str, batches: list[Path], excluded_ids: set[str]) -> None:
        import pyarrow.compute as pc

        is_kept = ~pc.field("reading_id").isin(pa.array(excluded_ids, pa.string()))
        results = [
            {file.stem: pq.read_table(file).filter(is_kept) for file in batch.glob(TABLE_GLOB)} for batch in batches
        ]
        # Delete first: after a crash, a missing result is parsed again, but a duplicate would be counted twice.
        self._delete_batches(batches)
        self.write_batch(source, results)

    def _delete_batches(self, batches: Iterable[Path]) -> None:
        for batch in list(batches):
            shutil.rmtree(batch.replace(self._create_temporary_directory()))

    def _create_temporary_directory(self) -> Path:
        temporary_directory = self.root / f"draft-{uuid4().hex}"
        temporary_directory.mkdir(parents=True)
        return temporary_directory


def _hash_batch(batch: Path) -> str:
    return compute_content_id(*((file.name, hash_file(file)) for file in sorted(batch.glob(TABLE_GLOB))))


def _compute_batch_size(batch: Path) -> int:
    return sum(file.stat().st_size for file in batch.iterdir())
