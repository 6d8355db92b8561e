"""Row types of the feeds: what they list, what they fetched and how their last run ended."""

from dataclasses import dataclass
from datetime import date, datetime

from quote_lake.schemas.base import declare_table


@dataclass(frozen=True, slots=True)
class FeedItem:
    """An article, sitting or roster that a feed lists."""

    item_id: str
    """A hash that is the same in every feed and for every version. It is all that remains after `forget`."""
    url: str
    path: str
    """The path in `files`. An article's lacks the suffix, which depends on the response."""
    version: str = ""
    """A later version sorts higher, and is fetched again."""
    day: date | None = None
    """The queue is ordered by it, newest first."""


@declare_table("input.fetches", asset="raw_files")
@dataclass(frozen=True, slots=True)
class Fetch:
    file_id: str
    feed: str
    url: str
    fetched_at: datetime


@declare_table("input.feeds", asset="feed_files")
@dataclass(frozen=True, slots=True)
class FeedStatus:
    feed: str
    kind: str
    queued_count: int
    problem: str | None
