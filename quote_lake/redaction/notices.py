"""Notices: decisions that hid something and that the dossier's current files may no longer honour.

A notice blocks the export until the decision is made again or someone dismisses it. A dismissal keeps nothing: the
decision applies again if its words return, and the notice returns with any new file that it may concern.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from quote_lake.redaction.anchors import VERDICT_DISMISS, Anchor, AnchoredDecision
from quote_lake.redaction.annotations import DocumentReview
from quote_lake.redaction.dossier import Dossier, DossierDocument
from quote_lake.redaction.matching import SHINGLE_TOKENS, WordSpan, tokenize_text
from quote_lake.redaction.propagation import find_passage_repetitions
from quote_lake.redaction.resolution import find_passage, find_phrase_on_page
from quote_lake.schemas.inputs import Decision

MIN_SHARED_SENTENCE_SHARE = 0.5
"""A document duplicates a withheld one if it shows more than this share of its sentences."""
type DocumentReviews = Mapping[str, DocumentReview]


@dataclass(frozen=True)
class Notice:
    decisions: list[AnchoredDecision]
    """One decision, or the decisions on all pages of a withheld document."""
    documents: list[DossierDocument]
    """The current documents that it may concern."""
    is_lost: bool = True
    """False if the withheld document is still there, and `documents` duplicate its text."""

    @property
    def row(self) -> Decision:
        return self.decisions[0].row

    def create_dismissal(self, author: str, dossier_id: str) -> list[Decision]:
        hashes = tuple(sorted({document.sha256 for document in self.documents}))
        anchors = (
            Anchor(dossier_id, referenced_id=decision.row.decision_id, reviewed_hashes=hashes)
            for decision in self.decisions
        )
        return [
            Decision("dismissal", self.row.subject_id, VERDICT_DISMISS, author, target=anchor.to_json())
            for anchor in anchors
        ]


def find_notices(
    dossier: Dossier,
    reviews: DocumentReviews,
    lost_decisions: Iterable[AnchoredDecision],
    reviewed_hashes: Mapping[int | None, set[str]],
) -> list[Notice]:
    """Return the open notices. `reviewed_hashes` has the files that each dismissed decision was dismissed for."""
    groups: defaultdict[Hashable, list[AnchoredDecision]] = defaultdict(list)
    for decision in lost_decisions:
        if not _is_made_again(dossier, reviews, decision):
            is_withholding = decision.row.kind == "withhold"
            groups[(decision.row.subject_id, decision.anchor.passages) if is_withholding else decision].append(decision)
    notices = [Notice(decisions, _find_concerned_documents(dossier, decisions[0])) for decisions in groups.values()]
    notices += [
        Notice(review.withholdings, duplicates, is_lost=False)
        for review in reviews.values()
        if review.withholdings and (duplicates := _find_released_duplicates(dossier, reviews, review.document))
    ]
    return [
        notice
        for notice in notices
        if (hashes := reviewed_hashes.get(notice.row.decision_id)) is None
        or any(document.sha256 not in hashes for document in notice.documents)
    ]


def find_possible_locations(dossier: Dossier, decision: AnchoredDecision) -> Iterator[tuple[DossierDocument, WordSpan]]:
    """Yield the occurrences of the words of `decision`, in any context, in the current versions of its file."""
    anchor = decision.anchor
    for document in dossier.list_current_versions(decision.row.subject_id):
        for passage in anchor.passages if decision.row.kind != "withhold" else ():
            is_on_page = document.sha256 == decision.row.subject_id and not document.is_laid_out
            spans = (
                find_phrase_on_page(document, anchor.page, passage.phrase)
                if is_on_page
                else document.phrase_index.find_phrase(passage.phrase)
            )
            yield from ((document, span) for span in spans)


def _find_concerned_documents(dossier: Dossier, decision: AnchoredDecision) -> list[DossierDocument]:
    versions = dossier.list_current_versions(decision.row.subject_id)
    return versions + [
        document
        for document in dossier.documents
        if document not in versions
        and any(document.phrase_index.find_phrase(passage.phrase) for passage in decision.anchor.passages)
    ]


def _is_made_again(dossier: Dossier, reviews: DocumentReviews, lost: AnchoredDecision) -> bool:
    """Return True if newer decisions on the current versions of its file have replaced `lost`."""
    versions = [reviews[document.document_id] for document in dossier.list_current_versions(lost.row.subject_id)]
    if lost.row.kind == "words":
        if _are_words_decided(dossier, reviews, lost):
            return True
    elif lost.row.kind != "term":
        repeats = _repeats_box if lost.row.kind == "box" else _repeats_withholding
        repeating_hashes = {review.document.sha256 for review in versions if repeats(review, lost)}
        if versions and all(review.withholdings or review.document.sha256 in repeating_hashes for review in versions):
            return True
    return bool(versions) and not lost.is_question and all(review.withholdings for review in versions)


def _are_words_decided(dossier: Dossier, reviews: DocumentReviews, lost: AnchoredDecision) -> bool:
    """Return True if every version has the words of `lost` or something like them, and all of those are decided."""
    versions = dossier.list_current_versions(lost.row.subject_id)
    repetitions = find_passage_repetitions(dossier, lost.anchor.passages[0], lost.layer)
    locations = [
        *find_possible_locations(dossier, lost),
        *((document, span) for document, _, span in repetitions if document in versions),
    ]

    def is_decided(review: DocumentReview, index: int) -> bool:
        # These words are suggested as repetitions, so only a newer keep that was made on them is found here.
        decision = review.layers[lost.layer].find_decision(index)
        if lost.is_question and decision:
            return decision.sequence > lost.sequence and (decision.is_question or decision.answers(lost))
        return decision is not None or review.is_hidden(WordSpan(index, index + 1))

    return (
        bool(locations)
        and {document.sha256 for document, _ in locations} == {document.sha256 for document in versions}
        and all(
            is_decided(reviews[document.document_id], index) for document, span in locations for index in span.indexes
        )
    )


def _repeats_withholding(review: DocumentReview, lost: AnchoredDecision) -> bool:
    return bool(review.withholdings) and any(find_passage(review.document, opening) for opening in lost.anchor.passages)


def _repeats_box(review: DocumentReview, lost: AnchoredDecision) -> bool:
    """Return True if a newer box covers the words of `lost`, or its area if neither they nor the pages have moved."""
    document, anchor = review.document, lost.anchor
    newer_boxes = [box for box in review.boxes if box.sequence > lost.sequence]
    areas = [box.anchor.area for box in newer_boxes if box.is_question or not lost.is_question or box.answers(lost)]
    if spans := [span for passage in anchor.passages for span in find_passage(document, passage)]:
        covered_spans = [span for area in areas for span in document.find_covered_spans(area)]
        return all(any(covered.contains(span) for covered in covered_spans) for span in spans)
    return anchor.last_page == document.pages[-1] and any(
        area.page == anchor.page and anchor.area.box.compute_overlap_share(area.box) > 0.5 for area in areas
    )


def _find_released_duplicates(
    dossier: Dossier, reviews: DocumentReviews, withheld: DossierDocument
) -> list[DossierDocument]:
    """Return the documents that show mostly the same sentences as `withheld`, other than as quoted messages."""
    sentences = {tokenize_text(withheld.get_text(other.span)) for other in withheld.sentences if not other.is_quoted}
    long_sentences = [tokens for tokens in sentences if len(tokens) >= SHINGLE_TOKENS]
    shared_counts = Counter(
        document
        for tokens in long_sentences
        for document, sentence in dossier.sentences_by_tokens[tokens]
        if not (sentence.is_quoted or reviews[document.document_id].withholdings)
        and not reviews[document.document_id].is_hidden(sentence.span)
    )
    return [
        document
        for document, shared_count in shared_counts.items()
        if shared_count > MIN_SHARED_SENTENCE_SHARE * len(long_sentences)
    ]
