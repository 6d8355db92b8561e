"""Routes for Explore: the search page, a quote in its document, and a speaker's page."""

import re
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape
from pydantic import ValidationError

from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import PAGED_SUFFIXES
from quote_lake.redaction.rendering import render_file_page
from quote_lake.storage.raw import get_verified_raw_path
from quote_lake.workbench.services import lookups
from quote_lake.workbench.services.codings import group_codings
from quote_lake.workbench.services.history import fetch_subjects, list_speaker_merges
from quote_lake.workbench.services.questions import find_question
from quote_lake.workbench.services.quote_context import fetch_document, fetch_quote_context
from quote_lake.workbench.services.search import MAX_RANKED_QUOTES, QuoteSearch, search_quotes
from quote_lake.workbench.services.timeline import build_stance_timelines
from quote_lake.workbench.state import SCREEN_PIXELS_PER_POINT, app_state, send_image

blueprint = Blueprint("explore", __name__)
CONTEXT_CHARS = 20_000
EXCERPT_CHARS = 420


@blueprint.get("/")
def show_search() -> str:
    snapshot, search = app_state.snapshot, _parse_search()
    choices = lookups.fetch_filter_choices(snapshot)
    result = search_quotes(snapshot, search, app_state.semantic_ranker if app_state.has_models else None)
    return render_template(
        "explore.html", search=search, result=result, choices=choices, max_ranked_quotes=MAX_RANKED_QUOTES
    )


@blueprint.get("/quotes/<quote_id>")
def show_quote(quote_id: str) -> str:
    snapshot = app_state.snapshot
    context = fetch_quote_context(snapshot, quote_id, CONTEXT_CHARS)
    file = lookups.fetch_file(snapshot, context.document.file_id)
    log = app_state.decision_log
    # A predicted absence of each of the eight emotions would crowd out the other rows.
    predictions = [row for row in snapshot.fetch_predictions(quote_id) if row.label != "absent"]
    labels = lookups.fetch_labels(snapshot, quote_id)
    codings = {
        coding.standing_label.question[2:]: coding
        for coding in group_codings(log.get_active_decisions(kind="label", subject_id=quote_id))
    }
    task_targets = sorted({*codings, *((row.task, row.target) for row in labels + predictions)}, key=str)
    actions = log.list_actions(subject_id=quote_id) + log.list_actions(subject_id=context.quote.document_id)
    return render_template(
        "quote.html",
        context=context,
        file=file,
        has_page_image=context.quote.page and _get_suffix(file) in PAGED_SUFFIXES,
        questions={task_target: find_question(snapshot, *task_target) for task_target in task_targets},
        codings=codings,
        labels=labels,
        predictions=predictions,
        actions=sorted(actions, key=lambda action: action.decisions[0].made_at, reverse=True),
    )


@blueprint.get("/documents/<document_id>/<int:page>.jpg")
def send_page_image(document_id: str, page: int) -> ResponseReturnValue:
    """Send `page` as an image. The file itself is never served, because it may contain hidden text."""
    document = fetch_document(app_state.snapshot, document_id)
    file = lookups.fetch_file(app_state.snapshot, document.file_id)
    if _get_suffix(file) not in PAGED_SUFFIXES or not (document.first_page or 1) <= page <= (document.last_page or 0):
        abort(404)
    redacted_boxes = lookups.fetch_redacted_boxes(app_state.snapshot, document_id, page)
    raw_file = File(file.source, _get_suffix(file), get_verified_raw_path(app_state.lake, file.sha256))
    return send_image(render_file_page(raw_file, page, SCREEN_PIXELS_PER_POINT, redacted_boxes))


@blueprint.get("/speakers")
def suggest_speakers() -> list[str]:
    return lookups.search_speaker_names(app_state.snapshot, request.args.get("name", ""))


@blueprint.get("/speakers/<speaker_id>")
def show_speaker(speaker_id: str) -> ResponseReturnValue:
    snapshot, search = app_state.snapshot, _parse_search(speaker_id=speaker_id)
    if not (speaker := lookups.fetch_speaker(snapshot, speaker_id)):
        target_id = lookups.fetch_merge_target(snapshot, speaker_id) or abort(404)
        return redirect(url_for(".show_speaker", speaker_id=target_id))
    merges = list_speaker_merges(snapshot, app_state.decision_log, speaker_id)
    return render_template(
        "speaker.html",
        speaker=speaker,
        search=search,
        result=search_quotes(snapshot, search),
        timelines=build_stance_timelines(snapshot, speaker_id),
        merges=merges,
        subjects=fetch_subjects(snapshot, merges),
        similar_speakers=lookups.fetch_similar_speakers(snapshot, speaker_id, request.args.get("like") or None),
    )


@blueprint.app_template_filter()
def format_excerpt(text: str, terms: list[str]) -> Markup:
    """Return the part of `text` around the first match of `terms`, with all matches in <mark> elements."""
    pattern = re.compile(f"({'|'.join(map(re.escape, terms)) or '(?!)'})", re.IGNORECASE)
    first_match = pattern.search(text)
    start = first_match.start() - EXCERPT_CHARS // 3 if first_match and first_match.end() > EXCERPT_CHARS else 0
    prefix, suffix = "… " if start > 0 else "", " …" if start + EXCERPT_CHARS < len(text) else ""
    excerpt = prefix + text[max(start, 0) : start + EXCERPT_CHARS] + suffix
    parts = enumerate(pattern.split(excerpt))
    return Markup().join(Markup("<mark>{}</mark>").format(part) if index % 2 else escape(part) for index, part in parts)


def _parse_search(**overrides: str) -> QuoteSearch:
    try:
        return QuoteSearch.model_validate({name: value for name, value in request.args.items() if value} | overrides)
    except ValidationError as error:
        abort(400, "; ".join(f"{detail['loc'][0]}: {detail['msg']}" for detail in error.errors()))


def _get_suffix(file: Any) -> str:
    return PurePosixPath(file.path).suffix.lower()
