"""The `forget` command."""

import click

from quote_lake.cli.commands import run
from quote_lake.cli.options import add_lake_option
from quote_lake.storage.lake import Lake


@click.command("forget")
@click.argument("file")
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
@click.option("--skip-models", is_flag=True, help="Leave retraining and predicting to the next run.")
@add_lake_option
@click.pass_context
def command(context: click.Context, lake: Lake, file: str, yes: bool, skip_models: bool) -> None:
    """Permanently remove FILE and all data derived from it, and block its hash.

    FILE is a path in the inbox, a file_id or a sha256. The copy in the inbox is not deleted.
    """
    from quote_lake.cli.output import replace_control_characters
    from quote_lake.erasure.selection import ErasureSelection
    from quote_lake.erasure.service import erase_files

    with lake.acquire_lock():
        selection = ErasureSelection.from_name(lake, file)
        click.echo("Forgetting these, with their quotes and decisions:")
        for arrival in selection.files:
            click.echo(f"  {replace_control_characters(arrival.path)}")
        if not yes:
            click.confirm("This cannot be undone. Continue?", abort=True)
        erase_files(selection)
        click.echo("Forgotten. Rebuilding the lake.")
        context.invoke(run.command, lake=lake, skip_models=skip_models, accept_drop=False)
