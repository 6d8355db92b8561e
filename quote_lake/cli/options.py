"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from quote_lake.storage.lake import Lake


def add_lake_option[F: Callable[..., Any]](command: F) -> F:
    """Add the --home option, which passes `command` its `lake` argument."""
    return click.option(
        "--home",
        "lake",
        metavar="DIR",
        callback=lambda context, option, home: Lake.from_home(home or context.find_root().params.get("home")),
        help="The lake's directory. Default: $QUOTE_LAKE_HOME, or ./lake.",
    )(command)
