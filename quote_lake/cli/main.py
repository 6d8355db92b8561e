"""The `quote-lake` command group, which imports the module of a command only when it is invoked."""

import signal
from importlib import import_module
from typing import Any

import click

from quote_lake.core.errors import LakeError
from quote_lake.core.logging import configure_logging
from quote_lake.core.runtime import configure_gc

COMMAND_NAMES = (
    "annotate",
    "checks",
    "demo",
    "export",
    "fetch",
    "forget",
    "freeze",
    "init",
    "report",
    "run",
    "select",
    "sql",
    "train",
    "ui",
    "verify",
    "workbench",
)


class LazyCommandGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_NAMES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"quote_lake.cli.commands.{name}").command if name in self.list_commands(ctx) else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (LakeError, OSError) as error:
            if isinstance(error, BrokenPipeError):
                raise
            raise click.ClickException(str(error)) from None


@click.group(cls=LazyCommandGroup)
@click.option("--home", metavar="DIR", help="The lake's directory. Default: $QUOTE_LAKE_HOME, or ./lake.")
@click.version_option(package_name="quote-lake")
def main(home: str | None) -> None:
    """News, assembly minutes and Wob dumps as a DuckDB lakehouse of political quotes."""
    # A shell's background job ignores SIGINT, and Dagster would then make it and its children ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    configure_gc()
    configure_logging()
