"""An FTP connection within the size and time limits of a feed."""

import ftplib
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Timer

from yarl import URL

from quote_lake.ingestion.feeds.errors import FeedError, UnavailableError
from quote_lake.ingestion.feeds.http_client import PRODUCT
from quote_lake.ingestion.feeds.transport import validate_size
from quote_lake.settings.feeds import FeedSettings


class FtpClient:
    """Connects on first use. Ftplib ignores the address in a PASV reply, so it only reaches the feed's own host."""

    def __init__(self, feed: FeedSettings) -> None:
        self.feed = feed
        self.ftp = ftplib.FTP(timeout=feed.timeout)

    def list_names(self, directory: str) -> list[str]:
        lines = self._transfer_data(f"NLST {directory}").decode(errors="replace").splitlines()
        return [line.replace("\\", "/").rpartition("/")[2] for line in lines]

    def get_modification_time(self, path: str) -> str:
        """Return the modification time of `path` as YYYYMMDDHHMMSS."""
        with self._open_session():
            return self.ftp.sendcmd(f"MDTM {path}")[4:].strip()

    def download_file(self, path: str) -> bytes:
        return self._transfer_data(f"RETR {path}")

    def close(self) -> None:
        self.ftp.close()

    def _transfer_data(self, command: str) -> bytes:
        content, deadline = bytearray(), time.monotonic() + self.feed.timeout

        def append_block(block: bytes) -> None:
            content.extend(block)
            validate_size(len(content), self.feed.max_megabytes * 2**20)
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")

        with self._open_session():
            self.ftp.retrbinary(command, append_block)
        return bytes(content)

    @contextmanager
    def _open_session(self) -> Iterator[None]:
        """Log in if necessary. Convert an error to a `FeedError`, and close the connection, whose state is unknown."""
        # The socket's timeout applies to each read, so it does not end a reply that arrives byte by byte.
        timer = Timer(self.feed.timeout, self._shut_down_socket)
        timer.start()
        try:
            if self.ftp.sock is None:
                url = URL(self.feed.base_url)
                self.ftp.connect(url.raw_host or "", url.port or ftplib.FTP_PORT)
                self.ftp.login(url.user or "anonymous", url.password or self.feed.contact or PRODUCT)
            yield
        except (ftplib.Error, OSError, EOFError, FeedError) as error:
            self.close()
            error_type = FeedError if isinstance(error, ftplib.error_perm | FeedError) else UnavailableError
            raise error_type(f"FTP: {str(error)[:200] or 'the connection was closed or timed out'}") from None
        finally:
            timer.cancel()

    def _shut_down_socket(self) -> None:
        if connection := self.ftp.sock:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
