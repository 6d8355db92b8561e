"""RSS, Atom and sitemaps: cursors, backfill, the queue and malformed input."""

import gzip
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from quote_lake.ingestion.feeds.pipeline import MAX_ITEM_FAILURES, fetch_feeds
from quote_lake.settings.feeds import FeedSettings
from tests.support.feed_server import (
    Reply,
    fetch_feed,
    list_fetched_files,
    list_fetched_names,
    render_article,
    render_atom,
    render_rss,
    render_sitemap,
    render_sitemap_index,
)


def test_an_unchanged_feed_costs_one_request_and_a_changed_one_only_its_new_articles(lake, server):
    server.add_articles("a", "b")
    for links, expected_paths in [(["/a"], ["/a"]), (["/a"], []), (["/b", "/a"], ["/b"])]:
        server.routes["/rss"] = render_rss(*links)
        assert fetch_feed(lake, "rss", f"{server.url}/rss").problem is None
        assert server.pop_requested_paths() == ["/rss", *expected_paths]
    fetch_feed(lake, "rss", f"{server.url}/rss")
    assert server.requests[-1].headers["If-None-Match"]
    url, path, content = list_fetched_files(lake)[0]
    assert (url, content) == (f"{server.url}/a", render_article("a").encode())
    assert path.startswith("news/feeds/127.0.0.1/2024-03-08_") and path.endswith(".html")


def test_an_article_is_stored_once_whichever_feed_or_link_leads_to_it(lake, server):
    server.add_articles("a")
    server.routes |= {
        "/rss": render_rss("/short", "/a?utm_source=rss#top"),
        "/short": Reply(status=301, headers={"Location": "/a"}),
        "/sitemap": render_sitemap({f"{server.url}/a": "2024-03-09"}),
    }
    fetch_feeds(lake, [FeedSettings(kind=kind, url=f"{server.url}/{kind}", delay=0) for kind in ("rss", "sitemap")])
    assert server.pop_requested_paths() == ["/rss", "/short", "/a", "/sitemap"]
    assert list_fetched_names(lake) == ["a"]


def test_an_article_that_failed_is_fetched_after_it_has_left_the_feed(lake, server):
    server.routes |= {"/rss": render_rss("/a"), "/a": Reply(status=500)}
    assert fetch_feed(lake, "rss", f"{server.url}/rss").queued_count == 1
    server.add_articles("a", "b")
    server.routes["/rss"] = render_rss("/b")
    assert fetch_feed(lake, "rss", f"{server.url}/rss").problem is None
    assert list_fetched_names(lake) == ["a", "b"]


def test_a_dead_link_is_dropped_eventually_but_not_for_an_outage_of_the_feed(lake, server):
    server.routes["/rss"] = render_rss("/a")
    for is_down in [False, *[True] * MAX_ITEM_FAILURES, *[False] * (MAX_ITEM_FAILURES - 2)]:
        server.is_down = is_down
        assert fetch_feed(lake, "rss", f"{server.url}/rss").queued_count == 1
    assert fetch_feed(lake, "rss", f"{server.url}/rss").problem.endswith("HTTP status 404 (dropped after 7 runs)")
    assert fetch_feed(lake, "rss", f"{server.url}/rss").problem is None


def test_a_paged_feed_is_backfilled_to_since_and_resumes_after_an_outage(lake, server):
    server.add_articles("a", "b", "c", "d")
    server.routes |= {
        "/atom": render_atom({"/d": "2024-03-04"}, "/2"),
        "/2": Reply(status=503),
        "/3": render_atom({"/b": "2024-03-02", "/a": "2024-03-01"}, "/4"),
    }
    assert fetch_feed(lake, "rss", f"{server.url}/atom", since="2024-03-02").problem == "HTTP status 503"
    server.routes["/2"] = render_atom({"/c": "2024-03-03"}, "/3")
    assert fetch_feed(lake, "rss", f"{server.url}/atom", since="2024-03-02").problem is None
    assert list_fetched_names(lake) == ["b", "c", "d"]


