"""Sittings of the Japanese Diet, from the National Diet Library's search API."""

from collections.abc import Iterator
from datetime import date, timedelta

from pydantic import BaseModel, Field

from quote_lake.core.hashing import compute_content_id
from quote_lake.ingestion.feeds.base import Download, Feed
from quote_lake.ingestion.feeds.errors import FeedError
from quote_lake.schemas.feeds import FeedItem

PAGE_SIZE = 100
"""The maximum of `meeting_list`."""
WINDOW = timedelta(days=90)
LOOKBACK = timedelta(days=180)
"""The API selects by the day of the sitting, but a record is added weeks or months after that day."""
MINUTES_IMAGE_KIND = "会議録"
"""The other kinds are tables of contents, indexes and appendices."""


class Meeting(BaseModel):
    issue_id: str = Field(alias="issueID", pattern=r"^\w+$")
    image_kind: str = Field(alias="imageKind")
    day: date = Field(alias="date")
    speeches: list[object] = Field(alias="speechRecord", default=[])


class MeetingPage(BaseModel):
    record_count: int = Field(alias="numberOfRecords")
    """Required, because the API reports an error as a JSON object without it."""
    next_position: int | None = Field(alias="nextRecordPosition", default=None)
    meetings: list[Meeting] = Field(alias="meetingRecord", default=[])


class DietFeed(Feed):
    """The cursor has `listed_until`, the last day of the last complete window."""

    def list_items(self) -> Iterator[list[FeedItem]]:
        since = self.get_start_date()
        listed_until = date.fromisoformat(self.cursor.get("listed_until", since.isoformat()))
        start, tomorrow = max(since, listed_until - LOOKBACK), date.today() + timedelta(days=1)
        while start <= tomorrow:
            end = min(start + WINDOW, tomorrow)
            yield from self._list_window(start, end)
            self.cursor["listed_until"] = max(end, listed_until).isoformat()
            yield []
            start = end + timedelta(days=1)

    def download_item(self, item: FeedItem) -> Download:
        response = self.client.get(item.url)
        if not MeetingPage.model_validate_json(response.content).meetings:
            raise FeedError("the response has no meetingRecord")
        return Download(item.item_id, response.url, item.path, response.content)

    def _list_window(self, start: date, end: date) -> Iterator[list[FeedItem]]:
        query = {"from": str(start), "until": str(end), "maximumRecords": str(PAGE_SIZE), "recordPacking": "json"}
        position = 1
        while True:
            response = self.client.get((self.url / "meeting_list").with_query(query | {"startRecord": str(position)}))
            page = MeetingPage.model_validate_json(response.content)
            yield [self._build_item(meeting) for meeting in page.meetings if meeting.image_kind == MINUTES_IMAGE_KIND]
            if not page.next_position:
                return
            if page.next_position <= position:
                raise FeedError(f"nextRecordPosition {page.next_position} does not follow startRecord {position}")
            position = page.next_position

    def _build_item(self, meeting: Meeting) -> FeedItem:
        """Return the item of `meeting`. The list has no revision, so a record that gains speeches is a new version."""
        return FeedItem(
            compute_content_id("diet", meeting.issue_id),
            str((self.url / "meeting").with_query(issueID=meeting.issue_id, recordPacking="json")),
            f"minutes/feeds/diet/{meeting.day}_{meeting.issue_id}.json",
            f"{len(meeting.speeches):06}",
            meeting.day,
        )
