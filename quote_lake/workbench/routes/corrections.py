"""Routes for corrections to the public lake. They are stored immediately and applied by the next run."""

import re
from dataclasses import replace

from flask import Blueprint, abort, flash, redirect, request
from flask.typing import ResponseReturnValue

from quote_lake.schemas.inputs import Decision
from quote_lake.workbench.services.codings import ADJUDICATION_QUEUE, CORRECTION_QUEUE, Coding
from quote_lake.workbench.services.lookups import fetch_speaker
from quote_lake.workbench.services.questions import find_question
from quote_lake.workbench.services.quote_context import fetch_quote_context
from quote_lake.workbench.state import app_state, get_author, get_referrer_url, normalize_field

blueprint = Blueprint("corrections", __name__)
SPAN_TASKS = ("role", "employer", "medium")
MAX_FIELD_CHARS = 200
SAVED_MESSAGE = "Saved. The next run applies it."


@blueprint.post("/quotes/<quote_id>/off-topic")
def mark_off_topic(quote_id: str) -> ResponseReturnValue:
    quote = fetch_quote_context(app_state.snapshot, quote_id).quote
    subject_id = quote.document_id if "document" in request.form else quote_id
    return _record_decision(
        Decision("off_topic", subject_id, "false" if "restore" in request.form else "true", get_author())
    )


@blueprint.post("/quotes/<quote_id>/speaker")
def correct_speaker(quote_id: str) -> ResponseReturnValue:
    fetch_quote_context(app_state.snapshot, quote_id)
    return _record_decision(Decision("speaker", quote_id, _read_text_field("name") or None, get_author()))


@blueprint.post("/quotes/<quote_id>/span")
def correct_span(quote_id: str) -> ResponseReturnValue:
    context = fetch_quote_context(app_state.snapshot, quote_id)
    text, words, task = context.document.text, _read_text_field("words"), request.form["task"]
    if task not in SPAN_TASKS:
        abort(400, f"Invalid task {task!r}: expected one of {', '.join(SPAN_TASKS)}.")
    if not words:
        abort(400, "Select or type the words first.")
    # Use the match nearest to the selection or, for typed words, nearest to the quote.
    reference_offset = request.form.get("start", context.quote.char_start, type=int)
    matches = re.finditer(r"\s+".join(map(re.escape, words.split())), text)
    nearest_match = min(matches, key=lambda match: abs(match.start() - reference_offset), default=None)
    start, end = nearest_match.span() if nearest_match else abort(400, f"“{words}” is not in the quote's document.")
    return _record_decision(Decision("span", quote_id, words, get_author(), task, char_start=start, char_end=end))


@blueprint.post("/speakers/<speaker_id>/merge")
def merge_speakers(speaker_id: str) -> ResponseReturnValue:
    target_id = request.form["into"]
    if target_id == speaker_id or not all(
        fetch_speaker(app_state.snapshot, merged_id) for merged_id in (speaker_id, target_id)
    ):
        abort(400, f"Cannot merge {speaker_id!r} into {target_id!r}: expected the ids of two different speakers.")
    return _record_decision(Decision("merge", speaker_id, target_id, get_author()))


@blueprint.post("/speakers/<speaker_id>/split")
def split_speaker(speaker_id: str) -> ResponseReturnValue:
    """Record a merge with a null target. Undoing the merge instead would revive an earlier merge of `speaker_id`."""
    if not app_state.decision_log.get_active_decisions(kind="merge", subject_id=speaker_id):
        abort(400, f"Cannot split {speaker_id!r}: expected the id of a merged speaker.")
    return _record_decision(Decision("merge", speaker_id, None, get_author()))


@blueprint.post("/quotes/<quote_id>/label")
def change_label(quote_id: str) -> ResponseReturnValue:
    fetch_quote_context(app_state.snapshot, quote_id)
    task, target, label = request.form["task"], request.form.get("target") or None, request.form["label"]
    question = find_question(app_state.snapshot, task, target)
    if not question or label not in question.labels:
        abort(400, f"Invalid label {label!r} for the task {task!r} and the target {target!r}.")
    decision = Decision("label", quote_id, label, get_author(), task, target, CORRECTION_QUEUE)
    with app_state.decision_lock:
        coding = Coding(_get_earlier_decisions(decision))
        previous = coding.coder_labels.get(decision.author_key)
        if coding.adjudication and coding.adjudication.is_by(decision.author):
            decision, previous = replace(decision, queue=ADJUDICATION_QUEUE), coding.adjudication
        if not previous or previous.value != label:
            app_state.decision_log.add_decisions(decision)
        is_standing = Coding(_get_earlier_decisions(decision)).standing_label.value == label
    flash(SAVED_MESSAGE if is_standing else "Saved. It differs from the label that stands, until an adjudication.")
    return redirect(get_referrer_url(), 303)


def _record_decision(decision: Decision) -> ResponseReturnValue:
    """Store `decision`, unless it repeats the latest answer to its question."""
    with app_state.decision_lock:
        answers = [(earlier.value, earlier.char_start) for earlier in _get_earlier_decisions(decision)]
        if answers[-1:] != [(decision.value, decision.char_start)]:
            app_state.decision_log.add_decisions(replace(decision, queue=request.form.get("queue") or None))
    flash(SAVED_MESSAGE)
    return redirect(get_referrer_url(), 303)


def _get_earlier_decisions(decision: Decision) -> list[Decision]:
    return app_state.decision_log.get_active_decisions(
        kind=decision.kind, subject_id=decision.subject_id, task=decision.task, target=decision.target
    )


def _read_text_field(field: str) -> str:
    value = normalize_field(request.form[field])
    if len(value) > MAX_FIELD_CHARS:
        abort(400, f"The field {field!r} has {len(value)} characters: expected at most {MAX_FIELD_CHARS}.")
    return value
