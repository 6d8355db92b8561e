"""Routes for Label: label one quote at a time with the keyboard."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quote_lake.schemas.inputs import Decision
from quote_lake.workbench.services.agreement import compute_agreements
from quote_lake.workbench.services.codings import ADJUDICATION_QUEUE, Coding, group_codings
from quote_lake.workbench.services.history import fetch_subjects
from quote_lake.workbench.services.questions import BILLS_TARGET, LabelQuestion, list_questions
from quote_lake.workbench.services.queues import QUEUE_TITLES, LabelQueue, list_queue_names
from quote_lake.workbench.services.quote_context import fetch_quote_context
from quote_lake.workbench.state import app_state, get_author

blueprint = Blueprint("label", __name__, url_prefix="/label")
CONTEXT_CHARS = 600
EXPANDED_CONTEXT_CHARS = 20_000
LABEL_SHORTCUT_KEYS = "1234567890abcdfghijkl"
"""Excludes the shortcut keys of the correction forms."""


@blueprint.get("")
def list_queues() -> str:
    labels = app_state.decision_log.get_active_decisions(kind="label")
    return render_template(
        "label_index.html",
        codings={
            question: group_codings(question.select_answers(labels)) for question in list_questions(app_state.snapshot)
        },
        list_queue_names=list_queue_names,
        queue_titles=QUEUE_TITLES,
        agreements=compute_agreements(labels),
    )


@blueprint.get("/<task>/<queue>")
def show_next_item(task: str, queue: str) -> str:
    snapshot, question, log = app_state.snapshot, _get_question(task, queue), app_state.decision_log
    label_queue = LabelQueue(queue, question, request.args.get("source") or None)
    item = label_queue.get_next_item(snapshot, log, get_author(), set(request.args.getlist("skip")))
    item_decisions = log.get_active_decisions(subject_id=item.quote_id) if item else []
    answers = question.select_answers(log.get_active_decisions(kind="label", task=task))
    last_decision = _find_last_decision(question, queue)
    context_chars = EXPANDED_CONTEXT_CHARS if item and request.args.get("expand") == item.quote_id else CONTEXT_CHARS
    return render_template(
        "label.html",
        question=question,
        queue=label_queue,
        queue_title=QUEUE_TITLES[queue],
        item=item,
        context=item and fetch_quote_context(snapshot, item.quote_id, context_chars),
        coding=_get_coding(item.quote_id, task, item.target) if item and queue == ADJUDICATION_QUEUE else None,
        corrections=[decision for decision in item_decisions if decision.kind != "label"],
        last_decision=last_decision,
        subjects=fetch_subjects(snapshot, [last_decision] if last_decision else []),
        keys=LABEL_SHORTCUT_KEYS,
        count=len({answer.question for answer in answers}),
        build_queue_url=_build_queue_url,
    )


@blueprint.post("/<task>/<queue>")
def record_label(task: str, queue: str) -> ResponseReturnValue:
    question, label, author = _get_question(task, queue), request.form["label"], get_author()
    quote_id = fetch_quote_context(app_state.snapshot, request.form["quote_id"]).quote.quote_id
    if label not in question.labels:
        abort(400, f"Invalid label {label!r} for the task {task}: expected one of {', '.join(question.labels)}.")
    target = request.form["bill"] if question.target == BILLS_TARGET else question.target
    decision = Decision("label", quote_id, label, author, task, target, queue)
    with app_state.decision_lock:
        coding = _get_coding(quote_id, task, target)
        if coding.is_disputed if queue == ADJUDICATION_QUEUE else decision.author_key not in coding.coder_labels:
            app_state.decision_log.add_decisions(decision)
        else:
            flash("That quote was already answered, so this answer was not stored. You can change it from History.")
    return redirect(_build_queue_url(), 303)


def _get_question(task: str, queue: str) -> LabelQuestion:
    target = request.args.get("target") or None
    question = next(
        (
            question
            for question in list_questions(app_state.snapshot)
            if (question.task, question.target) == (task, target)
        ),
        None,
    )
    if not question or queue not in list_queue_names(question):
        abort(404, f"Unknown task {task!r}, target {target!r} or queue {queue!r}.")
    return question


def _get_coding(quote_id: str, task: str, target: str | None) -> Coding:
    return Coding(
        app_state.decision_log.get_active_decisions(kind="label", subject_id=quote_id, task=task, target=target)
    )


def _find_last_decision(question: LabelQuestion, queue: str) -> Decision | None:
    """Return the user's latest correction or answer to `question` that was made in `queue` and is not undone."""
    own_decisions = (
        decision
        for decision in reversed(app_state.decision_log.get_active_decisions(queue=queue))
        if decision.is_by(get_author())
        and (decision.kind != "label" or question.matches(decision.task, decision.target))
    )
    return next(own_decisions, None)


def _build_queue_url(**overrides: Any) -> str:
    """Return the URL of the requested queue with its filters and skipped quotes, updated with `overrides`."""
    filters = {name: request.args.getlist(name) for name in ("target", "source", "skip")}
    arguments: dict[str, Any] = (request.view_args or {}) | filters | overrides
    return url_for(".show_next_item", **arguments)
