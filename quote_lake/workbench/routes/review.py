"""Routes for Review: a dossier's documents by risk, decisions on their pages, and the export."""

from io import BytesIO

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from quote_lake.core.errors import LakeError
from quote_lake.redaction import export
from quote_lake.redaction.actions import ReviewAction
from quote_lake.redaction.anchors import WORDS_LAYER, parse_anchor
from quote_lake.redaction.annotations import Annotation, BoxAnnotation, DocumentReview
from quote_lake.redaction.descriptions import describe_decisions, list_term_hits
from quote_lake.redaction.dossier import Dossier, DossierDocument, PageArea
from quote_lake.redaction.legal_grounds import LAWS
from quote_lake.redaction.rendering import render_document_page
from quote_lake.redaction.repository import read_failure_message
from quote_lake.redaction.state import DossierReview
from quote_lake.redaction.terms import find_term_hits
from quote_lake.schemas.inputs import Decision
from quote_lake.schemas.pages import Box
from quote_lake.storage.decisions import DecisionLog
from quote_lake.workbench.services.page_overlays import build_page_overlays
from quote_lake.workbench.state import (
    SCREEN_PIXELS_PER_POINT,
    app_state,
    find_author,
    get_author,
    get_referrer_url,
    send_image,
)

blueprint = Blueprint("review", __name__, url_prefix="/review")
blueprint.add_app_template_filter(describe_decisions)


@blueprint.get("")
def list_dossiers() -> str:
    decisions = _get_decision_log().get_active_decisions()
    reviews = [
        DossierReview(dossier, decisions, app_state.settings.law)
        for dossier in app_state.dossier_repository.list_dossiers()
    ]
    return render_template("review_index.html", reviews=reviews, failure=read_failure_message(app_state.lake))


@blueprint.get("/<dossier_id>")
def show_dossier(dossier_id: str) -> str:
    review = _build_review(dossier_id)
    return render_template("dossier.html", review=review, document_reviews=review.rank_by_risk())


@blueprint.get("/<dossier_id>/<document_id>")
def show_document(dossier_id: str, document_id: str) -> str:
    review = _build_review(dossier_id)
    return _render_document(review, review.document_reviews.get(document_id) or abort(404))


@blueprint.get("/<dossier_id>/<document_id>/<int:page>.jpg")
def send_page_image(dossier_id: str, document_id: str, page: int) -> ResponseReturnValue:
    document = next(
        (document for document in _get_dossier(dossier_id).documents if document.document_id == document_id), None
    )
    if not document or page not in document.pages:
        abort(404)
    return send_image(render_document_page(app_state.lake, document, page, SCREEN_PIXELS_PER_POINT))


@blueprint.post("/<dossier_id>/<document_id>")
def record_decision(dossier_id: str, document_id: str) -> ResponseReturnValue:
    review = _build_review(dossier_id)
    document_review = review.document_reviews.get(document_id) or abort(404)
    if request.form["version"] != document_review.document.version:
        abort(409, "This document has been parsed again since you opened it. Reload the page.")
    match request.form["action_name"]:
        case "preview-term":  # A POST, so that the term stays out of the browser's history.
            return _render_document(review, document_review, request.form["term"].strip())
        case "redact-everywhere" if term := _find_unpreviewed_term(review.dossier, document_review):
            return _render_document(review, document_review, term)
        case "undo":
            action = _find_last_action(dossier_id, document_review.document)
            if not action or action[0].decision_id != request.form.get("decision_id", type=int):
                raise LakeError("That is not your last decision in this document, so nothing was undone.")
            _get_decision_log().undo_action(action[0].decision_id or 0, get_author())
        case _:
            decisions = _parse_decisions(review.dossier, document_review)
            if not decisions:
                abort(400, "The selection contains nothing that this action applies to.")
            if not _repeats_newest_action(decisions):
                _get_decision_log().add_decisions(*decisions)
    return redirect(url_for(".show_document", dossier_id=dossier_id, document_id=document_id), 303)


@blueprint.post("/<dossier_id>/notices")
def dismiss_notices(dossier_id: str) -> ResponseReturnValue:
    review, decision_ids = _build_review(dossier_id), request.form.getlist("decision_id", type=int)
    if request.form["version"] != review.dossier.version:
        abort(409, "The files of this dossier have changed since you opened it. Reload the page.")
    notices = [notice for notice in review.notices if notice.row.decision_id in decision_ids]
    if not notices:
        raise LakeError("That notice is already closed.")
    _get_decision_log().add_decisions(
        *(row for notice in notices for row in notice.create_dismissal(get_author(), dossier_id))
    )
    return redirect(get_referrer_url(), 303)


@blueprint.get("/<dossier_id>/redacted.pdf")
def download_redacted_pdf(dossier_id: str) -> ResponseReturnValue:
    content = export.export_redacted_pdf(app_state.lake, _build_review(dossier_id))
    return send_file(BytesIO(content), as_attachment=True, download_name="redacted.pdf")


@blueprint.get("/<dossier_id>/inventory.xlsx")
def download_inventory(dossier_id: str) -> ResponseReturnValue:
    content = export.export_inventory(_build_review(dossier_id))
    return send_file(BytesIO(content), as_attachment=True, download_name="inventory.xlsx")