def test_older_pages_are_read_back_to_the_last_run_and_a_cycle_ends(lake, server):
    server.add_articles("a", "b", "c")
    server.routes |= {"/atom": render_atom({"/a": "2024-03-01"}, "/2"), "/2": render_atom({"/b": "2024-03-02"}, "/2")}
    fetch_feed(lake, "rss", f"{server.url}/atom")
    assert list_fetched_names(lake) == ["a"]
    server.routes["/atom"] = render_atom({"/c": "2024-03-03"}, "/2")
    fetch_feed(lake, "rss", f"{server.url}/atom")
    assert list_fetched_names(lake) == ["a", "b", "c"]


def test_a_sitemap_index_is_read_from_since_and_only_where_it_changes(lake, server):
    server.add_articles("a", "b", "c", "d")
    today = date.today()
    server.routes |= {
        "/index": render_sitemap_index({"/1": "2024-01-31", "/2.gz": "2024-02-29", "/3": today, "/missing": today}),
        "/2.gz": gzip.compress(render_sitemap({"/a": "2024-02-01", "/b": "2024-02-20"}).encode()),
        "/3": render_sitemap({"/c": f"{today}T06:00:00+01:00"}),
    }
    assert fetch_feed(lake, "sitemap", f"{server.url}/index", since="2024-02-10").problem == "/missing: HTTP status 404"
    assert server.pop_requested_paths() == ["/index", "/3", "/missing", "/2.gz", "/c", "/b"]
    server.routes["/3"] = render_sitemap({"/c": today, "/d": today})
    fetch_feed(lake, "sitemap", f"{server.url}/index", since="2024-02-10")
    assert server.pop_requested_paths() == ["/index", "/3", "/missing", "/d"]
    fetch_feed(lake, "sitemap", f"{server.url}/index", since="2024-02-01")
    assert list_fetched_names(lake) == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("kind", "body", "message"),
    [
        ("rss", render_rss(), "no entries"),
        ("rss", "", "not an RSS or Atom feed"),
        ("rss", "<html><body>Log in</body></html>", "not an RSS or Atom feed"),
        ("rss", render_rss("/a")[:-10], "not well-formed"),
        ("rss", render_rss("http://[", "/a"), "http://[: "),
        ("sitemap", render_sitemap({}), "no entries"),
        ("sitemap", render_rss("/a"), "not a sitemap"),
        ("sitemap", render_sitemap({"/a": ""})[:-5], "not well-formed"),
        ("sitemap", render_sitemap_index({"/bad": ""}), "nested sitemap indexes"),
        ("sitemap", gzip.compress(b" " * 2**21, mtime=0), "larger than max_megabytes = 1"),
        ("sitemap", gzip.compress(b"<urlset/>", mtime=0)[:-9], "damaged gzip"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_empty_or_malformed_feed_warns_every_run_and_the_next_feed_continues(lake, server, kind, body, message):
    server.add_articles("a", "b")
    server.routes |= {"/bad": body, "/rss": render_rss("/b")}
    feeds = [
        FeedSettings(kind=kind, url=f"{server.url}/bad", delay=0, max_megabytes=1),
        FeedSettings(kind="rss", url=f"{server.url}/rss", delay=0),
    ]
    for _ in range(2):
        bad_status, good_status = fetch_feeds(lake, feeds)
        assert (bad_status.feed, message in bad_status.problem, good_status.problem) == ("127.0.0.1/bad", True, None)
    assert "b" in list_fetched_names(lake)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    kind=st.sampled_from(["rss", "sitemap"]),
    length=st.integers(0, 250),
    suffix=st.sampled_from(["", "\0", "&#xD800;", "&#99999999999;", "<![x[", "<!DOCTYPE ["]),
)
def test_a_feed_that_is_cut_off_anywhere_is_a_warning(lake, server, kind, length, suffix):
    body = render_rss("/a") if kind == "rss" else render_sitemap({"/a": "2024-03-08"})
    server.routes["/feed"] = body[: min(length, len(body) - 1)] + suffix
    assert fetch_feed(lake, kind, f"{server.url}/feed").problem
