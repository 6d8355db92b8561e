"""The `checks` command, which builds the Data Docs."""

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.storage.lake import Lake


@click.command("checks")
@add_lake_option
def command(lake: Lake) -> None:
    """Build Great Expectations' Data Docs for the checks, and print their URL."""
    from quote_lake.reporting.data_docs import build_data_docs

    click.echo(build_data_docs(lake).resolve().as_uri())
