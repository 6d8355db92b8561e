"""The stored form of a reviewer's decision: a row of the decision log, with an `Anchor` as JSON in its `target`.

A decision is anchored to the file hash, the page and the text, never to a word index or a document id, so it still
resolves after a parser change splits the file differently.
"""

import json
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from pydantic import TypeAdapter

from quote_lake.redaction.dossier import DossierDocument, PageArea
from quote_lake.redaction.matching import SHINGLE_TOKENS, WordSpan
from quote_lake.schemas.inputs import Decision
from quote_lake.schemas.pages import Box

OPINION_LAYER, WORDS_LAYER = "opinion", "words"
"""Decision layers. They are independent: keeping a sentence does not keep a name inside it."""
LAYERS = (WORDS_LAYER, OPINION_LAYER)
VERDICT_KEEP, VERDICT_ASK, VERDICT_DISMISS = "keep", "ask", "dismiss"
"""The verdicts other than a legal ground: leave the text readable, request a second opinion, or close a notice."""
SYSTEM_AUTHOR = "Quote Lake"
MAX_CONTEXT_WORDS, NEIGHBOUR_WORDS = 15, 3
"""The context on each side of a phrase: the rest of its sentence, or its neighbours if it is in no long sentence."""


class Passage(NamedTuple):
    """A phrase with the context that identifies it in another version of its file."""

    before: str
    phrase: str
    after: str

    @classmethod
    def from_span(cls, document: DossierDocument, span: WordSpan) -> Passage:
        enclosing = (
            sentence.span
            for sentence in document.sentences
            if sentence.span.contains(span) and len(sentence.span.indexes) >= SHINGLE_TOKENS
        )
        start, end = next(enclosing, (max(span.start - NEIGHBOUR_WORDS, 0), span.end + NEIGHBOUR_WORDS))
        before = WordSpan(max(start, span.start - MAX_CONTEXT_WORDS), span.start)
        after = WordSpan(span.end, min(end, span.end + MAX_CONTEXT_WORDS))
        return cls(*map(document.get_text, (before, span, after)))


@dataclass(frozen=True)
class Anchor:
    """What a decision applies to within its file. The field names are stored."""

    dossier_id: str
    """The dossier in which it was made: two dossiers can share a file, and one may release what the other must not."""
    page: int = 0
    """Except for a box, 0 if the pages of the file are generated, because they can change between runs."""
    passages: tuple[Passage, ...] = ()
    """The decided words, the words under a drawn box, or the opening words of a withheld document."""
    occurrence_index: int = 0
    occurrence_count: int | None = None
    """How often the page had the phrase. None if the passage has no context, as in release 0.1.0."""
    term: str = ""
    box: Box | None = None
    last_page: int | None = None
    """For a box: the last page of its document."""
    layout_fingerprint: str | None = None
    """For a box on a generated page: the layout in which it was drawn."""
    uncovers: bool = False
    """For a keep: whether it was made on redacted text. Any other keep only settles suggestions."""
    is_transferred: bool = False
    """Whether `decision_transfer` derived it from a decision on another file."""
    is_legacy: bool = False
    """Whether release 0.1.0 stored it. Its matching was broader, and its redactions must not shrink."""
    referenced_id: int | None = None
    """For the kinds `dismissal` and `context`: the id of the decision that they are about."""
    reviewed_hashes: tuple[str, ...] = ()
    """For a dismissal: the files in which the lost decision was found not to apply."""

    def to_json(self) -> str:
        return ANCHOR_ADAPTER.dump_json(self, exclude_defaults=True).decode()

    def is_on_pages_of(self, document: DossierDocument) -> bool:
        """Return True if its page is one of `document`, given that `document` is from its file."""
        if self.box:
            return self.page in document.pages and self.layout_fingerprint == document.layout_fingerprint
        return self.page in list_anchor_pages(document)

    @property
    def area(self) -> PageArea:
        return PageArea(self.page, self.box or Box(0, 0, 1, 1))


ANCHOR_ADAPTER = TypeAdapter(Anchor)


@dataclass(frozen=True, eq=False)
class AnchoredDecision:
    """A row of the log with its parsed anchor."""

    row: Decision
    anchor: Anchor
    sequence: int
    """Its position in the log: a later decision has a higher value."""

    @property
    def is_redaction(self) -> bool:
        return self.row.value not in (VERDICT_KEEP, VERDICT_ASK, VERDICT_DISMISS)

    @property
    def is_keep(self) -> bool:
        return self.row.value == VERDICT_KEEP

    @property
    def is_question(self) -> bool:
        return self.row.value == VERDICT_ASK

    @property
    def layer(self) -> str:
        """The layer of the words that it covers. A withheld message is covered in its copies as sentences."""
        return self.row.task or (OPINION_LAYER if self.row.kind == "withhold" else WORDS_LAYER)

    def answers(self, question: AnchoredDecision) -> bool:
        """Return True if this decision closes `question`, given that it is later and on the same words or box."""
        is_second_opinion = self.row.kind == question.row.kind and not self.row.is_by(question.row.author)
        return not (self.is_question or self.anchor.is_transferred) and (is_second_opinion or self.anchor.is_legacy)


def parse_anchor(decision: Decision) -> Anchor:
    return _parse_target(decision.kind, str(decision.target))


def get_anchor_page(document: DossierDocument, page: int) -> int:
    """Return `page`, or 0 if the pages of `document` are generated and can change between runs."""
    return 0 if document.is_laid_out else page


def list_anchor_pages(document: DossierDocument) -> list[int]:
    return sorted({get_anchor_page(document, page) for page in document.pages})


@lru_cache(2**15)
def _parse_target(kind: str, target: str) -> Anchor:
    if not target.startswith("["):
        return ANCHOR_ADAPTER.validate_json(target)
    # Release 0.1.0 stored [term], [page], [page, phrase, index] or [page, x0, y0, x1, y1], then the dossier id.
    page_or_term, *values, dossier_id = json.loads(target)
    if kind == "term":
        return Anchor(dossier_id, term=page_or_term, is_legacy=True)
    anchor = Anchor(dossier_id, page_or_term, uncovers=True, is_legacy=True)
    if kind == "words":
        return replace(anchor, passages=(Passage("", values[0], ""),), occurrence_index=values[1])
    return replace(anchor, box=Box(*values)) if values else anchor
