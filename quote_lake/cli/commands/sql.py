"""The `sql` command."""

import sys
from collections.abc import Iterator

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.core.errors import LakeError
from quote_lake.storage.lake import Lake


@click.command("sql", context_settings={"ignore_unknown_options": True})  # A query may start with a -- comment.
@click.argument("query", required=False)
@click.option(
    "--format", "output_format", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True
)
@add_lake_option
def command(lake: Lake, query: str | None, output_format: str) -> None:
    """Query the published lake, read-only. Without QUERY, start a shell."""
    from quote_lake.cli.output import print_query_result

    with lake.connect() as db:
        for statement in [query] if query else _read_statements():
            try:
                print_query_result(db, statement, output_format)
            except LakeError as error:
                if query or not sys.stdin.isatty():
                    raise
                click.echo(error, err=True)


def _read_statements() -> Iterator[str]:
    """Yield statements from a pipe, or from a prompt with line editing."""
    if not sys.stdin.isatty():
        yield sys.stdin.read()
        return
    import readline  # noqa: F401 - importing it gives input() its history.

    click.echo("End a statement with ; and leave with Ctrl-D. Try: show tables;")
    lines: list[str] = []
    while True:
        try:
            lines.append(input("   ...> " if lines else "lake> "))
        except EOFError:
            return
        if lines[-1].rstrip().endswith(";"):
            yield "\n".join(lines)
            lines = []
