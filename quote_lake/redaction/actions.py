"""Translate a reviewer's action on a document into the decisions that record it."""

from dataclasses import dataclass

from quote_lake.core.errors import LakeError
from quote_lake.redaction.anchors import OPINION_LAYER, VERDICT_ASK, VERDICT_KEEP, WORDS_LAYER
from quote_lake.redaction.annotations import Annotation, BoxAnnotation, DocumentReview
from quote_lake.redaction.decision_factory import DecisionFactory
from quote_lake.redaction.dossier import Dossier
from quote_lake.redaction.legal_grounds import LAWS
from quote_lake.schemas.inputs import Decision

VERDICTS_BY_ACTION = {
    "keep": VERDICT_KEEP,
    "keep-everywhere": VERDICT_KEEP,
    "release": VERDICT_KEEP,
    "ask": VERDICT_ASK,
}
"""Every other action redacts."""
ANSWERING_ACTIONS = ("redact", "keep", "redact-everywhere", "keep-everywhere")


@dataclass(frozen=True)
class ReviewAction:
    name: str
    author: str
    dossier: Dossier
    review: DocumentReview
    ground: str | None = None
    """None selects the law's default for the layer."""

    def create_factory(self, layer: str, uncovers: bool = False) -> DecisionFactory:
        law = LAWS[self.review.law]
        ground = self.ground or (law.opinion_ground if layer == OPINION_LAYER else law.privacy_ground)
        verdict = VERDICTS_BY_ACTION.get(self.name, ground)
        return DecisionFactory(self.author, verdict, self.dossier.dossier_id, uncovers and verdict == VERDICT_KEEP)

    def decide_on_document(self) -> list[Decision]:
        return self.create_factory(OPINION_LAYER, uncovers=True).create_for_document(self.review.document)

    def decide_on_annotation(self, annotation: Annotation | BoxAnnotation) -> list[Decision]:
        """Return the decisions for `annotation`, or none if this action does not apply to it."""
        questions = self.review.list_questions(annotation)
        if self.name in ANSWERING_ACTIONS and questions and all(asked.row.is_by(self.author) for asked in questions):
            raise LakeError(
                "You asked for a second opinion on this, so someone else must answer. To withdraw the request, undo it."
            )
        document = self.review.document
        if isinstance(annotation, BoxAnnotation):
            factory = self.create_factory(WORDS_LAYER, uncovers=True)
            return factory.create_for_box(document, annotation.area) if self.name in ("redact", "keep", "ask") else []
        if self.name not in (*ANSWERING_ACTIONS, "ask"):
            return [
                decision
                for span in self.review.extend_to_sentences(annotation.span, self.name)
                for decision in self.create_factory(OPINION_LAYER).create_for_words(document, OPINION_LAYER, span)
            ]
        return self._decide_on_words(annotation, is_asked=bool(questions))

    def _decide_on_words(self, annotation: Annotation, is_asked: bool) -> list[Decision]:
        document, layer, span = self.review.document, annotation.layer, annotation.span
        is_hidden = self.review.is_hidden(span)
        factory = self.create_factory(layer, uncovers=is_hidden)
        # Keeping "Piet Jansen" while only "Jansen" is redacted is a decision on "Piet" alone.
        is_partial = factory.verdict == VERDICT_KEEP and not (is_hidden or is_asked)
        spans = self.review.layers[layer].list_unredacted_spans(span) if is_partial else [span]
        decisions = [decision for part in spans for decision in factory.create_for_words(document, layer, part)]
        if not self.name.endswith("-everywhere"):
            return decisions
        # A term neither answers a question nor uncovers words that were redacted in one position.
        is_term_sufficient = not (is_asked or factory.uncovers)
        term_decisions = factory.create_for_term(self.dossier, document.get_text(span), layer)
        return term_decisions + ([] if is_term_sufficient else decisions)
