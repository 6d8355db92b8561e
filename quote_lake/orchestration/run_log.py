"""Forward this package's `logging` records to the log of the current Dagster run.

Dagster's `managed_python_loggers` setting is not used: each lake has its own copy of dagster.yaml, and the setting
cannot exempt the step that handles unreleased dossiers.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import override

import dagster as dg

PACKAGE_LOGGER = logging.getLogger("quote_lake")


class RunLogHandler(logging.Handler):
    @override
    def emit(self, record: logging.LogRecord) -> None:
        # Dagster attaches the current step's handler to this logger. That handler modifies the record.
        for handler in dg.get_dagster_logger().handlers:
            handler.handle(copy(record))


RUN_LOG_HANDLER = RunLogHandler(logging.INFO)


@contextmanager
def forward_logs() -> Iterator[None]:
    """Copy the records of level INFO and above to the run log within the block."""
    previous_level = PACKAGE_LOGGER.level
    PACKAGE_LOGGER.setLevel(min(PACKAGE_LOGGER.getEffectiveLevel(), logging.INFO))
    PACKAGE_LOGGER.addHandler(RUN_LOG_HANDLER)
    try:
        yield
    finally:
        PACKAGE_LOGGER.removeHandler(RUN_LOG_HANDLER)
        PACKAGE_LOGGER.setLevel(previous_level)


@contextmanager
def suspend_log_forwarding() -> Iterator[None]:
    """Keep all records out of the run log within the block."""
    previous_level = RUN_LOG_HANDLER.level
    RUN_LOG_HANDLER.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        RUN_LOG_HANDLER.setLevel(previous_level)
