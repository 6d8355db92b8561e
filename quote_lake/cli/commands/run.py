"""The `run` command."""

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.storage.lake import Lake


@click.command("run")
@click.option("--skip-models", is_flag=True, help="Neither train nor predict.")
@click.option("--dask", metavar="ADDRESS", help="Read and infer on this Dask cluster.")
@click.option("--accept-drop", is_flag=True, help="Publish even if a table has lost many rows.")
@add_lake_option
def command(lake: Lake, skip_models: bool, dask: str | None, accept_drop: bool) -> None:
    """Run the nightly job now: read, train, predict, check, publish."""
    from quote_lake.cli.launch import count_files_read, execute_job
    from quote_lake.cli.output import format_run_summary
    from quote_lake.orchestration.sensors import send_failure_notification

    try:
        result = execute_job(lake, "without_models" if skip_models else "nightly", dask=dask, accept_drop=accept_drop)
    except Exception as error:
        send_failure_notification(lake, str(error))
        raise
    click.echo(format_run_summary(lake, count_files_read(result)))
