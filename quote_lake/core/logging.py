"""Log output and progress bars."""

import logging
import sys
from collections.abc import Iterable


class StderrHandler(logging.Handler):
    """Write each record to the current `sys.stderr`, which a progress bar redirects while it is shown."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr, flush=True)


def configure_logging() -> None:
    """Send this package's messages of level INFO and above to standard error."""
    logger = logging.getLogger("quote_lake")
    logger.handlers, logger.propagate = [StderrHandler()], False
    logger.setLevel(logging.INFO)


def track_progress[T](items: Iterable[T], description: str, total: int) -> Iterable[T]:
    """Iterate over `items`, with a progress bar if standard error is a terminal."""
    from rich.console import Console
    from rich.progress import track as bar

    console = Console(stderr=True)
    return bar(items, description, total, console=console) if total and console.is_terminal else items
