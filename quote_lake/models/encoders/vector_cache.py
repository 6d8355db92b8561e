"""A cache of each pretrained model's output for each text.

It uses SQLite rather than Parquet because a run looks up a few texts among millions while the workbench reads.
"""

import json
import logging
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from quote_lake.core.files import open_sqlite
from quote_lake.core.hashing import compute_content_id
from quote_lake.core.integrity import DamagedFileError
from quote_lake.storage.lake import Lake

logger = logging.getLogger(__name__)

SCHEMA_SQL = "create table if not exists vectors (text_id text, kind text, vector blob, primary key (text_id, kind))"


@dataclass(frozen=True)
class VectorCache:
    lake: Lake

    @property
    def path(self) -> Path:
        return self.lake.parquet_directory / "vectors.sqlite"

    def get_vectors(self, kind: str, texts: Iterable[str]) -> dict[str, np.ndarray]:
        texts_by_id = {compute_content_id(text): text for text in texts}
        sql = "select text_id, vector from vectors where kind = ? and text_id in (select value from json_each(?))"
        rows = self._run_transaction(lambda db: db.execute(sql, [kind, json.dumps(list(texts_by_id))]).fetchall())
        return {texts_by_id[text_id]: np.frombuffer(vector, np.float16) for text_id, vector in rows}

    def put_vectors(self, kind: str, vectors: Mapping[str, np.ndarray]) -> None:
        rows = [(compute_content_id(text), kind, vector.tobytes()) for text, vector in vectors.items()]
        self._run_transaction(lambda db: db.executemany("insert or replace into vectors values (?, ?, ?)", rows))

    def purge_texts(self, texts: Iterable[str]) -> None:
        rows = [[compute_content_id(text)] for text in texts]
        self._run_transaction(lambda db: db.executemany("delete from vectors where text_id = ?", rows))

    def _run_transaction[T](self, operation: Callable[[sqlite3.Connection], T]) -> T:
        """Return the result of `operation` on the cache. A damaged cache is replaced by an empty one."""
        self.lake.parquet_directory.mkdir(exist_ok=True)
        try:
            with open_sqlite(self.path, SCHEMA_SQL) as db:
                return operation(db)
        except DamagedFileError:
            logger.warning(f"{self.path} is damaged. Computing its vectors again.")
            self.path.unlink(missing_ok=True)
        with open_sqlite(self.path, SCHEMA_SQL) as db:
            return operation(db)
