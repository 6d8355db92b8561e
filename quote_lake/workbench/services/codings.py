"""The labels that people gave to one quote for one task and target, and whether they conflict."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from quote_lake.schemas.inputs import Decision

ADJUDICATION_QUEUE = "adjudication"
CORRECTION_QUEUE = "correction"
"""The `queue` of a label given on a quote's page, which shows the other labels."""


@dataclass(frozen=True)
class Coding:
    decisions: list[Decision]
    """The active label decisions on one question, oldest first."""

    @property
    def coder_labels(self) -> dict[str, Decision]:
        """Each coder's latest label by `author_key`, in the order of the coders' first labels."""
        return {label.author_key: label for label in self.decisions if label.queue != ADJUDICATION_QUEUE}

    @property
    def independent_labels(self) -> dict[str, Decision]:
        """`coder_labels` without the corrections that were made with another coder's label in view."""
        labels: dict[str, Decision] = {}
        for label in self.decisions:
            has_seen_other = label.queue == CORRECTION_QUEUE and labels.keys() - {label.author_key}
            if label.queue != ADJUDICATION_QUEUE and not has_seen_other:
                labels[label.author_key] = label
        return labels

    @property
    def adjudication(self) -> Decision | None:
        return next((label for label in reversed(self.decisions) if label.queue == ADJUDICATION_QUEUE), None)

    @property
    def standing_label(self) -> Decision:
        """The label that the next run publishes, by the rule in sql/stage/decisions.sql."""
        return self.adjudication or next(iter(self.coder_labels.values()))

    @property
    def is_disputed(self) -> bool:
        """Whether a coder's label differs from `standing_label` and no adjudication has followed it."""
        open_labels = self.decisions[self.decisions.index(self.adjudication) :] if self.adjudication else self.decisions
        return any(
            label.value != self.standing_label.value and label in open_labels for label in self.coder_labels.values()
        )


def group_codings(labels: Iterable[Decision]) -> list[Coding]:
    """Group `labels`, which are ordered oldest first, by question."""
    by_question = defaultdict(list)
    for label in labels:
        by_question[label.question].append(label)
    return [Coding(decisions) for decisions in by_question.values()]
