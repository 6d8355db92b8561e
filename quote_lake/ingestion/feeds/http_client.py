"""The HTTP client of a feed: robots.txt, request rate, Retry-After, redirects and the time limit."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from http import HTTPStatus
from importlib.metadata import version

from protego import Protego
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry
from yarl import URL

from quote_lake.ingestion.feeds.addresses import resolve_permitted_addresses
from quote_lake.ingestion.feeds.errors import DeferredError, FeedError, UnavailableError
from quote_lake.ingestion.feeds.transport import Response, send_request
from quote_lake.settings.feeds import FeedSettings
from quote_lake.storage.feeds import FeedStore

PRODUCT_TOKEN = "QuoteLake"
PRODUCT = f"{PRODUCT_TOKEN}/{version('quote-lake')}"
MAX_REDIRECTS = 5
MAX_ATTEMPTS = 3
MAX_ROBOTS_BYTES = 512 * 2**10
MAX_RETRY_WAIT_SECONDS = 120
"""A longer Retry-After is left to a later run."""
MAX_RETRY_AFTER_SECONDS = 30 * 86_400
DEFAULT_RETRY_AFTER_SECONDS = 60
REDIRECT_STATUSES = (301, 302, 303, 307, 308)
CONDITIONAL_HEADERS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass
class HostState:
    """What the feeds of one run share about an origin."""

    robots: Protego | None = None
    last_response_time: float = float("-inf")


@dataclass
class HttpClient:
    feed: FeedSettings
    store: FeedStore
    deadline: float
    """The `time.monotonic()` value after which no request starts."""
    hosts: defaultdict[str, HostState] = field(default_factory=lambda: defaultdict(HostState))

    def get(self, url: str | URL, headers: dict[str, str] | None = None) -> Response:
        """Return the response to `url` after redirects. Raises `FeedError` unless its status is 200 or 304."""
        response = self._follow_redirects(URL(url), headers or {}, self.feed.obey_robots)
        if response.status not in (HTTPStatus.OK, HTTPStatus.NOT_MODIFIED):
            raise FeedError(f"HTTP status {response.status}")
        return response

    def wait_for_host(self, url: URL) -> None:
        """Sleep until the origin of `url` accepts a request. Raises `DeferredError` if that takes too long."""
        origin = str(url.origin())
        host = self.hosts[origin]
        retry_seconds = self.store.get_retry_time(origin) - time.time()
        if retry_seconds > MAX_RETRY_WAIT_SECONDS:
            raise DeferredError(f"{url.host} has asked by Retry-After for a pause of another {retry_seconds:.0f} s")
        delay = max(self.feed.delay_seconds, (host.robots and host.robots.crawl_delay(PRODUCT_TOKEN)) or 0)
        seconds = max(0, retry_seconds, host.last_response_time + delay - time.monotonic())
        if time.monotonic() + seconds > self.deadline:
            raise DeferredError(f"stopped at max_minutes = {self.feed.max_minutes:g}")
        time.sleep(seconds)

    def record_response(self, url: URL) -> None:
        """Start the delay before the next request to the origin of `url`."""
        self.hosts[str(url.origin())].last_response_time = time.monotonic()

    def _follow_redirects(self, url: URL, headers: dict[str, str], obey_robots: bool) -> Response:
        for _ in range(MAX_REDIRECTS + 1):
            addresses = resolve_permitted_addresses(url, URL(self.feed.base_url))
            if obey_robots and not self._load_robots(url).can_fetch(str(url), PRODUCT_TOKEN):
                hint = " (see obey_robots in docs/feeds.md)" if self.feed.kind == "wikidata" else ""
                raise FeedError(f"the robots.txt of {url.host} disallows it{hint}")
            response = self._send_with_retries(url, addresses, headers)
            if response.status not in REDIRECT_STATUSES or "Location" not in response.headers:
                return response
            url = url.join(URL(response.headers["Location"]))
        raise FeedError(f"more than {MAX_REDIRECTS} redirects")

    def _load_robots(self, url: URL) -> Protego:
        """Return the rules for the origin of `url`. By RFC 9309, a 4xx status allows all and a 5xx status nothing."""
        host = self.hosts[str(url.origin())]
        if host.robots is None:
            response = self._follow_redirects(url.origin() / "robots.txt", {}, obey_robots=False)
            content = response.content[:MAX_ROBOTS_BYTES] if response.status == HTTPStatus.OK else b""
            host.robots = Protego.parse(content.decode("utf-8-sig", errors="replace"))
        return host.robots

    def _send_with_retries(self, url: URL, addresses: list[str], headers: dict[str, str]) -> Response:
        """Send the request, again after a Retry-After. Raises `UnavailableError` for the status 429 or 5xx."""
        origin, contact = str(url.origin()), f"; {self.feed.contact}" if self.feed.contact else ""
        headers = headers | {"User-Agent": f"{PRODUCT} (research feed reader{contact})"}
        for _ in range(MAX_ATTEMPTS):
            self.wait_for_host(url)
            try:
                response = send_request(url, addresses, headers, self.feed.timeout, self.feed.max_megabytes * 2**20)
            finally:
                self.record_response(url)
            if response.status < HTTPStatus.INTERNAL_SERVER_ERROR and response.status != HTTPStatus.TOO_MANY_REQUESTS:
                return response
            if (seconds := _parse_retry_after(response)) is None:
                break
            self.store.set_retry_time(origin, time.time() + seconds)
        raise UnavailableError(f"HTTP status {response.status}")


def build_conditional_headers(response: Response) -> dict[str, str]:
    """Return the headers with which the server answers 304 if the content of `response` has not changed."""
    return {
        condition: value
        for validator, condition in CONDITIONAL_HEADERS.items()
        if (value := response.headers.get(validator)) and value.isascii()
    }


def _parse_retry_after(response: Response) -> float | None:
    try:
        return Retry(retry_after_max=MAX_RETRY_AFTER_SECONDS).parse_retry_after(response.headers.get("Retry-After", ""))
    except InvalidHeader:
        return DEFAULT_RETRY_AFTER_SECONDS if response.status == HTTPStatus.TOO_MANY_REQUESTS else None
