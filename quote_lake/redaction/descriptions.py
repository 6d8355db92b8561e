"""Describe decisions and term hits to a reviewer."""

from collections.abc import Sequence
from dataclasses import dataclass

from quote_lake.redaction.anchors import NEIGHBOUR_WORDS, Passage, parse_anchor
from quote_lake.redaction.dossier import Dossier, DossierDocument, group_into_spans
from quote_lake.redaction.matching import WordSpan
from quote_lake.redaction.terms import find_term_hits
from quote_lake.schemas.inputs import Decision

SUBJECTS_BY_KIND = {
    "box": "a drawn box",
    "withhold": "a whole document",
    "dismissal": "a notice",
    "context": "the context of a decision by an earlier release",
}


@dataclass(frozen=True)
class TermHit:
    document: DossierDocument
    page: int
    passage: Passage


def describe_decisions(rows: Sequence[Decision]) -> str:
    """Return the subject of `rows`, which were made together: their words or their kind, and their pages."""
    anchors, kind = [parse_anchor(row) for row in rows], rows[0].kind
    phrases = " … ".join(passage.phrase for anchor in anchors for passage in anchor.passages)
    if kind == "term":
        return f"“{anchors[0].term}” everywhere"
    subject = f"“{phrases}”" if kind == "words" else SUBJECTS_BY_KIND[kind]
    if kind == "box" and phrases:
        subject += f" over “{phrases}”"
    pages = {anchor.page for anchor in anchors if anchor.page}
    ranges = (f"{start}–{end - 1}" if end - start > 1 else str(start) for start, end in group_into_spans(pages))
    return f"{subject} on page{'s' if len(pages) > 1 else ''} {', '.join(ranges)}" if pages else subject


def list_term_hits(dossier: Dossier, term: str) -> dict[str, list[TermHit]]:
    """Return what redacting `term` would cover in `dossier`, by spelling."""
    hits: dict[str, list[TermHit]] = {}
    for document in dossier.documents:
        for span in sorted(find_term_hits(document, term)):
            before = WordSpan(max(span.start - NEIGHBOUR_WORDS, 0), span.start)
            passage = Passage(*map(document.get_text, (before, span, WordSpan(span.end, span.end + NEIGHBOUR_WORDS))))
            hit = TermHit(document, document.words[span.start].page, passage)
            hits.setdefault(passage.phrase.strip(".,;:!?()"), []).append(hit)
    return hits
