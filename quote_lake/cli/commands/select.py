"""The `select` command."""

from pathlib import Path

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.storage.lake import Lake


@click.command("select")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--role", help="Such as politician or expert.")
@click.option("--employer", help="Such as finance or health.")
@click.option("--polarity", help="positive, neutral or negative.")
@click.option("--emotion", help="Such as anger or trust.")
@click.option("--keywords", default="", help="Words that a sentence should have.")
@add_lake_option
def command(lake: Lake, file: Path, keywords: str, **labels_by_task: str | None) -> None:
    """Print the ten best and worst sentences of FILE for a kind of quote."""
    from quote_lake.cli.output import replace_control_characters
    from quote_lake.settings.schema import Settings
    from quote_lake.workbench.services.sentence_scoring import analyse_text, extract_file_text, select_best_and_worst

    choices = {task: label.lower().replace(" ", "_") for task, label in labels_by_task.items() if label}
    if not choices and not keywords.strip():
        raise click.UsageError("Choose at least one of --role, --employer, --polarity, --emotion and --keywords.")
    analysis = analyse_text(
        lake, Settings.from_lake(lake).models, extract_file_text(file.name, file.read_bytes()), tuple(choices)
    )
    for heading, sentences in zip(
        ("Best", "Worst"), select_best_and_worst(analysis.score_sentences(choices, keywords)), strict=True
    ):
        click.secho(heading, bold=True)
        for sentence in sentences:
            click.echo(f"  {sentence.score:.2f}  {replace_control_characters(' '.join(sentence.text.split()))}")