@blueprint.app_template_filter()
def describe_subject(decision: Decision) -> str:
    """Return the subject of `decision` with the path of its file, for the history page."""
    paths = (dossier.find_file_path(decision.subject_id) for dossier in app_state.dossier_repository.list_dossiers())
    path = next(filter(None, paths), None)
    return describe_decisions([decision]) + (f" in {path}" if path and decision.kind != "term" else "")


def _get_decision_log() -> DecisionLog:
    return DecisionLog(app_state.lake.review)


def _get_dossier(dossier_id: str) -> Dossier:
    return next(
        (dossier for dossier in app_state.dossier_repository.list_dossiers() if dossier.dossier_id == dossier_id), None
    ) or abort(404)


def _build_review(dossier_id: str) -> DossierReview:
    return DossierReview(_get_dossier(dossier_id), _get_decision_log().get_active_decisions(), app_state.settings.law)


def _render_document(review: DossierReview, document_review: DocumentReview, previewed_term: str = "") -> str:
    open_reviews = (other for other in review.rank_by_risk() if other.undecided_count and other is not document_review)
    return render_template(
        "document.html",
        review=review,
        document_review=document_review,
        overlays=build_page_overlays(document_review),
        next_review=next(open_reviews, None),
        law=LAWS[document_review.law],
        last_action=_find_last_action(review.dossier.dossier_id, document_review.document),
        previewed_term=previewed_term,
        term_hits=list_term_hits(review.dossier, previewed_term) if previewed_term else {},
    )


def _find_unpreviewed_term(dossier: Dossier, document_review: DocumentReview) -> str | None:
    """Return the selected words if they have hits in several spellings, and the page does not show those hits yet."""
    annotation = _parse_annotation(document_review)
    if not isinstance(annotation, Annotation):
        return None
    term = document_review.document.get_text(annotation.span)
    is_previewed = request.form.get("previewed_term", term) == term
    return term if not is_previewed and len(list_term_hits(dossier, term)) > 1 else None


def _find_last_action(dossier_id: str, document: DossierDocument) -> list[Decision]:
    """Return the decisions of the user's last action in `document`: undo must not uncover words out of view."""
    log, author = _get_decision_log(), find_author()
    for row in reversed(log.get_active_decisions(subject_id=document.sha256)):
        anchor = parse_anchor(row)
        is_in_view = find_term_hits(document, anchor.term) if row.kind == "term" else anchor.is_on_pages_of(document)
        is_own = row.is_by(author) and anchor.dossier_id == dossier_id and not anchor.is_transferred
        if is_in_view and is_own and row.kind != "dismissal":
            return log.list_actions(before_id=(row.decision_id or 0) + 1, limit=1)[0].decisions
    return []


def _repeats_newest_action(decisions: list[Decision]) -> bool:
    """Return True if `decisions` were just recorded, as when a key is pressed twice."""
    return any(
        not action.undone_by
        and [(row.question, row.value, row.author_key) for row in action.decisions]
        == [(row.question, row.value, row.author_key) for row in decisions]
        for action in _get_decision_log().list_actions(limit=1)
    )


def _parse_decisions(dossier: Dossier, document_review: DocumentReview) -> list[Decision]:
    document, law, ground = document_review.document, LAWS[document_review.law], request.form.get("ground")
    if ground and ground not in law.grounds:
        abort(400, f"Invalid ground {ground!r}: expected a ground of the {law.name}.")
    action = ReviewAction(request.form["action_name"], get_author(), dossier, document_review, ground)
    match action.name:
        case "withhold" | "release":
            return action.decide_on_document()
        case "term":
            return action.create_factory(WORDS_LAYER).create_for_term(dossier, request.form["term"].strip())
        case "words":
            return action.create_factory(WORDS_LAYER).create_for_overlapping_words(document, _parse_area(document))
        case "box":
            return action.create_factory(WORDS_LAYER).create_for_box(document, _parse_area(document))
    return action.decide_on_annotation(_parse_annotation(document_review))


def _parse_annotation(document_review: DocumentReview) -> Annotation | BoxAnnotation:
    candidates: list[Annotation | BoxAnnotation] = [
        *document_review.list_annotations(),
        *document_review.list_box_annotations(),
    ]
    annotation = next((other for other in candidates if other.key == request.form["annotation"]), None)
    if not annotation:
        abort(400, "Click a sentence first." if not request.form["annotation"] else "The selection no longer exists.")
    # Otherwise, keeping what the page shows as a suggestion would uncover what a colleague has just redacted.
    if request.form.get("shown_state", annotation.state) != annotation.state:
        abort(409, f"The selection is now {annotation.state}, so nothing was changed. Look at it again.")
    return annotation


def _parse_area(document: DossierDocument) -> PageArea:
    """Return the dragged area, clipped to its page."""
    page, box = request.form["page"], request.form["box"]
    try:
        area = PageArea(int(page), Box(*(min(max(float(edge), 0), 1) for edge in box.split())))
    except TypeError, ValueError:
        raise BadRequest(
            f"Invalid page {page!r} or box {box!r}: expected an integer page and four numbers, x0 y0 x1 y1."
        ) from None
    if not (area.page in document.pages and area.box.width > 0 and area.box.height > 0):
        abort(400, "The box lies outside the page. Drag over the part of the page that you want to redact.")
    return area
