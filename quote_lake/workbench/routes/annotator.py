"""The page that compares the language model's answers with people's labels."""

from flask import Blueprint, abort, render_template, request

from quote_lake.workbench.services import annotations
from quote_lake.workbench.state import app_state

blueprint = Blueprint("annotator", __name__, url_prefix="/annotator")
blueprint.add_app_template_global(annotations.fetch_annotations)
blueprint.add_app_template_global(annotations.fetch_annotated_questions)


@blueprint.get("/<task>")
def show_disagreements(task: str) -> str:
    snapshot, target = app_state.snapshot, request.args.get("target") or None
    revisions = annotations.fetch_revisions(snapshot, task, target)
    return render_template(
        "annotator.html",
        revisions=revisions
        or abort(404, f"The language model has no answers for task {task!r} and target {target!r}."),
        disagreements=annotations.fetch_disagreements(snapshot, task, target),
    )
