"""The `workbench` command."""

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.storage.lake import Lake


@click.command("workbench")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: the settings' port, 8050. 0 takes any free one.")
@add_lake_option
def command(lake: Lake, port: int | None) -> None:
    """Explore, select, label and review in a browser."""
    from quote_lake.workbench.server import serve_workbench

    serve_workbench(lake, port)
