"""The guard against private addresses. No test here opens a connection."""

import socket
from ipaddress import IPv4Address

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from quote_lake.ingestion.feeds.addresses import is_public_address, resolve_permitted_addresses
from quote_lake.ingestion.feeds.errors import FeedError

PUBLIC_ADDRESS = "93.184.215.14"
ADDRESSES_BY_HOST = {
    "news.example": [PUBLIC_ADDRESS],
    "intranet.example": ["10.0.0.7"],
    "mixed.example": [PUBLIC_ADDRESS, "192.168.1.1"],
    "127.0.0.1": ["127.0.0.1"],
}


@pytest.fixture
def dns(monkeypatch):
    def get_address_info(host, port, **options):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, port)) for address in ADDRESSES_BY_HOST[host]]

    monkeypatch.setattr(socket, "getaddrinfo", get_address_info)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "224.0.0.1"),
        *("::1", "::", "fe80::1", "fc00::1", "fec0::1", "ff0e::1", "::10.0.0.1", "2002:a00:1::"),
    ],
)
def test_a_private_or_local_address_is_not_public(address):
    assert not is_public_address(address)


@given(st.ip_addresses(v=4) | st.ip_addresses(network="10.0.0.0/8") | st.just(IPv4Address(PUBLIC_ADDRESS)))
def test_an_ipv4_address_inside_an_ipv6_address_is_classified_as_itself(address):
    expected = is_public_address(str(address))
    assert is_public_address(f"::ffff:{address}") == is_public_address(f"64:ff9b::{address}") == expected


@pytest.mark.parametrize(
    ("url", "feed_url", "message"),
    [
        ("http://intranet.example/a", "https://news.example/rss", "private or local"),
        ("http://mixed.example/a", "https://news.example/rss", "private or local"),
        ("http://news.example@127.0.0.1/a", "https://news.example/rss", "private or local"),
        ("http://127.0.0.1:3000/a", "http://127.0.0.1:8000/rss", "private or local"),
        ("file:///article.html", "https://news.example/rss", "not an http"),
        ("ftp://news.example/a", "https://news.example/rss", "not an http"),
    ],
)
def test_a_link_to_a_private_address_or_another_scheme_is_refused(dns, url, feed_url, message):
    with pytest.raises(FeedError, match=message):
        resolve_permitted_addresses(URL(url), URL(feed_url))


def test_a_feed_may_link_to_its_own_private_host_and_to_public_ones(dns):
    feed_url = URL("http://intranet.example/rss")
    assert resolve_permitted_addresses(URL("https://intranet.example/a"), feed_url) == ["10.0.0.7"]
    assert resolve_permitted_addresses(URL("https://news.example/a"), feed_url) == [PUBLIC_ADDRESS]
