"""The `export` command."""

from pathlib import Path

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.core.errors import LakeError
from quote_lake.storage.lake import Lake

EXPORT_FORMATS = ("parquet", "csv", "xlsx")


class ExportCommandGroup(click.Group):
    """A command group that treats any unknown subcommand as the name of a table or view."""

    def get_command(self, ctx: click.Context, name: str) -> click.Command:
        return super().get_command(ctx, name) or export_named_relation


@click.group(
    "export", cls=ExportCommandGroup, subcommand_metavar="NAME [FILE] [--format parquet|csv|xlsx] [--snapshot NAME]"
)
def command() -> None:
    """Write a table or view as Parquet, CSV or xlsx.

    \b
    quote-lake export stance_by_party stance.xlsx
    quote-lake export quotes --format parquet
    """


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--format", "file_format", type=click.Choice(EXPORT_FORMATS), help="Default: FILE's suffix, or else csv.")
@click.option("--snapshot", metavar="NAME", help="A frozen snapshot, in place of the newest.")
@add_lake_option
def export_named_relation(lake: Lake, file: Path | None, file_format: str | None, snapshot: str | None) -> None:
    """Write this table or view to FILE, by default a file of its name in the working directory."""
    from quote_lake.reporting.export import export_relation
    from quote_lake.reporting.snapshots import connect_to_snapshot

    name = str(click.get_current_context().info_name)
    file = file or Path(f"{name}.{file_format or 'csv'}")
    suffix = file.suffix.lower().removeprefix(".")
    if suffix not in ([file_format] if file_format else EXPORT_FORMATS):
        raise click.UsageError(f"{file} should end in .{file_format or ', .'.join(EXPORT_FORMATS)}")
    with connect_to_snapshot(lake, snapshot) as db:
        click.echo(f"Wrote {export_relation(db, name, file, suffix):,} rows to {file}")


@command.command("masked-stance")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="masked-stance", show_default=True)
@click.option("--rules", type=click.Choice(["ours", "published"]), default="ours", show_default=True)
@click.option("--masked/--unmasked", default=True, help="Replace the words that state the stance with [STANCE].")
@click.option("--split", "split_by", type=click.Choice(["sitting", "assembly"]), default="sitting", show_default=True)
@click.option("--test-share", type=click.FloatRange(0, 1, max_open=True), default=0.2, show_default=True)
@click.option("--language", default="ja", show_default=True)
@add_lake_option
def export_masked_stance(
    lake: Lake, out: Path, rules: str, masked: bool, split_by: str, test_share: float, language: str
) -> None:
    """Write debate speeches as train.csv, test.csv and gold.csv, in PoliInfo4's layout."""
    from quote_lake.languages.loader import load_language_data
    from quote_lake.reporting import masked_stance as dataset

    if language not in load_language_data("masking"):
        raise LakeError(
            f"There are mask words for {', '.join(load_language_data('masking'))}, and none for {language}."
        )
    with lake.connect() as db:
        speeches = list(dataset.build_stance_rows(db, language, as_published=rules == "published", is_masked=masked))
    if not speeches:
        raise LakeError("The lake has no debate speech with a stance. Put minutes in inbox/minutes, then run.")
    train, test = dataset.split_train_test(speeches, split_by, test_share)
    try:
        dataset.write_stance_dataset(out, train, test)
    except OSError as error:
        raise LakeError(f"Cannot write to {out}: {error.strerror}") from None
    click.echo(f"Wrote {len(train)} training rows and {len(test)} test rows to {out}")
