"""Connection pooling for Dagster's SQLite event log.

Dagster opens, syncs and closes a database for every event, which would take most of a run without new files.
SQLAlchemy's `do_connect` event lets an application supply the connections, so Dagster itself is not modified.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, override

import sqlalchemy as sa

from quote_lake.storage.lake import Lake


class PooledConnection(sqlite3.Connection):
    """A connection that `close` returns to `idle_connections`, unless that is None."""

    idle_connections: list[PooledConnection] | None = None

    @override
    def close(self) -> None:
        if self.idle_connections is None:
            super().close()
        else:
            self.rollback()
            self.idle_connections.append(self)


@contextmanager
def pool_event_log_connections(lake: Lake) -> Iterator[None]:
    """Reuse the connections to the SQLite event log of `lake` within the block. Other databases are unaffected."""
    event_log_directory = lake.dagster_home / "history" / "runs"
    idle_by_path: defaultdict[str, list[PooledConnection]] = defaultdict(list)
    connections: list[PooledConnection] = []

    def acquire_connection(
        dialect: sa.Dialect, record: object, arguments: list[Any], options: dict[str, Any]
    ) -> PooledConnection | None:
        if dialect.driver != "pysqlite" or Path(path := arguments[0]).parent != event_log_directory:
            return None
        try:
            return idle_by_path[path].pop()
        except IndexError:
            options["check_same_thread"] = False
            connection = PooledConnection(path, **options)
        # Safe with Dagster's write-ahead log: a power failure can only lose the last events.
        connection.execute("pragma synchronous = normal")
        connection.idle_connections = idle_by_path[path]
        connections.append(connection)
        return connection

    sa.event.listen(sa.Engine, "do_connect", acquire_connection)
    try:
        yield
    finally:
        sa.event.remove(sa.Engine, "do_connect", acquire_connection)
        for connection in connections:
            connection.idle_connections = None
        for idle_connections in idle_by_path.values():
            for connection in idle_connections:
                connection.close()
