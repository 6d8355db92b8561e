"""The `demo` command."""

import shlex

import click

from quote_lake.cli.commands import init, run
from quote_lake.cli.options import add_lake_option
from quote_lake.core.errors import LakeError
from quote_lake.storage.lake import Lake

NEXT_STEPS_TEMPLATE = """
Everything in this lake is invented. Next:
  {program} ui{home}
      Dagster, MLflow and the workbench
  {program} sql "from party_representativity limit 10"{home}
      who is heard, against their seats
  {report}
      one page with every figure, for a browser"""


@click.command("demo")
@add_lake_option
@click.pass_context
def command(context: click.Context, lake: Lake) -> None:
    """Build a lake from an invented sample."""
    from quote_lake.demo.audit import generate_audit_labels
    from quote_lake.demo.inbox import NEWS_PATH, generate_inbox_files
    from quote_lake.storage.decisions import DecisionLog

    marker = lake.home / ".demo"
    # A lake is append-only, so synthetic quotes must never be ingested into a real one.
    if not marker.exists() and (lake.published_file.exists() or any(path.is_file() for path in lake.inbox.rglob("*"))):
        raise LakeError(f"{lake.home} holds your own files. Give the demo a directory of its own: --home demo-lake")
    init.initialise_lake(lake)
    marker.touch()
    for name, content in generate_inbox_files().items():
        path = lake.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.write_bytes(content)
            if name == NEWS_PATH:
                DecisionLog(lake).add_decisions(*generate_audit_labels(content))
    context.invoke(run.command, lake=lake)
    home = "" if lake == Lake.from_home() else f" --home {shlex.quote(str(lake.home))}"
    click.echo(NEXT_STEPS_TEMPLATE.format(program=init.get_program_name(), home=home, report=lake.home / "report.html"))
