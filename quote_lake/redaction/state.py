"""The review state of a dossier: the logged decisions, applied to their words and to copies of those words.

The invariant: words that a person redacted or withheld become visible only by an explicit action on those very words.
In every other case they stay hidden, or become a suggestion or a notice, either of which blocks the export.
"""

from collections.abc import Iterable

from quote_lake.redaction import resolution, terms
from quote_lake.redaction.anchors import OPINION_LAYER, AnchoredDecision
from quote_lake.redaction.annotations import DocumentReview
from quote_lake.redaction.dossier import Dossier, DossierDocument
from quote_lake.redaction.effective_decisions import EffectiveDecisions
from quote_lake.redaction.matching import WordSpan, tokenize_text
from quote_lake.redaction.message_copies import find_copied_spans
from quote_lake.redaction.notices import Notice, find_notices, find_possible_locations
from quote_lake.redaction.propagation import find_passage_repetitions, find_propagated_spans
from quote_lake.schemas.inputs import Decision


class DossierReview:
    """A dossier with its decisions applied."""

    def __init__(self, dossier: Dossier, rows: Iterable[Decision], law: str) -> None:
        self.dossier = dossier
        self.document_reviews = {document.document_id: DocumentReview(document, law) for document in dossier.documents}
        effective = EffectiveDecisions.from_log(dossier, rows)
        # A redacted term has a row for each of its files, and each row applies to the whole dossier.
        self._latest_term_redactions = set(
            {
                (decision.anchor.term, decision.layer, decision.anchor.is_legacy): decision
                for decision in effective.decisions
                if decision.row.kind == "term" and decision.is_redaction
            }.values()
        )
        lost = []
        for decision in effective.decisions:
            is_found = self._apply_decision(decision)
            if not decision.is_keep:
                self._suggest_other_locations(decision, is_found)
                lost += [] if is_found else [decision]
        for document, layer, span in find_propagated_spans(dossier, self.document_reviews):
            self._suggest_spans(document, layer, [span])
        self.notices = find_notices(dossier, self.document_reviews, lost, effective.reviewed_hashes)

    @property
    def undecided_count(self) -> int:
        return sum(review.undecided_count for review in self.document_reviews.values()) + len(self.notices)

    def list_notices(self, document: DossierDocument) -> list[Notice]:
        return [notice for notice in self.notices if document in notice.documents]

    def rank_by_risk(self) -> list[DocumentReview]:
        return sorted(
            self.document_reviews.values(),
            key=lambda document_review: -document_review.document.compute_risk(document_review.law),
        )

    def _apply_decision(self, decision: AnchoredDecision) -> bool:
        """Apply `decision`, and return whether it was found in its file, or else in every later version of it."""
        if decision.row.kind == "term":
            return self._apply_term(decision)
        if documents := self.dossier.documents_by_hash.get(decision.row.subject_id):
            on_page = [document for document in documents if decision.anchor.is_on_pages_of(document)]
            is_found = [self._apply_in_own_file(document, decision) for document in on_page]
            for document in () if on_page or not decision.anchor.layout_fingerprint else documents:
                self._apply_in_successor(document, decision)  # The layout has changed under a box.
            return bool(is_found) and all(is_found)
        successors = self.dossier.successors_by_hash.get(decision.row.subject_id, [])
        found_hashes = {document.sha256 for document in successors if self._apply_in_successor(document, decision)}
        return bool(found_hashes) and found_hashes == {document.sha256 for document in successors}

    def _apply_in_own_file(self, document: DossierDocument, decision: AnchoredDecision) -> bool:
        document_review = self.document_reviews[document.document_id]
        if decision.row.kind == "words":
            spans = resolution.resolve_in_own_file(document, decision.anchor)
            if decision.anchor.is_legacy:
                spans = self._adjust_legacy_spans(document, decision, spans)
            self._apply_to_spans(document, spans, decision, is_direct=len(spans) == 1)
            return bool(spans)
        if decision.is_keep:
            return True  # `EffectiveDecisions` has already removed the box or withholding that it ends.
        if decision.row.kind == "withhold":
            document_review.withholdings.append(decision)
            # Propagate only the document's own message, which replies quote. Messages that it quotes may be released.
            spans = [message.span for message in document.messages if message.is_own]
        else:
            document_review.boxes.append(decision)
            spans = document.find_covered_spans(decision.anchor.area) if decision.is_redaction else []
        for span in spans:
            self._apply_to_copies(document, span, decision, is_direct=True)
        return True

    def _adjust_legacy_spans(
        self, document: DossierDocument, decision: AnchoredDecision, spans: list[WordSpan]
    ) -> list[WordSpan]:
        """Return the spans for a `decision` of release 0.1.0 that resolved to `spans`. An upgrade uncovers nothing."""
        anchor = decision.anchor
        occurrences = resolution.find_phrase_on_page(document, anchor.page, anchor.passages[0].phrase)
        if decision.is_redaction:
            return spans or occurrences
        # A newer parser can add an occurrence, such as in a Cc row, and shift the index of a keep that has no context.
        is_index_stale = anchor.occurrence_count is None and self.dossier.former_paths is not None
        return [] if decision.is_keep and is_index_stale and len(occurrences) > 1 else spans

    def _apply_in_successor(self, document: DossierDocument, decision: AnchoredDecision) -> bool:
        """Apply `decision` to its words. A box or a withholding also hid more than words, so it is never found."""
        if decision.row.kind == "words":
            spans = resolution.resolve_in_successor(document, decision.anchor)
            self._apply_to_spans(document, spans, decision, is_direct=False)
            return bool(spans) and decision.anchor.occurrence_count is not None
        if decision.row.kind == "box" and decision.is_redaction:
            for passage in decision.anchor.passages:
                self._apply_to_spans(document, resolution.find_passage(document, passage), decision, is_direct=False)
        return False

    def _apply_term(self, decision: AnchoredDecision) -> bool:
        term, versions = decision.anchor.term, self.dossier.list_current_versions(decision.row.subject_id)
        if decision.is_keep:
            for document in versions:
                layer = self.document_reviews[document.document_id].layers[decision.layer]
                for span in terms.find_exact_occurrences(document, term):
                    # Release 0.1.0 stored a kept sentence as a term of this layer, which also kept the names in it.
                    if not (decision.anchor.is_legacy and any(span == other.span for other in document.sentences)):
                        layer.apply_decision(span, decision, is_direct=document.sha256 == decision.row.subject_id)
            return True
        find_hits = terms.find_term_candidates if decision.anchor.is_legacy else terms.find_term_hits
        for document in self.dossier.documents if decision in self._latest_term_redactions else ():
            layer = self.document_reviews[document.document_id].layers[decision.layer]
            for span in find_hits(document, term):
                layer.apply_decision(span, decision, is_direct=True)
            self._suggest_spans(document, decision.layer, terms.find_split_names(document, term))
        return any(find_hits(document, term) for document in versions)

    def _apply_to_spans(
        self, document: DossierDocument, spans: list[WordSpan], decision: AnchoredDecision, is_direct: bool
    ) -> None:
        for span in spans:
            self.document_reviews[document.document_id].layers[decision.layer].apply_decision(span, decision, is_direct)
            self._apply_to_copies(document, span, decision, is_direct)

    def _apply_to_copies(
        self, document: DossierDocument, span: WordSpan, decision: AnchoredDecision, is_direct: bool
    ) -> None:
        for copy in find_copied_spans(self.dossier, document, span):
            spans = [copy.enclosing_span] if copy.enclosing_span else []
            if decision.is_keep:
                # Copies can differ, and a keep must not release unreviewed text.
                tokens = tokenize_text(document.get_text(span))
                spans = [other for other in spans if tokenize_text(copy.document.get_text(other)) == tokens]
            elif decision.layer != OPINION_LAYER and not decision.anchor.is_legacy:
                spans = copy.matched_spans
                self._suggest_spans(copy.document, decision.layer, copy.uncertain_spans)
            layer = self.document_reviews[copy.document.document_id].layers[decision.layer]
            for copied_span in spans:
                layer.apply_decision(copied_span, decision, is_direct)

    def _suggest_other_locations(self, decision: AnchoredDecision, is_found: bool) -> None:
        """Suggest wherever the words of `decision` may be, unless it was found for certain in its own file."""
        anchor = decision.anchor
        has_context = decision.row.kind != "words" or anchor.occurrence_count is not None
        if is_found and has_context and decision.row.subject_id in self.dossier.documents_by_hash:
            return
        for document, span in find_possible_locations(self.dossier, decision):
            self._suggest_spans(document, decision.layer, [span], decision.sequence)
        for passage in anchor.passages if has_context and decision.row.kind != "withhold" else ():
            for document, layer, span in find_passage_repetitions(self.dossier, passage, decision.layer):
                is_version = decision.row.subject_id in (document.sha256, *document.former)
                self._suggest_spans(document, layer, [span], decision.sequence if is_version else 0)

    def _suggest_spans(
        self, document: DossierDocument, layer: str, spans: Iterable[WordSpan], min_sequence: int = 0
    ) -> None:
        for span in spans:
            self.document_reviews[document.document_id].layers[layer].add_repetition(span, min_sequence)
