"""Compare the rules with the tagger on held-out articles."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quote_lake.models.tagger.examples import SPAN_FIELDS, FieldSpans, TaggerExample

TEST_ARTICLE_MODULUS = 3
"""One article in this many is held out."""
BOOTSTRAP_SAMPLE_COUNT = 1000


@dataclass(frozen=True)
class TaggerSplit:
    training_examples: Sequence[TaggerExample]
    test_examples: Sequence[TaggerExample]
    is_validated: bool

    @property
    def correction_count(self) -> int:
        return sum(len(example.human_spans) for example in self.test_examples)


def split_examples(examples: Sequence[TaggerExample], min_labels: int) -> TaggerSplit:
    """Split `examples` by article. The split is validated if its test articles have `min_labels` corrections.

    Users mostly mark errors, so whole reviewed articles are scored: an uncorrected span counts as correct.
    """
    held_out = [example for example in examples if int(example.document_id, 16) % TEST_ARTICLE_MODULUS == 0]
    training_examples = [example for example in examples if int(example.document_id, 16) % TEST_ARTICLE_MODULUS]
    is_validated = sum(len(example.human_spans) for example in held_out) >= min_labels
    return TaggerSplit(
        training_examples, [example for example in held_out if example.is_reviewed or not is_validated], is_validated
    )


def count_span_matches(examples: Sequence[TaggerExample], predicted_spans: Sequence[FieldSpans]) -> np.ndarray:
    """Return the numerator and denominator of F1 by article and field.

    These are twice the correct spans, and the predicted plus the reference spans.
    """
    article_indices = {
        document_id: index
        for index, document_id in enumerate(dict.fromkeys(example.document_id for example in examples))
    }
    counts = np.zeros((len(article_indices), len(SPAN_FIELDS), 2))
    for example, spans in zip(examples, predicted_spans, strict=True):
        for column, field in enumerate(SPAN_FIELDS):
            expected, predicted = example.reference_spans.get(field), spans.get(field)
            counts[article_indices[example.document_id], column] += (
                2 * (bool(predicted) and predicted == expected),
                bool(expected) + bool(predicted),
            )
    return counts


def compute_span_metrics(counts: np.ndarray) -> dict[str, float]:
    """Return the overall and per-field F1 of `counts`, omitting a field without reference or predicted spans."""
    totals = zip(SPAN_FIELDS, counts.sum(0), strict=True)
    field_metrics = {f"{field}_f1": float(_compute_f1(total)) for field, total in totals if total.any()}
    return {"f1": float(_compute_f1(counts.sum((0, 1)))), **field_metrics}


def compute_span_win_rate(challenger: np.ndarray, reference: np.ndarray) -> float:
    """Return the share of paired bootstrap samples of articles in which `challenger` has the higher F1."""
    samples = np.random.default_rng(0).integers(len(reference), size=(BOOTSTRAP_SAMPLE_COUNT, len(reference)))
    challenger_f1, reference_f1 = (_compute_f1(counts.sum(1)[samples].sum(1)) for counts in (challenger, reference))
    return float((challenger_f1 > reference_f1).mean())


def _compute_f1(counts: np.ndarray) -> np.ndarray:
    # Separate statements, because mypy takes minutes to resolve numpy's overloads in one nested expression.
    denominators: np.ndarray = np.maximum(counts[..., 1], 1)
    scores: np.ndarray = counts[..., 0] / denominators
    return scores
