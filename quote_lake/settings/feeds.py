"""The [[feeds]] entries of quote_lake.toml."""

from collections import Counter
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AnyUrl, Field, PositiveFloat, PositiveInt, model_validator

from quote_lake.core.hashing import compute_content_id
from quote_lake.settings.section import SettingsSection

SERVICE_URLS = {
    "folketing": "ftp://oda.ft.dk/ODAXML/Referat/samling",
    "tweede_kamer": "https://gegevensmagazijn.tweedekamer.nl/OData/v4/2.0",
    "diet": "https://kokkai.ndl.go.jp/api",
    "wikidata": "https://query.wikidata.org/sparql",
}
DEFAULT_DELAY_SECONDS = 1
DIET_DELAY_SECONDS = 3
"""The Diet's terms of use ask for several seconds between a response and the next request."""


class FeedSettings(SettingsSection):
    """One feed. docs/feeds.md describes the keys."""

    kind: Literal["rss", "sitemap", "folketing", "tweede_kamer", "diet", "wikidata"]
    url: AnyUrl | None = None
    since: date | None = None
    name: str | None = Field(default=None, min_length=1)
    contact: str | None = Field(default=None, pattern=r"^[ -~]+$")
    delay: float | None = Field(default=None, ge=0)
    timeout: PositiveFloat = 75
    """In seconds, for one request. It exceeds the 60 seconds that Wikidata allows a query."""
    max_minutes: PositiveFloat = 20
    max_megabytes: PositiveInt = 50
    obey_robots: bool = True

    @model_validator(mode="after")
    def validate_service(self) -> Self:
        schemes = ("ftp",) if self.kind == "folketing" else ("https", "http")
        if self.url is None and self.kind not in SERVICE_URLS:
            raise ValueError(f"kind is {self.kind}, so url is required")
        if self.url and (self.url.scheme not in schemes or not self.url.host):
            raise ValueError(f"kind is {self.kind}, so url must start with {schemes[0]}://")
        if not self.obey_robots and self.kind != "wikidata":
            raise ValueError("obey_robots = false is only allowed if kind is wikidata")
        if self.kind in SERVICE_URLS and AnyUrl(self.base_url).host == AnyUrl(SERVICE_URLS[self.kind]).host:
            if self.delay_seconds < self._default_delay:
                raise ValueError(f"delay must be at least {self._default_delay} for this service")
            if self.kind == "wikidata" and not self.contact:
                raise ValueError("Wikidata requires contact, an e-mail address or URL for the User-Agent header")
        return self

    @property
    def base_url(self) -> str:
        return str(self.url or SERVICE_URLS[self.kind])

    @property
    def display_name(self) -> str:
        """`name`, or a default without the URL's password and query, which can hold a secret."""
        if self.name or self.url is None or self.kind in SERVICE_URLS:
            return self.name or self.kind
        query_hash = f"?{compute_content_id(self.url.query)[:6]}" if self.url.query else ""
        return f"{self.url.host}{self.url.path}{query_hash}"

    @property
    def feed_id(self) -> str:
        """The key of the feed's cursor and queue. A change of `since` starts a new cursor, and so a backfill."""
        return compute_content_id(self.kind, self.base_url, self.since)

    @property
    def delay_seconds(self) -> float:
        return self._default_delay if self.delay is None else self.delay

    @property
    def _default_delay(self) -> int:
        return DIET_DELAY_SECONDS if self.kind == "diet" else DEFAULT_DELAY_SECONDS


def _validate_distinct_names(feeds: list[FeedSettings]) -> list[FeedSettings]:
    if duplicates := [name for name, count in Counter(feed.display_name for feed in feeds).items() if count > 1]:
        raise ValueError(f"two feeds have the name {duplicates[0]}; remove one or set its name")
    return feeds


FeedList = Annotated[list[FeedSettings], AfterValidator(_validate_distinct_names)]
