"""Routes for History: list, undo and redo the decisions of the public log and of the review log."""

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from quote_lake.storage.decisions import DecisionLog
from quote_lake.workbench.services.history import fetch_subjects
from quote_lake.workbench.state import app_state, get_author, get_referrer_url

blueprint = Blueprint("history", __name__, url_prefix="/history")
PAGE_SIZE = 50
DECISION_ID_RULE = f"<int(max={2**63 - 1}):decision_id>"


@blueprint.get("")
def list_actions() -> str:
    log = _get_log()
    # By default, a labeller in a blind queue must not see another labeller's answers.
    author = None if request.args.get("by") == "everyone" else get_author()
    actions = log.list_actions(author=author, before_id=request.args.get("before", type=int), limit=PAGE_SIZE + 1)
    decisions = [decision for action in actions for decision in action.decisions]
    return render_template(
        "history.html",
        actions=actions[:PAGE_SIZE],
        has_more=len(actions) > PAGE_SIZE,
        is_review=log.lake.is_review,
        subjects=fetch_subjects(app_state.snapshot, decisions) if decisions and not log.lake.is_review else {},
    )


@blueprint.post(f"/{DECISION_ID_RULE}/undo")
def undo_action(decision_id: int) -> ResponseReturnValue:
    _get_log().undo_action(decision_id, get_author())
    flash(f"Decision {decision_id} is undone.")
    return redirect(get_referrer_url(), 303)


@blueprint.post(f"/{DECISION_ID_RULE}/redo")
def redo_action(decision_id: int) -> ResponseReturnValue:
    _get_log().redo_action(decision_id, get_author())
    flash(f"Decision {decision_id} is restored.")
    return redirect(get_referrer_url(), 303)


def _get_log() -> DecisionLog:
    return DecisionLog(app_state.lake.review) if request.args.get("log") == "review" else app_state.decision_log
