"""The decisions on the words of one document, in one layer.

Redactions accumulate: a word stays redacted while any decision covers it, and no decision wins by being later. Only a
keep that was made on redacted text removes a redaction, and only from the words that it names.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from quote_lake.redaction.anchors import AnchoredDecision
from quote_lake.redaction.dossier import group_into_spans
from quote_lake.redaction.matching import WordSpan


class _Redaction(NamedTuple):
    decision: AnchoredDecision
    span: WordSpan


@dataclass
class DecisionLayer:
    """The dictionaries are keyed by word index, and their lists are oldest first."""

    redactions: dict[int, list[_Redaction]] = field(default_factory=dict)
    questions: dict[int, list[AnchoredDecision]] = field(default_factory=dict)
    direct_keeps: dict[int, AnchoredDecision] = field(default_factory=dict)
    """The keeps that were made on these very words, or on a copy of their message."""
    inherited_keeps: dict[int, AnchoredDecision] = field(default_factory=dict)
    """The keeps that were made on an earlier version of the file."""
    repeated_spans: set[WordSpan] = field(default_factory=set)
    """The spans that may repeat hidden text. They are suggestions that only a direct keep settles."""
    repeated_indexes: dict[int, int] = field(default_factory=dict)
    """The words of `repeated_spans`, each with the lowest `sequence` that such a keep can have."""

    def apply_decision(self, span: WordSpan, decision: AnchoredDecision, is_direct: bool) -> None:
        """Apply `decision` to `span`. `is_direct` is False if it was made on another version of these words."""
        for index in span.indexes:
            if index in self.questions:
                self.questions[index] = [asked for asked in self.questions[index] if not decision.answers(asked)]
            if decision.is_question:
                self.questions.setdefault(index, []).append(decision)
            elif decision.is_redaction:
                self.redactions.setdefault(index, []).append(_Redaction(decision, span))
            else:
                (self.direct_keeps if is_direct else self.inherited_keeps)[index] = decision
                if is_direct and decision.anchor.uncovers and index in self.redactions:
                    self.redactions[index] = [
                        redaction for redaction in self.redactions[index] if not _is_lifted(redaction, decision, span)
                    ]

    def add_repetition(self, span: WordSpan, min_sequence: int) -> None:
        self.repeated_spans.add(span)
        for index in span.indexes:
            self.repeated_indexes[index] = max(min_sequence, self.repeated_indexes.get(index, 0))

    def iter_redactions(self) -> Iterator[tuple[int, AnchoredDecision]]:
        """Yield each word index with every decision that redacts it, oldest first."""
        return ((index, redaction.decision) for index, stack in self.redactions.items() for redaction in stack)

    def find_redaction(self, index: int) -> AnchoredDecision | None:
        return stack[-1].decision if (stack := self.redactions.get(index)) else None

    def find_keep(self, index: int) -> AnchoredDecision | None:
        """Return the keep that settles a suggestion on the word at `index`."""
        keep = self.direct_keeps.get(index)
        if index not in self.repeated_indexes:
            return keep or self.inherited_keeps.get(index)
        return keep if keep and keep.sequence >= self.repeated_indexes[index] else None

    def find_decision(self, index: int) -> AnchoredDecision | None:
        """Return the decision that determines the state of the word at `index`."""
        questions = self.questions.get(index)
        return questions[-1] if questions else self.find_redaction(index) or self.find_keep(index)

    def list_questions(self, span: WordSpan) -> list[AnchoredDecision]:
        return [question for index in span.indexes for question in self.questions.get(index, ())]

    def list_unredacted_spans(self, span: WordSpan) -> list[WordSpan]:
        return group_into_spans(index for index in span.indexes if not self.find_redaction(index))

    def list_open_spans(self, excluded_indexes: Collection[int]) -> list[WordSpan]:
        """Return the spans that are redacted or asked about, split by decision so that each can be kept alone."""
        indexes_by_decision = defaultdict(list)
        for index in self.redactions.keys() | self.questions.keys():
            if index not in excluded_indexes and (decision := self.find_decision(index)) and not decision.is_keep:
                indexes_by_decision[decision].append(index)
        return [span for indexes in indexes_by_decision.values() for span in group_into_spans(indexes)]


def _is_lifted(redaction: _Redaction, keep: AnchoredDecision, span: WordSpan) -> bool:
    # Keeping the term "Delft" uncovers neither a longer term nor words that someone redacted in one position.
    return keep.row.kind != "term" or (redaction.decision.row.kind == "term" and span.contains(redaction.span))
