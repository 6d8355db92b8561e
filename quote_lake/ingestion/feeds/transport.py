"""Send one HTTP request to given IP addresses, within a size limit and a total timeout."""

import socket
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from anyio.from_thread import start_blocking_portal
from yarl import URL

from quote_lake.core.network import is_loopback
from quote_lake.ingestion.feeds.errors import FeedError, UnavailableError

MAX_HEADER_BYTES = 2**16
"""A Content-Security-Policy header can exceed aiohttp's default of 8 KiB."""


@dataclass(frozen=True)
class Response:
    url: URL
    status: int
    headers: Mapping[str, str]
    media_type: str
    content: bytes


def send_request(url: URL, addresses: list[str], headers: dict[str, str], timeout: float, max_bytes: int) -> Response:
    """GET `url` from one of `addresses`, or through the environment's proxy, without following a redirect.

    `timeout` covers the whole exchange, which the per-read timeout of a synchronous client does not.
    """
    host = url.raw_host or ""
    proxy = None if is_loopback(host) or proxy_bypass(host) else getproxies().get(url.scheme)

    async def get_response() -> Response:
        async with (
            aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(resolver=None if proxy else _FixedResolver(addresses)),
                timeout=aiohttp.ClientTimeout(total=timeout),
                max_field_size=MAX_HEADER_BYTES,
            ) as session,
            session.get(url, headers=headers, proxy=proxy, allow_redirects=False) as response,
        ):
            content = bytearray()
            async for chunk in response.content.iter_any():
                content += chunk
                validate_size(len(content), max_bytes)
            return Response(url, response.status, response.headers, response.content_type, bytes(content))

    try:
        with start_blocking_portal() as portal:
            return portal.call(get_response)
    except TimeoutError:
        raise UnavailableError(f"no complete response within the timeout of {timeout:g} s") from None
    except (aiohttp.ClientError, OSError) as error:
        # The text of an aiohttp error can contain the URL's query, and so a secret.
        raise UnavailableError(
            f"the connection failed: {getattr(error, 'strerror', None) or type(error).__name__}"
        ) from None


def validate_size(byte_count: int, max_bytes: int) -> None:
    if byte_count > max_bytes:
        raise FeedError(f"larger than max_megabytes = {max_bytes // 2**20}")


class _FixedResolver(AbstractResolver):
    """Returns the addresses that were checked, so that a second DNS answer cannot replace them."""

    def __init__(self, addresses: list[str]) -> None:
        self.addresses = addresses

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in self.addresses
        ]

    async def close(self) -> None:
        """Do nothing, as the resolver holds no resources."""
