"""The `freeze` command."""

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.storage.lake import Lake


@click.command("freeze")
@click.argument("name")
@add_lake_option
def command(lake: Lake, name: str) -> None:
    """Keep the newest snapshot under NAME, for a publication to cite."""
    from quote_lake.reporting.snapshots import freeze_snapshot

    click.echo(f"Frozen in {freeze_snapshot(lake, name)}: lake.duckdb, manifest.json and report.html")
