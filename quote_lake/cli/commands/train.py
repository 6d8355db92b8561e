"""The `train` command."""

import click

from quote_lake.cli.options import add_lake_option
from quote_lake.core.errors import LakeError
from quote_lake.storage.lake import Lake

TAGGER_TASK = "tagger"
MODEL_SCORES_SQL = """
select task, language, model, macro_f1, format('{:.3f} to {:.3f}', macro_f1_low, macro_f1_high) as interval, accuracy,
    examples, concat_ws(', ', if(is_champion, 'champion', null), if(is_text_only_champion, 'text_only', null),
        if(is_pinned, 'pinned', null), if(is_validated or is_baseline, null, 'unvalidated')) as notes
from model_scores where task in ? order by task, language, macro_f1 desc
"""


@click.command("train")
@click.argument("task", required=False)
@click.option("--all", "everything", is_flag=True, help="Compare every candidate, the slow ones too.")
@click.option("--candidate", "only", multiple=True, metavar="NAME", help="Compare only this with the baselines.")
@click.option("--search", type=click.IntRange(0), default=0, metavar="TRIALS", help="Also tune each, within the folds.")
@click.option("--ablation", is_flag=True, help="Measure what the party and the speaker add.")
@click.option("--curve", is_flag=True, help="Measure a learning curve.")
@add_lake_option
def command(lake: Lake, task: str | None, only: tuple[str, ...], **options: bool | int) -> None:
    """Compare the candidates of a task, or of all tasks, promote the best and publish its predictions."""
    from quote_lake.cli.launch import execute_job
    from quote_lake.models.encoders.transformer import is_torch_installed, require_torch
    from quote_lake.models.registry import TASKS, get_candidates

    if task and task not in (*TASKS, TAGGER_TASK):
        raise LakeError(f"there is no task {task!r}. There are: {', '.join(TASKS)}, {TAGGER_TASK}")
    task_names = [task] if task else [*TASKS, *([TAGGER_TASK] if is_torch_installed() else [])]
    candidates = {
        candidate.name: candidate
        for name in task_names
        for task_spec in TASKS.get(name, [])
        for candidate in get_candidates(task_spec).values()
    }
    if unknown := set(only) - candidates.keys():
        raise LakeError(f"there is no candidate {min(unknown)!r}. There are: {', '.join(sorted(candidates))}")
    if task == TAGGER_TASK:
        require_torch("the tagger")
    for name in candidates if options["everything"] else only:
        if candidates[name].needs_torch:
            require_torch(f"the candidate {name}")
    config = {"force": True, "only": list(only), **options}
    execute_job(lake, "nightly", ops={f"{name}_model": {"config": config} for name in task_names})
    with lake.connect() as db:
        tables = [
            db.sql(MODEL_SCORES_SQL, params=[task_names]),
            db.sql("from tagger_scores where ?", params=[TAGGER_TASK in task_names]),
        ]
        for table in (non_empty_tables := [table for table in tables if len(table)]):
            table.show(max_rows=500, max_width=160)
    if not non_empty_tables:
        click.echo("Nothing to train on. Add a label file to the inbox, or label quotes in the workbench.")
