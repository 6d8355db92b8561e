"""The `report` command."""

from pathlib import Path

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.core.errors import LakeError
from quote_lake.core.files import write_atomically
from quote_lake.storage.lake import Lake


@click.command("report")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--snapshot", metavar="NAME", help="A frozen snapshot, in place of the newest.")
@add_lake_option
def command(lake: Lake, file: Path | None, snapshot: str | None) -> None:
    """Write the report, one self-contained HTML page. Default FILE: report.html in the lake."""
    from quote_lake.reporting.report import render_report
    from quote_lake.reporting.snapshots import connect_to_snapshot

    file = file or (Path(f"{snapshot}.html") if snapshot else lake.home / "report.html")
    if file.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"{file} should end in .html")
    with connect_to_snapshot(lake, snapshot) as db:
        page = render_report(db, frozen_as=snapshot)
    try:
        write_atomically(file, page.encode())
    except OSError as error:
        raise LakeError(f"Cannot write {file}: {error.strerror}") from None
    click.echo(f"Wrote {file}")
