"""The feeds' tables in raw/ledger.sqlite, where a fetched file and its URL are committed in one transaction."""

import json
from collections.abc import Collection, Iterable
from datetime import date, datetime
from typing import Any

from quote_lake.schemas.feeds import FeedItem, Fetch
from quote_lake.storage.ledger import Ledger

FEED_TABLES = (
    "fetches (file_id primary key, item_id, feed, url, fetched_at)",
    "feed_items (item_id primary key, version, is_forgotten default 0)",
    "feed_queue (feed_id, item_id, url, path, version, day, failure_count, primary key (feed_id, item_id))",
    "feed_cursors (feed_id primary key, cursor)",
    "feed_hosts (origin primary key, retry_at)",
)


class FeedStore:
    def __init__(self, ledger: Ledger) -> None:
        self.db = ledger.db
        for table in FEED_TABLES:
            self.db.execute(f"create table if not exists {table}")

    def get_cursor(self, feed_id: str) -> dict[str, Any]:
        row = self.db.execute("select cursor from feed_cursors where feed_id = ?", [feed_id]).fetchone()
        return dict(json.loads(row[0])) if row else {}

    def enqueue_items(self, feed_id: str, items: Iterable[FeedItem], cursor: dict[str, Any]) -> None:
        """Queue the new ones of `items` and save `cursor`, atomically. A later version replaces a queued one."""
        with self.db:
            self.db.executemany(
                "insert into feed_queue values (?, ?, ?, ?, ?, ?, 0) on conflict do update "
                "set (url, version, failure_count) = (excluded.url, excluded.version, 0) "
                "where excluded.version > version",
                [
                    (feed_id, item.item_id, item.url, item.path, item.version, item.day and item.day.isoformat())
                    for item in items
                    if self.is_new(item.item_id, item.version) and self.is_new(feed_id + item.item_id, item.version)
                ],
            )
            self.db.execute("insert or replace into feed_cursors values (?, ?)", [feed_id, json.dumps(cursor)])

    def is_new(self, item_id: str, version: str) -> bool:
        """Return False if the item is forgotten, or if `version` or a later one has been completed."""
        sql = "select 1 from feed_items where item_id = ? and (is_forgotten or version >= ?)"
        return self.db.execute(sql, [item_id, version]).fetchone() is None

    def get_queue(self, feed_id: str) -> list[FeedItem]:
        """Return the queued items. Those that have failed come last, so that they cannot hold up the others."""
        rows = self.db.execute(
            "select item_id, url, path, version, day from feed_queue where feed_id = ? "
            "order by failure_count, day desc, rowid",
            [feed_id],
        )
        return [
            FeedItem(item_id, url, path, version, day and date.fromisoformat(day))
            for item_id, url, path, version, day in rows
        ]

    def complete_item(self, item_id: str, version: str) -> None:
        """Record that `version` of the item needs no further request, and remove it from every feed's queue."""
        self.db.execute(
            "insert into feed_items (item_id, version) values (?, ?) "
            "on conflict do update set version = max(version, excluded.version)",
            [item_id, version],
        )
        self.db.execute("delete from feed_queue where item_id = ? and version <= ?", [item_id, version])

    def skip_item(self, feed_id: str, item: FeedItem) -> None:
        """Complete `item` for this feed only, so that a feed with an earlier `since` still fetches it."""
        self.complete_item(feed_id + item.item_id, item.version)
        self.db.execute("delete from feed_queue where feed_id = ? and item_id = ?", [feed_id, item.item_id])

    def record_failure(self, feed_id: str, item_id: str, max_failures: int) -> bool:
        """Count a failure of the queued item. Remove it from the queue and return True if it has `max_failures`."""
        condition, key = "feed_id = ? and item_id = ?", [feed_id, item_id]
        self.db.execute(f"update feed_queue set failure_count = failure_count + 1 where {condition}", key)
        sql = f"delete from feed_queue where {condition} and failure_count >= ?"
        return self.db.execute(sql, [*key, max_failures]).rowcount > 0

    def record_fetch(self, item_id: str, fetch: Fetch) -> None:
        self.db.execute(
            "insert or ignore into fetches values (?, ?, ?, ?, ?)",
            [fetch.file_id, item_id, fetch.feed, fetch.url, str(fetch.fetched_at)],
        )

    def get_fetches(self) -> list[Fetch]:
        rows = self.db.execute("select file_id, feed, url, fetched_at from fetches order by file_id")
        return [Fetch(file_id, feed, url, datetime.fromisoformat(time)) for file_id, feed, url, time in rows]

    def get_retry_time(self, origin: str) -> float:
        """Return the Unix time before which `origin` has asked for no requests."""
        row = self.db.execute("select retry_at from feed_hosts where origin = ?", [origin]).fetchone()
        return float(row[0]) if row else 0

    def set_retry_time(self, origin: str, retry_at: float) -> None:
        with self.db:
            self.db.execute("insert or replace into feed_hosts values (?, ?)", [origin, retry_at])

    def remove_other_feeds(self, feed_ids: Collection[str]) -> None:
        """Delete the cursor and the queue of each feed that is not in `feed_ids`."""
        for table in ("feed_queue", "feed_cursors"):
            sql = f"delete from {table} where feed_id not in (select value from json_each(?))"
            self.db.execute(sql, [json.dumps(list(feed_ids))])

    def forget_files(self, file_ids: Iterable[str]) -> None:
        """Delete the URLs of `file_ids`, and block every version of their items."""
        item_ids = "(select item_id from fetches where file_id = ?)"
        for file_id in file_ids:
            self.db.execute(f"update feed_items set is_forgotten = 1 where item_id in {item_ids}", [file_id])
            self.db.execute(f"delete from feed_queue where item_id in {item_ids}", [file_id])
            self.db.execute("delete from fetches where file_id = ?", [file_id])
