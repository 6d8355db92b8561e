"""An HTTP server on loopback for feeds, and the documents that it serves."""

import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, unquote, urlsplit

from quote_lake.ingestion.feeds.pipeline import fetch_feeds
from quote_lake.settings.feeds import FeedSettings
from quote_lake.storage.feeds import FeedStore
from quote_lake.storage.ledger import Ledger


@dataclass(frozen=True)
class Request:
    path: str
    query: dict[str, str]
    headers: Message
    time: float


@dataclass(frozen=True)
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    seconds_per_byte: float = 0


class FeedServer(ThreadingHTTPServer):
    """`routes` maps a path to a body, a `Reply`, or a function of the `Request` that returns either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), FeedRequestHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes: dict[str, str | bytes | Reply | Callable] = {}
        self.requests = []
        self.is_down = False

    def pop_requested_paths(self):
        """Return the paths requested since the last call, except that of robots.txt."""
        requests, self.requests = self.requests, []
        return [request.path for request in requests if request.path != "/robots.txt"]

    def add_articles(self, *names):
        self.routes |= {f"/{name}": render_article(name) for name in names}


class FeedRequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        request = Request(unquote(url.path), dict(parse_qsl(url.query)), self.headers, time.monotonic())
        self.server.requests.append(request)
        reply = Reply(status=503) if self.server.is_down else self.server.routes.get(request.path, Reply(status=404))
        reply = reply(request) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        etag = f'"{sha256(body).hexdigest()}"'
        is_unchanged = reply.status == 200 and self.headers["If-None-Match"] == etag
        self.send_response(304 if is_unchanged else reply.status)
        for name, value in ({"Content-Type": "text/html", "ETag": etag} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            for block in () if is_unchanged else map(int.to_bytes, body) if reply.seconds_per_byte else [body]:
                self.wfile.write(block)
                time.sleep(reply.seconds_per_byte)

    def log_message(self, *arguments):
        pass


@contextmanager
def start_feed_server():
    with FeedServer() as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def fetch_feed(lake, kind, url, **settings):
    """Run one feed without a delay between requests, and return its `FeedStatus`."""
    (status,) = fetch_feeds(lake, [FeedSettings(kind=kind, url=url, **{"delay": 0} | settings)])
    return status


def list_fetched_files(lake):
    """Return the URL, path and content of each fetched file, in the order in which they were fetched."""
    with Ledger.open(lake) as ledger:
        arrivals = {arrival.file_id: arrival for arrival in ledger.get_arrivals()}
        fetches = sorted(FeedStore(ledger).get_fetches(), key=lambda fetch: fetch.fetched_at)
    files = [(fetch.url, arrivals[fetch.file_id]) for fetch in fetches]
    return [(url, arrival.path, lake.get_raw_path(arrival.sha256).read_bytes()) for url, arrival in files]


def list_fetched_names(lake):
    return sorted(url.rpartition("/")[2] for url, _, _ in list_fetched_files(lake))


def render_article(name):
    return f"""<!doctype html><html lang="da"><head><title>Debat om {name}</title></head><body><article>
    <h1>Debat om {name}</h1>
    <p>Folketinget behandlede i går et forslag om {name}, og debatten varede til langt ud på aftenen.</p>
    <p>»Vi skal bruge flere penge på {name} i hele landet,« siger Karen Holm (S).</p>
    <p>Forslaget om {name} skal nu behandles i udvalget, før det kommer til afstemning i næste måned.</p>
    </article></body></html>"""


def render_rss(*links, published="Fri, 08 Mar 2024 00:30:00 +0100"):
    items = "".join(f"<item><link>{link}</link><pubDate>{published}</pubDate></item>" for link in links)
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Politik</title>{items}</channel></rss>'


def render_atom(days_by_link, next_page=None):
    entries = "".join(
        f'<entry><id>urn:x:{link}</id><link href="{link}"/><updated>{day}T12:00:00Z</updated></entry>'
        for link, day in days_by_link.items()
    )
    next_link = f'<link rel="next" href="{next_page}"/>' if next_page else ""
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Politik</title>{next_link}{entries}</feed>'


SITEMAP_NAMESPACES = (
    'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
)


def render_sitemap(days_by_link):
    entries = "".join(
        f"<url><loc>{link}</loc><news:news><news:publication_date>{day}</news:publication_date></news:news></url>"
        for link, day in days_by_link.items()
    )
    return f"<urlset {SITEMAP_NAMESPACES}>{entries}</urlset>"


def render_sitemap_index(days_by_link):
    entries = (f"<sitemap><loc>{link}</loc><lastmod>{day}</lastmod></sitemap>" for link, day in days_by_link.items())
    return f"<sitemapindex {SITEMAP_NAMESPACES}>{''.join(entries)}</sitemapindex>"
