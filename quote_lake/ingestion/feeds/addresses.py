"""Keep a feed's links and redirects away from private and local addresses."""

import socket
from ipaddress import IPv6Address, ip_address, ip_network

from yarl import URL

from quote_lake.ingestion.feeds.errors import FeedError, UnavailableError

NAT64_NETWORK = ip_network("64:ff9b::/96")
WEB_PORTS = (80, 443)


def resolve_permitted_addresses(url: URL, feed_url: URL) -> list[str]:
    """Return the IP addresses of the host of `url`. The caller must connect to these, and not resolve it again.

    Raises `FeedError` if one is not public, unless `url` has the host of `feed_url` and its port or a web port.
    """
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise FeedError("not an http or https URL")
    try:
        records = socket.getaddrinfo(url.raw_host, url.port, type=socket.SOCK_STREAM)
    except OSError as error:
        raise UnavailableError(f"cannot resolve {url.raw_host}: {error}") from None
    addresses = [str(record[4][0]) for record in records]
    is_own_host = url.raw_host == feed_url.raw_host and url.port in (feed_url.port, *WEB_PORTS)
    if not (is_own_host or all(map(is_public_address, addresses))):
        raise FeedError(f"{url.host_port_subcomponent} is a private or local address, and not the feed's own host")
    return addresses


def is_public_address(text: str) -> bool:
    """Return whether the IP address `text`, or the IPv4 address that it embeds, is a global unicast address."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in NAT64_NETWORK:
            address = ip_address(address.packed[-4:])
        elif address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)
