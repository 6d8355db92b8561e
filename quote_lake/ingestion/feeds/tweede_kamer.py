"""Reports of the Tweede Kamer's plenary and committee sittings, from its OData v4 API."""

from collections.abc import Iterator
from datetime import UTC, datetime
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, Field
from yarl import URL

from quote_lake.core.hashing import compute_content_id
from quote_lake.formats.html import parse_xml, strip_namespaces
from quote_lake.ingestion.feeds.base import Download, Feed
from quote_lake.ingestion.feeds.errors import FeedError
from quote_lake.schemas.feeds import FeedItem

REPORT_KINDS = ("Tussenpublicatie", "Eindpublicatie")
"""From provisional to final. A Voorpublicatie is only an outline of the agenda."""
REPORT_STATUSES = ("Ongecorrigeerd", "Gecorrigeerd", "Gerectificeerd")
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


class Meeting(BaseModel):
    id: UUID = Field(alias="Id")
    held_at: datetime | None = Field(alias="Datum", default=None)


class Report(BaseModel):
    """A Verslag. Most fields of a deleted one are null."""

    id: UUID = Field(alias="Id")
    kind: str | None = Field(alias="Soort", default=None)
    status: str | None = Field(alias="Status", default=None)
    modified_at: datetime | None = Field(alias="GewijzigdOp", default=None)
    published_at: AwareDatetime = Field(alias="ApiGewijzigdOp")
    meeting: Meeting | None = Field(alias="Vergadering", default=None)


class ReportPage(BaseModel):
    reports: list[Report] = Field(alias="value")
    next_link: str | None = Field(alias="@odata.nextLink", default=None)


class TweedeKamerFeed(Feed):
    """The cursor has `published_at`, the latest ApiGewijzigdOp listed. The server sets the page size."""

    def list_items(self) -> Iterator[list[FeedItem]]:
        published_at = self.cursor.get("published_at", f"{self.get_start_date()}T00:00:00Z")
        query = {
            "$filter": f"Verwijderd eq false and ApiGewijzigdOp ge {published_at}",
            "$orderby": "ApiGewijzigdOp,Id",
            "$expand": "Vergadering",
        }
        url, visited_urls = (self.url / "Verslag").with_query(query), set[URL]()
        while url not in visited_urls:
            visited_urls.add(url)
            page = ReportPage.model_validate_json(self.client.get(url).content)
            if page.reports:
                self.cursor["published_at"] = _format_time(min(page.reports[-1].published_at, datetime.now(UTC)))
            yield list(filter(None, map(self._build_item, page.reports)))
            if not page.next_link:
                return
            url = url.join(URL(page.next_link))
        raise FeedError("@odata.nextLink leads to a page that was already read")

    def download_item(self, item: FeedItem) -> Download:
        response = self.client.get(item.url)
        if strip_namespaces(parse_xml(response.content)).tag != "vlosCoreDocument":
            raise FeedError("the response is not a vlosCoreDocument")
        return Download(item.item_id, response.url, item.path, response.content)

    def _build_item(self, report: Report) -> FeedItem | None:
        """Return `report` as a version of its sitting, or None if it has no speeches or precedes `since`."""
        if report.kind not in REPORT_KINDS or report.status == "Casco" or not report.meeting:
            return None
        day = report.meeting.held_at and report.meeting.held_at.date()
        if day and day < self.get_start_date():
            return None
        status_rank = REPORT_STATUSES.index(report.status) if report.status in REPORT_STATUSES else 0
        modified_at = _format_time(report.modified_at or report.published_at)
        return FeedItem(
            compute_content_id("tweede_kamer", report.meeting.id),
            str(self.url / f"Verslag({report.id})" / "resource"),
            f"minutes/feeds/tweede_kamer/{report.meeting.id}.xml",
            f"{REPORT_KINDS.index(report.kind)} {status_rank} {modified_at}",
            day,
        )


def _format_time(time: datetime) -> str:
    return time.astimezone(UTC).strftime(TIME_FORMAT)
