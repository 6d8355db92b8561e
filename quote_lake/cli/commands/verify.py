"""The `verify` command."""

import os
from contextlib import nullcontext

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.core.errors import LakeError
from quote_lake.storage.lake import Lake


@click.command("verify")
@add_lake_option
def command(lake: Lake) -> None:
    """Check a lake or a restored backup for damaged and missing files, without repairing any.

    Prints one line for each such file, with the remedy, and exits 1 if there is one.
    """
    from quote_lake.cli.output import replace_control_characters
    from quote_lake.verification import find_faults

    if not (lake.home / "format").exists() and not lake.ledger_file.exists():
        raise LakeError(f"{lake.home} is not a lake: it has neither a format file nor raw/ledger.sqlite.")
    lake.check_format_version()
    # A read-only backup cannot be locked, and no run can change it.
    with lake.acquire_lock() if os.access(lake.home, os.W_OK) else nullcontext():
        faults = list(find_faults(lake))
    for fault in faults:
        click.echo(replace_control_characters(str(fault)))
    if faults:
        raise LakeError(f"Damaged or missing files in {lake.home}: {len(faults):,}.")
    click.echo(f"{lake.home} is intact.")
