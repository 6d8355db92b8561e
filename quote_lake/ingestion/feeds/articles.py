"""What RSS feeds and sitemaps share: the articles that they link to."""

import re
from abc import ABC
from datetime import date

from yarl import URL

from quote_lake.core.hashing import compute_content_id
from quote_lake.ingestion.feeds.base import Download, Feed
from quote_lake.ingestion.feeds.errors import FeedError
from quote_lake.schemas.feeds import FeedItem

SUFFIXES_BY_MEDIA_TYPE = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "text/plain": ".txt",
}
TRACKING_PARAMETER_PATTERN = re.compile(r"utm_\w+|at_(?:medium|campaign)|fbclid|gclid|referr?er", re.IGNORECASE)


class ArticleFeed(Feed, ABC):
    def build_items(
        self, page_url: URL, link: str, published_on: date | None, modified_on: date | None = None
    ) -> list[FeedItem]:
        """Return the item of `link`, or no item if it is dated before `since` or is not a URL.

        The path has `published_on`, which then dates a page that has no date of its own.
        """
        day = published_on or modified_on
        if day and self.settings.since and day < self.settings.since:
            return []
        try:
            url = page_url.join(URL(link.strip())).with_fragment(None)
            item_id = compute_article_id(url)
        except ValueError as error:
            self.report_error(link, error)
            return []
        name = f"{published_on}_{item_id}" if published_on else item_id
        return [FeedItem(item_id, str(url), f"news/feeds/{url.raw_host}/{name}", day=day)]

    def download_item(self, item: FeedItem) -> Download:
        response = self.client.get(item.url)
        if response.media_type not in SUFFIXES_BY_MEDIA_TYPE:
            raise FeedError(f"not an article: its Content-Type is {response.media_type}")
        path = item.path + SUFFIXES_BY_MEDIA_TYPE[response.media_type]
        return Download(compute_article_id(response.url), response.url, path, response.content)


def compute_article_id(url: URL) -> str:
    """Hash `url` without the parts that differ between links to one article."""
    query = sorted(pair for pair in url.query.items() if not TRACKING_PARAMETER_PATTERN.fullmatch(pair[0]))
    host = (url.host_port_subcomponent or "").removeprefix("www.")
    return compute_content_id("article", host, url.path.rstrip("/"), query)
