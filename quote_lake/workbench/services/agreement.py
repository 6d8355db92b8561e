"""Inter-labeller agreement."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from quote_lake.schemas.inputs import Decision
from quote_lake.workbench.services.codings import group_codings


@dataclass(frozen=True)
class LabellerAgreement:
    """The agreement of two labellers on the quotes that both have labelled for `task` and `target`."""

    task: str
    target: str
    pairs: list[tuple[Decision, Decision]]

    @property
    def authors(self) -> list[str]:
        return [label.author for label in self.pairs[-1]]

    @property
    def disagreements(self) -> list[tuple[Decision, Decision]]:
        return [(first, second) for first, second in self.pairs if first.value != second.value]

    @property
    def observed_agreement(self) -> float:
        return 1 - len(self.disagreements) / len(self.pairs)

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa, or None if both labellers always gave the same single label."""
        first_counts, second_counts = (Counter(pair[side].value for pair in self.pairs) for side in (0, 1))
        chance_agreement = (
            sum(first_counts[label] * second_counts[label] for label in first_counts) / len(self.pairs) ** 2
        )
        return (self.observed_agreement - chance_agreement) / (1 - chance_agreement) if chance_agreement < 1 else None


def compute_agreements(labels: Iterable[Decision]) -> list[LabellerAgreement]:
    """Return the agreement per task, target and pair of labellers. Pooling targets would inflate kappa."""
    pairs = defaultdict(list)
    for coding in group_codings(labels):
        for (_, first), (_, second) in combinations(sorted(coding.independent_labels.items()), 2):
            pairs[first.task or "", first.target or "", first.author_key, second.author_key].append((first, second))
    return [LabellerAgreement(*key[:2], pairs[key]) for key in sorted(pairs)]
