"""Create the rows that record a decision on words, a term, a box or a document."""

from dataclasses import dataclass, replace

from quote_lake.core.errors import LakeError
from quote_lake.redaction.anchors import (
    MAX_CONTEXT_WORDS,
    VERDICT_KEEP,
    WORDS_LAYER,
    Anchor,
    Passage,
    get_anchor_page,
    list_anchor_pages,
)
from quote_lake.redaction.dossier import Dossier, DossierDocument, PageArea
from quote_lake.redaction.matching import WordSpan
from quote_lake.redaction.resolution import find_phrase_on_page
from quote_lake.redaction.terms import find_exact_occurrences, find_term_hits
from quote_lake.schemas.inputs import Decision


@dataclass(frozen=True)
class DecisionFactory:
    """Creates `Decision` rows with one author, verdict and dossier. `Anchor` explains the two flags."""

    author: str
    verdict: str
    dossier_id: str
    uncovers: bool = False
    is_transferred: bool = False

    def create_for_words(self, document: DossierDocument, layer: str, span: WordSpan) -> list[Decision]:
        if not (trimmed_span := document.trim_punctuation(span)):
            return []
        page = get_anchor_page(document, document.words[trimmed_span.start].page)
        passage = Passage.from_span(document, trimmed_span)
        occurrences = find_phrase_on_page(document, page, passage.phrase)
        anchor = Anchor(self.dossier_id, page, (passage,), occurrences.index(trimmed_span), len(occurrences))
        return [self._create_decision("words", document.sha256, layer, anchor)]

    def create_for_term(self, dossier: Dossier, term: str, layer: str = WORDS_LAYER) -> list[Decision]:
        """Return one decision per file that contains `term`, so that erasing those files also erases the term."""
        find_spans = find_exact_occurrences if self.verdict == VERDICT_KEEP else find_term_hits
        if not (hashes := [document.sha256 for document in dossier.documents if find_spans(document, term)]):
            raise LakeError(f"The term “{term}” does not occur in this dossier.")
        anchor = Anchor(self.dossier_id, term=term)
        return [self._create_decision("term", sha256, layer, anchor) for sha256 in dict.fromkeys(hashes)]

    def create_for_overlapping_words(self, document: DossierDocument, area: PageArea) -> list[Decision]:
        return [
            decision
            for span in document.find_spans_in_area(area)
            for decision in self.create_for_words(document, WORDS_LAYER, span)
        ]

    def create_for_box(self, document: DossierDocument, area: PageArea) -> list[Decision]:
        passages = tuple(Passage.from_span(document, span) for span in document.find_covered_spans(area))
        anchor = Anchor(self.dossier_id, area.page, passages, box=area.box, last_page=document.pages[-1])
        anchor = replace(anchor, layout_fingerprint=document.layout_fingerprint)
        return [self._create_decision("box", document.sha256, None, anchor)]

    def create_for_document(self, document: DossierDocument) -> list[Decision]:
        opening = Passage("", document.get_text(WordSpan(0, MAX_CONTEXT_WORDS)), "")
        return [
            self._create_decision("withhold", document.sha256, None, Anchor(self.dossier_id, page, (opening,)))
            for page in list_anchor_pages(document)
        ]

    def _create_decision(self, kind: str, sha256: str, layer: str | None, anchor: Anchor) -> Decision:
        target = replace(anchor, uncovers=self.uncovers, is_transferred=self.is_transferred).to_json()
        return Decision(kind, sha256, self.verdict, self.author, layer, target)
