"""Tests of folds, metrics, the ridge solver, calibration and promotion."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score

from quote_lake.models.classifiers import linear
from quote_lake.models.datasets.schema import conform_to_schema
from quote_lake.models.evaluation import calibration, folds, metrics, promotion
from quote_lake.models.evaluation.comparison import Trial
from quote_lake.models.registry import CLASSIFIERS

ROW_STRATEGY = st.tuples(st.integers(0, 200), st.integers(0, 40), st.sampled_from("abc"))


def build_folds(texts, **columns):
    return folds.assign_folds(conform_to_schema(pl.DataFrame({"text": texts, "label": "a", **columns})), tuple(columns))


@given(st.lists(ROW_STRATEGY, min_size=30, max_size=80))
def test_no_story_or_text_spans_two_folds(rows):
    frame = pl.DataFrame(
        [(f"text {text_id}", f"story {story_id}", label) for text_id, story_id, label in rows],
        ["text", "story", "label"],
        orient="row",
    )
    assigned = folds.assign_folds(conform_to_schema(frame), ("story",))
    assert assigned.group_by("text").agg(pl.col("fold").n_unique())["fold"].max() == 1
    if assigned["group"].n_unique() < assigned["text"].n_unique():
        assert assigned.group_by("story").agg(pl.col("fold").n_unique())["fold"].max() == 1


def test_edited_copies_of_a_statement_share_a_group():
    edited = [
        "Og vi vil ikke have ulve på heden, så længe der går får.",
        "Vi vil ikke have ulve på heden så længe der er lam",
    ]
    groups = build_folds([*edited, "Helt andre ord", "HELT andre ord!", *"abcdef"])["group"]
    assert groups[0] == groups[1] != groups[2] == groups[3]


def test_few_assemblies_get_one_fold_each_and_a_single_assembly_is_split_by_sitting():
    texts, sittings = list("abcdefgh"), list("11223344")
    assert build_folds(texts, assembly=list("xxxxyyzz"), story=sittings)["fold"].to_list() == [0, 0, 0, 0, 1, 1, 2, 2]
    assert build_folds(texts, assembly=list("xxxxxxxx"), story=sittings)["fold"].to_list() == [0, 0, 1, 1, 2, 2, 3, 3]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_macro_f1_matches_scikit_learn_on_the_labels_present(pairs):
    y, predicted = np.array(pairs).T
    assert metrics.compute_macro_f1(y, predicted) == pytest.approx(
        f1_score(y, predicted, labels=np.unique(y), average="macro")
    )


@pytest.mark.parametrize("count", [50, linear.MAX_EXPLICIT_KERNEL_ROWS + 1])
def test_ridge_solver_matches_scikit_learn(count):
    rng = np.random.default_rng(0)
    targets, weights = rng.normal(size=(count, 2)), rng.uniform(0.1, 2, count)
    x = (rng.normal(size=(count, 40)) / np.arange(1, 41)).astype(np.float32)
    coefficients = x.T @ linear.solve_ridge_dual(linear.build_kernel([x]), targets, weights[:, None], 3.0)
    assert coefficients == pytest.approx(Ridge(3.0, fit_intercept=False).fit(x, targets, weights).coef_.T, abs=1e-4)


def test_calibration_recovers_the_true_probabilities_from_overconfident_scores():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(5000, 3))
    expected = calibration.apply_calibration(np.array([1, 1.5, 0, -1]), logits)
    y = (rng.random((5000, 1)) > expected.cumsum(axis=1)).sum(axis=1)
    actual = calibration.apply_calibration(calibration.fit_calibration(20 * logits, y), 20 * logits)
    assert np.abs(actual - expected).mean() < 0.02


def build_trial(name, error_indices):
    """Return a trial of candidate `name` on 200 rows that mispredicts those at `error_indices`."""
    labels = ["for", "against"] * 100
    predicted = [labels[index - 1] if index in error_indices else label for index, label in enumerate(labels)]
    rows = pl.DataFrame({"label": labels, "predicted": predicted, "group": range(200), "is_scored": True})
    return Trial(CLASSIFIERS[name], rows.with_columns(probability=1.0), {}, {})


def test_promotion_requires_a_paired_win_not_only_a_higher_score():
    champion, marginally_better, consistently_better = (
        build_trial("text", range(40)),
        build_trial("cnn", range(100, 138)),
        build_trial("bilstm", range(35)),
    )
    assert promotion.select_winner([champion, marginally_better], champion, 0.8) is champion
    assert promotion.select_winner([champion, marginally_better], None, 0.8) is marginally_better
    assert promotion.select_winner([champion, consistently_better], champion, 0.8) is consistently_better


def test_baseline_is_promoted_if_no_challenger_reliably_outperforms_it():
    champion, baseline = build_trial("text", range(90)), build_trial("bag_of_words", range(40))
    assert promotion.select_winner([champion, baseline, build_trial("cnn", range(100, 138))], champion, 0.8) is baseline
