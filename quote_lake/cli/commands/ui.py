"""The `ui` command."""

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.storage.lake import Lake

PORT_RANGE = click.IntRange(1, 65535)


@click.command("ui")
@click.option("--dagster-port", type=PORT_RANGE, default=3000, show_default=True)
@click.option("--mlflow-port", type=PORT_RANGE, default=5001, show_default=True)
@click.option("--workbench-port", type=PORT_RANGE, help="Default: workbench.port in the settings.")
@add_lake_option
def command(lake: Lake, dagster_port: int, mlflow_port: int, workbench_port: int | None) -> None:
    """Start Dagster with its nightly daemon, MLflow and the workbench, on loopback."""
    from quote_lake.cli.servers import build_server_specs, run_servers
    from quote_lake.settings.schema import Settings

    workbench_port = workbench_port or Settings.from_lake(lake).workbench.port
    click.echo("Starting. Stop with Ctrl-C.")
    run_servers(lake, build_server_specs(lake.create_directories(), dagster_port, mlflow_port, workbench_port))
