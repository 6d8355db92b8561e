"""Select the rows of the decision log that are in effect for one dossier."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from quote_lake.redaction.anchors import VERDICT_DISMISS, VERDICT_KEEP, Anchor, AnchoredDecision, parse_anchor
from quote_lake.redaction.dossier import Dossier
from quote_lake.schemas.inputs import Decision


@dataclass(frozen=True)
class EffectiveDecisions:
    decisions: list[AnchoredDecision]
    """The redactions, keeps and questions, oldest first."""
    reviewed_hashes: dict[int | None, set[str]]
    """By the id of each dismissed decision, the files that it was dismissed for."""

    @classmethod
    def from_log(cls, dossier: Dossier, rows: Iterable[Decision]) -> EffectiveDecisions:
        relevant = [(row, anchor) for row in rows if _is_relevant(dossier, row, anchor := parse_anchor(row))]
        contexts = {anchor.referenced_id: anchor for row, anchor in relevant if row.kind == "context"}
        reviewed_hashes: defaultdict[int | None, set[str]] = defaultdict(set)
        later_by_position: defaultdict[Hashable, list[AnchoredDecision]] = defaultdict(list)
        decisions = []
        for sequence, (row, anchor) in reversed(list(enumerate(relevant))):
            if row.kind == "dismissal":
                reviewed_hashes[anchor.referenced_id].update(anchor.reviewed_hashes)
            elif row.kind != "context":
                decision = AnchoredDecision(row, _add_context(anchor, contexts.get(row.decision_id)), sequence)
                later_decisions = later_by_position[_get_position(decision)]
                if not any(_supersedes(dossier, later, decision) for later in later_decisions):
                    decisions.append(decision)
                    if any(_is_legacy_dismissal(dossier, later) for later in later_decisions):
                        reviewed_hashes[row.decision_id].update(dossier.documents_by_hash)
                later_decisions.append(decision)
        return cls(decisions[::-1], dict(reviewed_hashes))


def _is_relevant(dossier: Dossier, row: Decision, anchor: Anchor) -> bool:
    # A redaction or question applies in every dossier that has or had its file, a keep only where it was made.
    return anchor.dossier_id == dossier.dossier_id or (
        row.value not in (VERDICT_KEEP, VERDICT_DISMISS) and dossier.has_or_had_file(row.subject_id)
    )


def _add_context(anchor: Anchor, context: Anchor | None) -> Anchor:
    if not context:
        return anchor
    return replace(
        anchor, passages=context.passages, occurrence_count=context.occurrence_count, last_page=context.last_page
    )


def _get_position(decision: AnchoredDecision) -> Hashable:
    row, anchor = decision.row, decision.anchor
    words = (anchor.passages, anchor.occurrence_index) if row.kind == "words" else None
    return row.kind, row.subject_id, row.task, anchor.page, anchor.term, anchor.box, anchor.layout_fingerprint, words


def _supersedes(dossier: Dossier, later: AnchoredDecision, earlier: AnchoredDecision) -> bool:
    """Return True if `later` ends `earlier`, which has the same position, also in later versions of the file."""
    if earlier.is_question:
        return later.answers(earlier)
    if not earlier.is_redaction or _is_legacy_dismissal(dossier, later):
        return False
    if later.is_redaction:
        return later.anchor.is_legacy == earlier.anchor.is_legacy or later.row.kind == "withhold"
    if later.row.kind == "term":
        # Keeping a term uncovers its exact occurrences only. The rest, such as an e-mail address, stays redacted.
        return later.is_keep and later.anchor.is_legacy
    return later.is_keep and later.anchor.uncovers


def _is_legacy_dismissal(dossier: Dossier, decision: AnchoredDecision) -> bool:
    """Release 0.1.0 stored a dismissal as a keep on the replaced file."""
    return decision.is_keep and decision.anchor.is_legacy and decision.row.subject_id not in dossier.documents_by_hash
