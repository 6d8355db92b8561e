import pytest

from quote_lake.schemas.inputs import Decision
from quote_lake.workbench.services.agreement import compute_agreements


def build_label(quote_id, value, author):
    return Decision("label", quote_id, value, author, "polarity")


def test_agreement_is_cohens_kappa_on_latest_answer_of_each_author():
    answer_pairs = ["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15
    labels = [
        build_label(str(index), value, author)
        for index, pair in enumerate(answer_pairs)
        for value, author in zip(pair, "ab", strict=True)
    ]
    (agreement,) = compute_agreements([build_label("0", "n", "a"), *labels, build_label("unpaired", "y", "c")])
    assert (agreement.observed_agreement, agreement.kappa) == pytest.approx((0.7, 0.4))


def test_kappa_is_computed_per_target():
    """Pooled, these labels give kappa 0.6."""
    pairs_by_target = {"first": ["ff"] * 8 + ["fa", "af"], "second": ["aa"] * 8 + ["fa", "af"]}
    labels = [
        Decision("label", str(index), value, author, "stance", target)
        for target, pairs in pairs_by_target.items()
        for index, pair in enumerate(pairs)
        for value, author in zip(pair, ("ann" if index % 2 else "ANN", "bob"), strict=True)
    ]
    kappas = [(agreement.target, round(agreement.kappa, 2)) for agreement in compute_agreements(labels)]
    assert kappas == [("first", -0.11), ("second", -0.11)]


def test_adjudications_and_corrections_after_a_second_label_do_not_raise_agreement():
    answers = ["ann n audit", "ann y correction", "bob n second", "bob y correction", "eva y adjudication"]
    (agreement,) = compute_agreements(
        Decision("label", "0", value, author, "polarity", queue=queue)
        for author, value, queue in map(str.split, answers)
    )
    assert [(first.value, second.value) for first, second in agreement.pairs] == [("y", "n")]
