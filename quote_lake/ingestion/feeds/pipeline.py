"""Run each feed: list its new items into a persistent queue, then fetch the queue into raw/.

The queue lets the cursor advance at once, and keeps an article that fails until after it has left its feed.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

from quote_lake.ingestion.feeds.base import Feed
from quote_lake.ingestion.feeds.diet import DietFeed
from quote_lake.ingestion.feeds.errors import FEED_ERRORS, DeferredError, FeedError, UnavailableError, describe_error
from quote_lake.ingestion.feeds.folketing import FolketingFeed
from quote_lake.ingestion.feeds.http_client import HostState, HttpClient
from quote_lake.ingestion.feeds.rss import RssFeed
from quote_lake.ingestion.feeds.sitemap import SitemapFeed
from quote_lake.ingestion.feeds.tweede_kamer import TweedeKamerFeed
from quote_lake.ingestion.feeds.wikidata import WikidataFeed
from quote_lake.ingestion.intake import ingest_content
from quote_lake.schemas.feeds import FeedItem, FeedStatus, Fetch
from quote_lake.settings.feeds import FeedSettings
from quote_lake.storage.feeds import FeedStore
from quote_lake.storage.lake import Lake
from quote_lake.storage.ledger import Ledger

logger = logging.getLogger(__name__)

FEED_TYPES: dict[str, type[Feed]] = {
    "rss": RssFeed,
    "sitemap": SitemapFeed,
    "folketing": FolketingFeed,
    "tweede_kamer": TweedeKamerFeed,
    "diet": DietFeed,
    "wikidata": WikidataFeed,
}
MAX_ITEM_FAILURES = 7
"""An item leaves the queue after it has failed in this many runs in which its feed could be listed."""
MAX_CONSECUTIVE_OUTAGES = 5
MAX_LISTED_PROBLEMS = 3


def fetch_feeds(lake: Lake, feeds: Sequence[FeedSettings]) -> list[FeedStatus]:
    """Fetch what is new in each of `feeds`. A feed that fails has the cause in its status, and the others continue."""
    hosts = defaultdict[str, HostState](HostState)
    statuses = []
    with Ledger.open(lake) as ledger:
        store = FeedStore(ledger)
        store.remove_other_feeds([settings.feed_id for settings in feeds])
        for settings in feeds:
            logger.info(f"Fetching the feed {settings.display_name}.")
            client = HttpClient(settings, store, time.monotonic() + settings.max_minutes * 60, hosts)
            with closing(FEED_TYPES[settings.kind](settings, client, store.get_cursor(settings.feed_id))) as feed:
                statuses.append(_FeedRun(lake, ledger, store, feed).execute())
    return statuses


@dataclass(frozen=True)
class _FeedRun:
    lake: Lake
    ledger: Ledger
    store: FeedStore
    feed: Feed

    def execute(self) -> FeedStatus:
        settings = self.feed.settings
        self._fetch_queue(count_failures=self._fill_queue())
        problems = list(dict.fromkeys(self.feed.problems))
        if len(problems) > MAX_LISTED_PROBLEMS:
            problems[MAX_LISTED_PROBLEMS:] = [f"and {len(problems) - MAX_LISTED_PROBLEMS} more"]
        queued_count = len(self.store.get_queue(settings.feed_id))
        # A header that is not UTF-8 is decoded to surrogates, which Arrow rejects.
        problem = "; ".join(problems).encode(errors="replace").decode()
        return FeedStatus(settings.display_name, settings.kind, queued_count, problem or None)

    def _fill_queue(self) -> bool:
        """List items for at most half of the feed's time limit. Return False if the listing failed."""
        settings = self.feed.settings
        listing_deadline = self.feed.client.deadline - settings.max_minutes * 30
        try:
            for items in self.feed.list_items():
                self.store.enqueue_items(settings.feed_id, items, self.feed.cursor)
                if time.monotonic() > listing_deadline:
                    self.feed.problems.append(f"listing took over half of max_minutes = {settings.max_minutes:g}")
                    break
        except FEED_ERRORS as error:
            self.feed.problems.append(describe_error(error))
            return False
        return True

    def _fetch_queue(self, count_failures: bool) -> None:
        feed_id, outage_count = self.feed.settings.feed_id, 0
        for item in self.store.get_queue(feed_id):
            if outage_count == MAX_CONSECUTIVE_OUTAGES:
                return
            try:
                self._fetch_item(item)
                outage_count = 0
            except DeferredError as error:
                self.feed.problems.append(str(error))
                outage_count += 1
            except FEED_ERRORS as error:
                is_dropped = count_failures and self.store.record_failure(feed_id, item.item_id, MAX_ITEM_FAILURES)
                note = f" (dropped after {MAX_ITEM_FAILURES} runs)" if is_dropped else ""
                self.feed.report_error(item.url, error, note)
                outage_count += isinstance(error, UnavailableError)
            self.store.db.commit()

    def _fetch_item(self, item: FeedItem) -> None:
        # A link earlier in the queue may have redirected to this item.
        if not self.store.is_new(item.item_id, item.version):
            return
        if (download := self.feed.download_item(item)) is None:
            self.store.skip_item(self.feed.settings.feed_id, item)
            return
        if not download.content:
            raise FeedError("the response is empty")
        if self.store.is_new(download.item_id, item.version):
            if file_id := ingest_content(self.lake, self.ledger, download.path, download.content):
                url, now = str(download.url.with_user(None)), datetime.now(UTC).replace(tzinfo=None)
                self.store.record_fetch(download.item_id, Fetch(file_id, self.feed.settings.display_name, url, now))
            self.store.complete_item(download.item_id, item.version)
        self.store.complete_item(item.item_id, item.version)
