"""RSS and Atom feeds, with the older pages that they link to by RFC 5005."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from http import HTTPStatus
from io import BytesIO
from typing import Any
from xml.sax import SAXException

import feedparser
from yarl import URL

from quote_lake.ingestion.feeds.articles import ArticleFeed
from quote_lake.ingestion.feeds.errors import FEED_ERRORS, FeedError, UnavailableError
from quote_lake.ingestion.feeds.http_client import build_conditional_headers
from quote_lake.ingestion.feeds.transport import Response
from quote_lake.schemas.feeds import FeedItem
from quote_lake.text.dates import find_first_date

OLDER_PAGE_RELATIONS = ("next", "prev-archive")


@dataclass(frozen=True)
class FeedPage:
    items: list[FeedItem]
    days: list[str]
    """The ISO date of each dated entry, including those before `since`."""
    older_page_url: str | None


class RssFeed(ArticleFeed):
    """The cursor has the conditional `headers`, the `newest_day` listed, and a `backlog` of older pages to read.

    The backlog maps a page's URL to the day at which paging ends.
    """

    def list_items(self) -> Iterator[list[FeedItem]]:
        backlog: dict[str, str] = self.cursor.setdefault("backlog", {})
        response = self.client.get(self.url, self.cursor.get("headers"))
        if response.status != HTTPStatus.NOT_MODIFIED:
            page = self._parse_page(response)
            if not (page.items or page.days):
                raise FeedError("the feed has no entries with a link")
            if end_day := self.cursor.get("newest_day") or self.settings.since:
                self._add_older_page(page, str(end_day))
            today = date.today().isoformat()
            self.cursor["newest_day"] = min(max(page.days, default=today), today)
            self.cursor["headers"] = {} if self.problems else build_conditional_headers(response)
            yield page.items
        visited_urls = {str(response.url)}
        while backlog:
            url, end_day = backlog.popitem()
            items = [] if url in visited_urls else self._read_older_page(url, end_day)
            visited_urls.add(url)
            yield items

    def _read_older_page(self, url: str, end_day: str) -> list[FeedItem]:
        try:
            page = self._parse_page(self.client.get(url))
        except UnavailableError:
            raise  # The saved cursor still has the page, so the next run resumes with it.
        except FEED_ERRORS as error:
            self.report_error(url, error)
            return []
        self._add_older_page(page, end_day)
        return page.items

    def _add_older_page(self, page: FeedPage, end_day: str) -> None:
        if page.older_page_url and page.days and page.days[-1] >= end_day:
            backlog = self.cursor["backlog"]
            backlog[page.older_page_url] = min(end_day, backlog.get(page.older_page_url, end_day))

    def _parse_page(self, response: Response) -> FeedPage:
        document = _parse_document(response)
        if isinstance(document.get("bozo_exception"), SAXException):
            self.problems.append("the feed is not well-formed XML, so entries may be missing")
        entries = [(entry.link, _parse_entry_date(entry)) for entry in document.entries if entry.get("link")]
        links = [link.get("href") for link in document.feed.get("links", []) if link.get("rel") in OLDER_PAGE_RELATIONS]
        return FeedPage(
            [item for link, day in entries for item in self.build_items(response.url, link, day)],
            [day.isoformat() for _, day in entries if day],
            next((str(response.url.join(URL(link))) for link in links if link), None),
        )


def _parse_document(response: Response) -> Any:
    try:
        # Feedparser would take bytes for a file name or a URL, so it gets a stream.
        document = feedparser.parse(
            BytesIO(response.content),
            response_headers={"content-type": response.headers.get("Content-Type", "application/xml")},
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except Exception as error:  # Its fallback parser raises arbitrary exception types for malformed input.
        raise FeedError(f"the feed cannot be parsed: {type(error).__name__}") from None
    if not document.get("version"):
        raise FeedError("the response is not an RSS or Atom feed")
    return document


def _parse_entry_date(entry: Any) -> date | None:
    """Return the day of publication as it is written, which is the publisher's local day, or else in UTC."""
    for key in ("published", "updated"):
        if key in entry and (utc_time := entry.get(f"{key}_parsed")):
            return find_first_date(entry[key]) or date(*utc_time[:3])
    return None
