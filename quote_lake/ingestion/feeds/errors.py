"""The errors of a feed. Each becomes a warning, and the run continues."""

from pydantic import ValidationError

from quote_lake.core.errors import UnreadableFileError


class FeedError(Exception):
    """A request was refused, or its response is unusable."""


class UnavailableError(FeedError):
    """The server is down or too slow, so the same request may succeed later."""


class DeferredError(UnavailableError):
    """No request was made, because of a Retry-After header or the feed's time limit."""


FEED_ERRORS = (FeedError, UnreadableFileError, ValueError, OverflowError)
"""Includes the errors of the URL, date, JSON and XML parsers."""


def describe_error(error: Exception) -> str:
    """Return the message of `error`. That of a `ValidationError` is reduced to its first cause, without the input."""
    if isinstance(error, ValidationError):
        detail = error.errors()[0]
        return " ".join(("malformed response:", *map(str, detail["loc"]), detail["msg"]))
    return str(error)
