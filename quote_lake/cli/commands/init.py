"""The `init` command."""

import shlex
import shutil
import sys

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.storage.lake import Lake


@click.command("init")
@add_lake_option
def command(lake: Lake) -> None:
    """Create a lake's directories and a commented quote_lake.toml."""
    initialise_lake(lake)
    run_command = f"{get_program_name()} run --home {shlex.quote(str(lake.home))}"
    click.echo(f"Put files in the directories of {lake.inbox}, then: {run_command}")


def initialise_lake(lake: Lake) -> None:
    from quote_lake.settings.template import render_settings_template

    lake.create_directories()
    if not lake.settings_file.exists():
        lake.settings_file.touch(0o600)
        lake.settings_file.write_text(render_settings_template(), encoding="utf-8")


def get_program_name() -> str:
    """Return the shell command for this program, which is a path if its virtual environment is not active."""
    return "quote-lake" if shutil.which("quote-lake") else shlex.quote(sys.argv[0])
