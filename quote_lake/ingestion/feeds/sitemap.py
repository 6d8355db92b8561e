"""Sitemaps and sitemap indexes, as sitemaps.org defines them, with Google's news extension."""

import gzip
import zlib
from collections.abc import Iterator
from datetime import date
from http import HTTPStatus
from io import BytesIO

from yarl import URL

from quote_lake.formats.html import Element, parse_xml, strip_namespaces
from quote_lake.ingestion.feeds.articles import ArticleFeed
from quote_lake.ingestion.feeds.errors import FEED_ERRORS, DeferredError, FeedError
from quote_lake.ingestion.feeds.http_client import build_conditional_headers
from quote_lake.ingestion.feeds.transport import validate_size
from quote_lake.schemas.feeds import FeedItem
from quote_lake.text.dates import find_first_date

MAX_INDEX_DEPTH = 2
GZIP_SIGNATURE = b"\x1f\x8b"


class SitemapFeed(ArticleFeed):
    """The cursor maps the URL of each sitemap that was read to its `lastmod` in the index and conditional `headers`."""

    def list_items(self) -> Iterator[list[FeedItem]]:
        yield from self._read_sitemap(self.url, lastmod="", depth=0)

    def _read_sitemap(self, url: URL, lastmod: str, depth: int) -> Iterator[list[FeedItem]]:
        key = str(url) if depth else "root"
        state = self.cursor.get(key, {})
        if lastmod and lastmod == state.get("lastmod"):
            return
        response = self.client.get(url, state.get("headers"))
        if response.status == HTTPStatus.NOT_MODIFIED:
            return
        root = strip_namespaces(parse_xml(self._decompress_content(response.content).lstrip()))
        if root.tag not in ("urlset", "sitemapindex"):
            raise FeedError("the response is not a sitemap")
        entries = [entry for entry in root if _get_text(entry, "loc")]
        if not (entries or depth):
            raise FeedError("the sitemap has no entries")
        if root.tag == "sitemapindex":
            yield from self._read_index(response.url, entries, depth)
            return
        # A sitemap can change again on the day of its `lastmod`, which often has no time.
        is_settled = (date.today() - (find_first_date(lastmod) or date.today())).days > 1
        self.cursor[key] = {"lastmod": lastmod if is_settled else "", "headers": build_conditional_headers(response)}
        yield [item for entry in entries for item in self._build_entry_items(response.url, entry)]

    def _read_index(self, index_url: URL, entries: list[Element], depth: int) -> Iterator[list[FeedItem]]:
        """Read the sitemaps that have changed after `since`, newest first. One that fails does not stop the others."""
        if depth == MAX_INDEX_DEPTH:
            raise FeedError(f"more than {MAX_INDEX_DEPTH} nested sitemap indexes")
        for entry in sorted(entries, key=lambda entry: _get_text(entry, "lastmod") or "9", reverse=True):
            link, lastmod = _get_text(entry, "loc"), _get_text(entry, "lastmod")
            if (find_first_date(lastmod) or date.max) >= (self.settings.since or date.min):
                try:
                    yield from self._read_sitemap(index_url.join(URL(link)), lastmod, depth + 1)
                except DeferredError:
                    raise
                except FEED_ERRORS as error:
                    self.report_error(link, error)
                    yield []

    def _build_entry_items(self, sitemap_url: URL, entry: Element) -> list[FeedItem]:
        published_on, modified_on = (
            find_first_date(_get_text(entry, path)) for path in ("news/publication_date", "lastmod")
        )
        return self.build_items(sitemap_url, _get_text(entry, "loc"), published_on, modified_on)

    def _decompress_content(self, content: bytes) -> bytes:
        if not content.startswith(GZIP_SIGNATURE):
            return content
        max_bytes = self.settings.max_megabytes * 2**20
        try:
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(max_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise FeedError(f"damaged gzip data: {error}") from None
        validate_size(len(content), max_bytes)
        return content


def _get_text(entry: Element, path: str) -> str:
    return str(entry.findtext(path) or "").strip()
