"""The interface of a kind of feed."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from yarl import URL

from quote_lake.ingestion.feeds.errors import describe_error
from quote_lake.ingestion.feeds.http_client import HttpClient
from quote_lake.schemas.feeds import FeedItem
from quote_lake.settings.feeds import FeedSettings

DEFAULT_BACKFILL = timedelta(days=30)


@dataclass(frozen=True)
class Download:
    """The file of an item. `item_id` differs from the listed one if the link redirects to another article."""

    item_id: str
    url: URL
    path: str
    content: bytes


@dataclass
class Feed(ABC):
    settings: FeedSettings
    client: HttpClient
    cursor: dict[str, Any]
    """JSON state, which is saved together with each page that `list_items` yields."""
    problems: list[str] = field(default_factory=list)

    @abstractmethod
    def list_items(self) -> Iterator[list[FeedItem]]:
        """Yield the items after `cursor` page by page, advancing it so that a later run can resume at any page."""

    @abstractmethod
    def download_item(self, item: FeedItem) -> Download | None:
        """Fetch and validate the file of `item`. Return None if it turns out to be dated before `since`."""

    def close(self) -> None:  # noqa: B027
        """Close the connections that the feed keeps open."""

    @property
    def url(self) -> URL:
        return URL(self.settings.base_url)

    def get_start_date(self) -> date:
        """Return `since`, which defaults to `DEFAULT_BACKFILL` before the first run."""
        default = self.settings.since or date.today() - DEFAULT_BACKFILL
        return date.fromisoformat(self.cursor.setdefault("since", default.isoformat()))

    def report_error(self, url: str, error: Exception, note: str = "") -> None:
        """Add `error` to `problems`, with `url` less its credentials and query."""
        location = url.partition("?")[0].rpartition("@")[2]
        self.problems.append(f"{location[:200]}: {describe_error(error)}{note}")
