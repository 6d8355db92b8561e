"""The `fetch` command."""

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.storage.lake import Lake


@click.command("fetch")
@click.argument("names", nargs=-1)
@click.option("--mirror", metavar="URL", help="A server with GitHub's paths, to download from instead.")
@add_lake_option
def command(lake: Lake, names: tuple[str, ...], mirror: str | None) -> None:
    """Download public label sets into the inbox: polstance, poliinfo4, xed. Default: all."""
    from quote_lake.ingestion.downloads import GITHUB_RAW_URL, fetch_data_set, load_data_sets

    data_sets = load_data_sets()
    if unknown := [name for name in names if name.casefold() not in data_sets]:
        raise click.BadParameter(f"{unknown[0]} is not one of {', '.join(data_sets)}")
    for name in map(str.casefold, names or data_sets):
        data_set = data_sets[name]
        click.echo(f"{data_set.about}\n  {data_set.credit}\n  Licence: {data_set.licence}")
        click.echo(f"  Downloading {data_set.repository} from {mirror or GITHUB_RAW_URL}")
        for path, sha256 in fetch_data_set(lake, name, data_set, mirror or GITHUB_RAW_URL).items():
            click.echo(f"  {path} (sha256 {sha256})")
