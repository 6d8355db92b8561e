"""raw/ledger.sqlite: the record of every ingested file."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, replace
from datetime import datetime
from pathlib import PurePosixPath

from quote_lake.core.files import open_sqlite
from quote_lake.schemas.inputs import Arrival
from quote_lake.storage.lake import Lake

# Stored in every lake, in the order of the fields of `Arrival`.
ARRIVAL_COLUMNS = (
    *("file_id", "path", "source", "suffix", "sha256", "size", "reading_id", "parent_id", "sequence", "status"),
    *("message", "arrived_at"),
)
LEDGER_SCHEMA_SQL = f"""
create table if not exists arrivals ({", ".join(ARRIVAL_COLUMNS)}, primary key (file_id));
create index if not exists arrivals_by_path on arrivals (path);
create table if not exists stamps (path primary key, stamp);
create table if not exists forgotten (sha256 primary key);
"""


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    @classmethod
    @contextmanager
    def open(cls, lake: Lake) -> Iterator[Ledger]:
        with open_sqlite(lake.ledger_file, LEDGER_SCHEMA_SQL) as db:
            yield cls(db)

    def get_arrivals(self) -> list[Arrival]:
        rows = self.db.execute(f"select {', '.join(ARRIVAL_COLUMNS)} from arrivals order by file_id")
        return [
            Arrival(*row, arrived_at=datetime.fromisoformat(arrived_at))  # type: ignore[misc]
            for *row, arrived_at in rows
        ]

    def get_stat_signatures(self) -> dict[str, str]:
        """Return the size and timestamps of each path at its last ingestion, which avoid hashing it again."""
        return dict(self.db.execute("select path, stamp from stamps"))

    def get_rejected_paths(self) -> dict[str, str]:
        """Return the path of each inbox file that was not copied to raw/, by file id."""
        return dict(self.db.execute("select file_id, path from arrivals where sha256 is null and parent_id is null"))

    def get_blocked_hashes(self) -> set[str]:
        return {sha256 for (sha256,) in self.db.execute("select sha256 from forgotten")}

    def record_arrivals(self, path: str, stat_signature: str | None, arrivals: Iterable[Arrival]) -> None:
        """Record `arrivals` as the current content of `path`, and delete any earlier rejection of that path."""
        self.db.execute("delete from arrivals where path = ? and sha256 is null", [path])
        for arrival in arrivals:
            max_sequence_sql = "select coalesce(max(sequence), 0) from arrivals where path = ? and file_id != ?"
            (max_sequence,) = self.db.execute(max_sequence_sql, [arrival.path, arrival.file_id]).fetchone()
            self.db.execute(
                f"insert into arrivals values ({', '.join('?' * len(ARRIVAL_COLUMNS))}) "
                "on conflict (file_id) do update "
                "set (sequence, parent_id, reading_id, status, message) = "
                "(excluded.sequence, excluded.parent_id, excluded.reading_id, excluded.status, excluded.message)",
                [
                    str(value) if isinstance(value, datetime) else value
                    for value in astuple(replace(arrival, sequence=max_sequence + 1))
                ],
            )
        self.db.execute("insert or replace into stamps values (?, ?)", [path, stat_signature])

    def remove_arrivals(self, file_ids: Iterable[str]) -> None:
        self.db.executemany("delete from arrivals where file_id = ?", ([file_id] for file_id in file_ids))

    def invalidate_paths(self, paths: Iterable[str]) -> None:
        """Make the next run ingest `paths`, or the archives that contain them, again."""
        affected_paths = {str(prefix) for path in map(PurePosixPath, paths) for prefix in (path, *path.parents)}
        self.db.executemany("delete from stamps where path = ?", ([path] for path in affected_paths))

    def block_hashes(self, hashes: Iterable[str]) -> None:
        self.db.executemany("insert or ignore into forgotten values (?)", ([sha256] for sha256 in hashes))
