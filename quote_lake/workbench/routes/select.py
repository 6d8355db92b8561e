"""Routes for Select: a heat map of the sentences of a text, scored by how quotable they are."""

import secrets

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quote_lake.text.decoding import normalize_newlines_and_accents
from quote_lake.workbench.services.lookups import search_documents_by_title
from quote_lake.workbench.services.quote_context import fetch_document
from quote_lake.workbench.services.sentence_scoring import (
    MAX_PAGES,
    MAX_SENTENCES,
    SCORING_TASKS,
    analyse_text,
    extract_file_text,
    select_best_and_worst,
)
from quote_lake.workbench.state import app_state

blueprint = Blueprint("select", __name__, url_prefix="/select")
MAX_CACHED_ANALYSES = 20


@blueprint.get("")
def show_form() -> str:
    title = request.args.get("title", "")
    documents = search_documents_by_title(app_state.snapshot, title) if app_state.lake.published_file.exists() else []
    return render_template("select_index.html", documents=documents, max_sentences=MAX_SENTENCES, max_pages=MAX_PAGES)


@blueprint.post("")
def submit_text() -> ResponseReturnValue:
    upload = request.files.get("file")
    text = (
        extract_file_text(upload.filename, upload.read())
        if upload and upload.filename
        else normalize_newlines_and_accents(request.form["text"])
    )
    return _analyse_and_redirect(text)


@blueprint.post("/documents/<document_id>")
def submit_document(document_id: str) -> ResponseReturnValue:
    return _analyse_and_redirect(fetch_document(app_state.snapshot, document_id).text)


@blueprint.get("/<token>")
def show_heat_map(token: str) -> str:
    analysis = app_state.analyses.get(token) or abort(
        404, "This text has expired, because texts are not stored. Submit it again."
    )
    choices = {task: label for task in SCORING_TASKS if (label := request.args.get(task))}
    keywords = request.args.get("keywords", "")[:200]
    sentences = analysis.score_sentences(choices, keywords)
    is_ranked = len({sentence.score for sentence in sentences}) > 1
    return render_template(
        "select.html",
        analysis=analysis,
        tasks=SCORING_TASKS,
        sentences=sentences,
        rankings=select_best_and_worst(sentences) if is_ranked else None,
    )


def _analyse_and_redirect(text: str) -> ResponseReturnValue:
    token = secrets.token_hex(10)
    app_state.analyses[token] = analyse_text(app_state.lake, app_state.model_settings, text)
    for expired_token in list(app_state.analyses)[:-MAX_CACHED_ANALYSES]:
        app_state.analyses.pop(expired_token, None)
    return redirect(url_for(".show_heat_map", token=token), 303)
