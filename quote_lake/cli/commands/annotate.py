"""The `annotate` command."""

from pathlib import Path

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.core.errors import LakeError
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake

AGREEMENT_SQL = """
select task, target, model, answered, compared, round(agreement, 3) as agreement, improved, worsened
from llm_agreement where is_current order by task <> 'stance', answered desc, target
"""


@click.command("annotate")
@click.option(
    "--export",
    "export_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the unanswered requests as an OpenAI Batch file, and send nothing.",
)
@click.option(
    "--import",
    "import_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Store the answers in this batch output file, then train and publish.",
)
@add_lake_option
def command(lake: Lake, export_file: Path | None, import_file: Path | None) -> None:
    """Ask the language model of [llm] now, then train and publish. Or exchange batch files with one."""
    from quote_lake.cli.launch import count_files_read, execute_job
    from quote_lake.cli.output import format_run_summary

    if export_file and import_file:
        raise click.UsageError("--export and --import exclude each other.")
    if export_file and not export_file.parent.is_dir():
        raise LakeError(f"--export {export_file}: the directory {export_file.parent} does not exist")
    if export_file or import_file:
        _exchange_batch_file(lake, export_file, import_file)
    elif not Settings.from_lake(lake).llm.base_url:
        raise LakeError(f"Set base_url and model under [llm] in {lake.settings_file}, or use --export FILE.")
    if export_file:
        return
    result = execute_job(lake, "nightly", is_offline=bool(import_file))
    click.echo(format_run_summary(lake, count_files_read(result)))
    with lake.connect() as db:
        db.sql(AGREEMENT_SQL).show(max_rows=30, max_width=160)


def _exchange_batch_file(lake: Lake, export_file: Path | None, import_file: Path | None) -> None:
    from quote_lake.cli.launch import execute_job
    from quote_lake.models.annotator import batch
    from quote_lake.models.annotator.planning import RequestPlanner
    from quote_lake.models.annotator.store import ResponseStore
    from quote_lake.warehouse.database import Warehouse

    with lake.acquire_lock():
        execute_job(lake, "annotation_inputs", is_offline=True)
        with Warehouse.open(lake) as warehouse:
            settings = warehouse.settings.llm
            planner = RequestPlanner(warehouse, ResponseStore(lake, settings.model))
            if import_file:
                outcomes = batch.import_responses(planner, import_file)
                counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common())
                click.echo(f"Imported {import_file}: {counts}")
            elif export_file:
                request_count = batch.export_requests(planner, export_file)
                click.echo(f"Wrote {request_count:,} requests to {export_file}")
                if request_count == settings.max_requests:
                    click.echo("That is llm.max_requests. Import the answers and export again for the rest.")
                if not settings.model:
                    click.echo("The requests name no model. Set llm.model if your batch runner needs one.")
