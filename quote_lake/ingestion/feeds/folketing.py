"""Sittings of the Folketing, whose open data has the XML reports on an FTP server, in a directory per session."""

import re
from collections.abc import Iterator
from functools import cached_property

from yarl import URL

from quote_lake.core.hashing import compute_content_id
from quote_lake.formats.html import parse_xml, strip_namespaces
from quote_lake.ingestion.feeds.base import Download, Feed
from quote_lake.ingestion.feeds.errors import FEED_ERRORS, FeedError, UnavailableError
from quote_lake.ingestion.feeds.ftp_client import FtpClient
from quote_lake.schemas.feeds import FeedItem
from quote_lake.text.dates import find_first_date

SESSION_PATTERN = re.compile(r"\d{5}")
"""The year in whose October the parliamentary year starts, and the number of the session within that year."""
REPORT_PATTERN = re.compile(r"\d{5}_M\d+_helemoedet\.xml", re.IGNORECASE)


class FolketingFeed(Feed):
    """The cursor has `year`, the latest parliamentary year listed.

    A final report overwrites the provisional one, possibly months later, so the year before is listed again too.
    """

    @cached_property
    def ftp(self) -> FtpClient:
        return FtpClient(self.settings)

    def list_items(self) -> Iterator[list[FeedItem]]:
        since = self.get_start_date()
        first_year = max(since.year, self.cursor.get("year", 0)) - 1
        sessions = sorted(filter(SESSION_PATTERN.fullmatch, self.ftp.list_names(self.url.path)))
        if not sessions:
            raise FeedError("the directory has no sessions")
        for session in sessions:
            if (year := int(session[:4])) >= first_year:
                items = self._list_session(self.url / session, f"{since:%Y%m%d}")
                if not self.problems:
                    self.cursor["year"] = max(year, self.cursor.get("year", 0))
                yield items

    def download_item(self, item: FeedItem) -> Download | None:
        url = URL(item.url)
        self.client.wait_for_host(url)
        content = self.ftp.download_file(url.path)
        self.client.record_response(url)
        meeting = strip_namespaces(parse_xml(content)).find(".//MetaMeeting")
        if meeting is None:
            raise FeedError("the file has no MetaMeeting element")
        day = find_first_date(meeting.findtext(".//DateOfSitting") or "")
        return None if day and day < self.get_start_date() else Download(item.item_id, url, item.path, content)

    def close(self) -> None:
        self.ftp.close()

    def _list_session(self, directory_url: URL, min_version: str) -> list[FeedItem]:
        items = []
        try:
            for name in filter(REPORT_PATTERN.fullmatch, self.ftp.list_names(directory_url.path)):
                url = directory_url / name
                self.client.wait_for_host(url)
                if (version := self.ftp.get_modification_time(url.path)) >= min_version:
                    item_id = compute_content_id("folketing", name)
                    items.append(FeedItem(item_id, str(url), f"minutes/feeds/folketing/{name}", version))
        except UnavailableError:
            raise
        except FEED_ERRORS as error:
            self.report_error(str(directory_url), error)
        return items
