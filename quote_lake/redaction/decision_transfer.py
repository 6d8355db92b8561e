"""Preserve what decisions hide when the file or the stored dossier that they depend on is about to be removed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from quote_lake.redaction.anchors import OPINION_LAYER, SYSTEM_AUTHOR, VERDICT_ASK, parse_anchor
from quote_lake.redaction.annotations import DocumentReview
from quote_lake.redaction.decision_factory import DecisionFactory
from quote_lake.redaction.dossier import Dossier, DossierDocument, group_into_spans
from quote_lake.redaction.matching import WordSpan
from quote_lake.redaction.resolution import resolve_in_own_file
from quote_lake.redaction.state import DossierReview
from quote_lake.redaction.terms import find_term_hits
from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.lake import Lake


def transfer_decisions(lake: Lake, dossier: Dossier, removed_hashes: Collection[str], law: str) -> None:
    """Record on the remaining files of `dossier` what depends on the files `removed_hashes`, and on `dossier` itself.

    Call it before the stored dossier is deleted.
    """
    record_legacy_contexts(lake, dossier)
    log = DecisionLog(lake.review)
    for action in derive_transferred_actions(dossier, log.get_active_decisions(), removed_hashes, law):
        log.add_decisions(*action)


def transfer_into_dossier(lake: Lake, dossier: Dossier, stored_dossiers: Sequence[Dossier], law: str) -> None:
    """Record on the files of the newly built `dossier` what depends on files that it does not have.

    The origins are its own previous build, and the other `stored_dossiers` from which a file was moved or copied.
    """
    current_hashes, current_paths = dossier.documents_by_hash.keys(), {document.path for document in dossier.documents}
    previous_builds = [stored for stored in stored_dossiers if stored.name == dossier.name]
    added_hashes = set(current_hashes).difference(*(old.documents_by_hash for old in previous_builds))
    for origin in stored_dossiers:
        if origin in previous_builds or not added_hashes.isdisjoint(origin.documents_by_hash):
            removed_hashes = origin.documents_by_hash.keys() - current_hashes
            transfer_decisions(lake, origin, removed_hashes, law)
            # A file that was replaced at its path passes what is recorded on it to its successor.
            replaced_hashes = {document.sha256 for document in origin.documents if document.path in current_paths}
            if not removed_hashes.isdisjoint(replaced_hashes):
                transfer_decisions(lake, origin, removed_hashes - replaced_hashes, law)


def record_legacy_contexts(lake: Lake, dossier: Dossier) -> None:
    log = DecisionLog(lake.review)
    if contexts := list(derive_legacy_contexts(dossier, log.get_active_decisions())):
        log.add_decisions(*contexts)


def derive_transferred_actions(
    dossier: Dossier, rows: list[Decision], removed_hashes: Collection[str], law: str
) -> Iterator[list[Decision]]:
    """Yield the decisions that replace the effects of those on `removed_hashes`, grouped as units of undo.

    Redactions are recorded on the remaining files. Open suggestions and notices become second-opinion requests.
    """
    documents = tuple(document for document in dossier.documents if document.sha256 not in removed_hashes)
    if not documents or not any(map(dossier.has_or_had_file, removed_hashes)):
        return
    remaining = replace(dossier, documents=documents)
    before = DossierReview(dossier, rows, law)
    after = DossierReview(remaining, [row for row in rows if row.subject_id not in removed_hashes], law)
    actions = [
        action
        for document_id, review in after.document_reviews.items()
        for action in _derive_document_actions(remaining, before.document_reviews[document_id], review)
    ]
    ask_factory = DecisionFactory(SYSTEM_AUTHOR, VERDICT_ASK, dossier.dossier_id, is_transferred=True)
    for notice in before.notices:
        if notice.row.subject_id in removed_hashes and notice.row.subject_id not in dossier.documents_by_hash:
            # Only erasure removes a departed file. That deletes its notice, so ask about each successor.
            for document in dossier.successors_by_hash.get(notice.row.subject_id, ()):
                actions.append(ask_factory.create_for_words(document, OPINION_LAYER, WordSpan(0, len(document.words))))
    yield from {tuple(row.question for row in action): action for action in actions if action}.values()


def derive_legacy_contexts(dossier: Dossier, rows: list[Decision]) -> Iterator[Decision]:
    """Yield a `context` row for each decision of release 0.1.0, if that release built `dossier`.

    Such a decision identifies its words by their occurrence index, which a newer parser can shift.
    """
    upgraded_ids = {parse_anchor(row).referenced_id for row in rows if row.kind == "context"}
    for row in rows if dossier.former_paths is None else ():
        anchor = parse_anchor(row)
        if anchor.is_legacy and row.kind != "term" and row.decision_id not in upgraded_ids:
            for document in dossier.documents_by_hash.get(row.subject_id, ()):
                if anchor.is_on_pages_of(document):
                    for recreated in _recreate_decision(document, row)[:1]:
                        target = replace(parse_anchor(recreated), referenced_id=row.decision_id).to_json()
                        yield Decision("context", row.subject_id, None, SYSTEM_AUTHOR, target=target)


def _recreate_decision(document: DossierDocument, row: Decision) -> list[Decision]:
    anchor = parse_anchor(row)
    factory = DecisionFactory(row.author, str(row.value), anchor.dossier_id)
    if row.kind == "words":
        spans = resolve_in_own_file(document, anchor)
        return [decision for span in spans for decision in factory.create_for_words(document, str(row.task), span)]
    return factory.create_for_box(document, anchor.area) if row.kind == "box" else factory.create_for_document(document)


def _derive_document_actions(
    dossier: Dossier, before: DocumentReview, after: DocumentReview
) -> Iterator[list[Decision]]:
    document = after.document
    for layer_name, layer in before.layers.items():
        remaining_layer, indexes_by_decision = after.layers[layer_name], defaultdict(list)
        for index, decision in layer.iter_redactions():
            if not remaining_layer.find_redaction(index):
                indexes_by_decision[decision].append(index)
        for index, questions in layer.questions.items():
            for question in () if remaining_layer.questions.get(index) else questions:
                indexes_by_decision[question].append(index)
        for decision, indexes in indexes_by_decision.items():
            factory = DecisionFactory(
                decision.row.author, str(decision.row.value), dossier.dossier_id, is_transferred=True
            )
            hits = find_term_hits(document, decision.anchor.term)
            if hits:
                yield factory.create_for_term(dossier, decision.anchor.term, layer_name)
            spans = group_into_spans(set(indexes) - {index for span in hits for index in span.indexes})
            yield [row for span in spans for row in factory.create_for_words(document, layer_name, span)]
    ask_factory = DecisionFactory(SYSTEM_AUTHOR, VERDICT_ASK, dossier.dossier_id, is_transferred=True)
    still_open = {suggestion.key for suggestion in after.suggestions if suggestion.state == "suggested"}
    for suggestion in before.suggestions:
        if suggestion.state == "suggested" and suggestion.key not in still_open:
            yield ask_factory.create_for_words(document, suggestion.layer, suggestion.span)
