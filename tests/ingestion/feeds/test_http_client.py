"""Robots.txt, request rate, Retry-After and the limits, against a server on loopback."""

import gzip
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from yarl import URL

from quote_lake.ingestion.feeds.transport import send_request
from tests.support.feed_server import (
    Reply,
    fetch_feed,
    list_fetched_files,
    list_fetched_names,
    render_article,
    render_rss,
    start_feed_server,
)


@pytest.fixture
def fetch_links(lake, server):
    def fetch_links(*links, **settings):
        server.routes["/rss"] = render_rss(*links)
        return fetch_feed(lake, "rss", f"{server.url}/rss", **settings)

    server.add_articles("a", "b")
    return fetch_links


def redirect_to(location):
    return Reply(status=302, headers={"Location": location})


def test_every_request_identifies_the_client(server, fetch_links):
    fetch_links("/a", contact="me@example.org")
    (user_agent,) = {request.headers["User-Agent"] for request in server.requests}
    assert user_agent.startswith("QuoteLake/") and user_agent.endswith("me@example.org)")


def test_a_path_that_robots_txt_disallows_is_not_requested_even_by_redirect(server, fetch_links):
    server.routes |= {"/robots.txt": "\ufeffUser-agent: quotelake\nDisallow: /b$\n", "/moved": redirect_to("/b")}
    assert "/b: the robots.txt of 127.0.0.1 disallows it" in fetch_links("/a", "/b", "/moved").problem
    assert server.pop_requested_paths() == ["/rss", "/a", "/moved"]


def test_nothing_is_requested_while_robots_txt_has_a_server_error(server, fetch_links):
    server.routes["/robots.txt"] = Reply(status=500)
    assert fetch_links("/a").problem == "HTTP status 500"
    assert server.pop_requested_paths() == []


@pytest.mark.parametrize(("robots", "delay"), [("User-agent: *\nCrawl-delay: 0.1", 0), ("", 0.1)])
def test_requests_are_spaced_by_the_longer_of_crawl_delay_and_delay(server, fetch_links, robots, delay):
    server.routes["/robots.txt"] = robots
    fetch_links("/a", "/b", delay=delay)
    assert [later.time - earlier.time >= 0.1 for earlier, later in pairwise(server.requests)] == [True] * 3


def test_a_short_retry_after_is_waited_for(lake, server, fetch_links):
    replies = iter([Reply(status=429, headers={"Retry-After": "1"}), render_article("a")])
    server.routes["/a"] = lambda request: next(replies)
    assert fetch_links("/a").problem is None
    assert server.requests[-1].time - server.requests[-2].time >= 1
    assert list_fetched_names(lake) == ["a"]


@pytest.mark.parametrize("is_date", [False, True])
def test_a_long_retry_after_also_holds_for_the_next_run(server, fetch_links, is_date):
    retry_after = formatdate(time.time() + 3600, usegmt=True) if is_date else "3600"
    server.routes["/a"] = Reply(status=503, headers={"Retry-After": retry_after})
    fetch_links("/a", "/b")
    assert server.pop_requested_paths() == ["/rss", "/a"]
    status = fetch_links("/a", "/b")
    assert ("Retry-After" in status.problem, status.queued_count, server.requests) == (True, 2, [])


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(b"x" * (2**20 + 1)), "larger than max_megabytes = 1"),
        (Reply(gzip.compress(b"x" * 2**24), headers={"Content-Encoding": "gzip"}), "larger than max_megabytes = 1"),
        (Reply("x" * 100, seconds_per_byte=0.1), "no complete response within the timeout of 2 s"),
        (Reply("<html>", headers={"Content-Length": "500"}), "the connection failed"),
        (redirect_to("/bad"), "more than 5 redirects"),
        (Reply("x", headers={"Content-Type": "audio/mpeg"}), "not an article: its Content-Type is audio/mpeg"),
        (Reply(""), "the response is empty"),
    ],
    ids=["size", "decompressed_size", "timeout", "truncated", "redirects", "media_type", "empty"],
)
def test_a_bad_response_is_reported_and_not_stored(lake, server, fetch_links, reply, message):
    server.routes["/bad"] = reply
    assert f"/bad: {message}" in fetch_links("/bad", "/a", max_megabytes=1, timeout=2).problem
    assert list_fetched_names(lake) == ["a"]


def test_a_link_or_redirect_to_another_local_server_opens_no_connection(server, fetch_links):
    with start_feed_server() as other_server:
        server.routes["/moved"] = redirect_to(f"{other_server.url}/a")
        problem = fetch_links(f"{other_server.url}/b", "/moved").problem
    assert (problem.count("is a private or local address"), other_server.requests) == (2, [])


def test_the_transport_connects_to_the_checked_address_without_resolving_the_host(server):
    server.routes["/a"] = "text"
    url = URL(f"http://news.invalid:{server.server_port}/a")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        assert send_request(url, ["127.0.0.1"], {}, 5, 100).content == b"text"


def test_the_transport_uses_the_proxy_of_the_environment(server, monkeypatch):
    server.routes["/a"] = "text"
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    assert send_request(URL("http://news.invalid/a"), [], {}, 5, 100).content == b"text"


def test_a_feed_stops_at_its_time_limit_and_the_next_run_continues(lake, server, fetch_links):
    def delay_reply(request):
        time.sleep(1.2)
        return render_article("a")

    server.routes["/a"] = delay_reply
    status = fetch_links("/a", "/b", max_minutes=0.02)
    assert ("stopped at max_minutes = 0.02" in status.problem, status.queued_count) == (True, 1)
    assert fetch_links("/a", "/b").problem is None
    assert list_fetched_names(lake) == ["a", "b"]


def test_the_secrets_in_a_feed_url_are_not_in_its_name_problem_or_recorded_urls(lake, server):
    server.add_articles("a")
    server.routes["/rss"] = render_rss("/a", "/missing")
    status = fetch_feed(lake, "rss", server.url.replace("//", "//me:secret@") + "/rss?key=secret")
    assert "/missing: HTTP status 404" in status.problem
    assert list_fetched_files(lake)[0][0] == f"{server.url}/a"
    assert "secret" not in repr(status)
