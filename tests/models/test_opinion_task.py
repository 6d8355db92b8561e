"""Tests of the opinion task's label model, metrics, augmentation and bundled examples."""

import numpy as np
import polars as pl

from quote_lake.core.labels import LABELS_BY_TASK
from quote_lake.models.tasks.opinion.candidates import lemmatise_texts, paraphrase_rows
from quote_lake.models.tasks.opinion.task import compute_strict_and_flexible_metrics, load_bundled_examples
from quote_lake.models.tasks.opinion.weak_supervision import estimate_opinion_posterior


def test_label_model_estimates_rule_accuracy_from_agreement():
    rng = np.random.default_rng(0)
    is_opinion = rng.random(2000) < 0.3
    # Rules: two accurate ones, an accurate one that never matches a labelled row, and one that matches at random.
    rule_matches = rng.random((2000, 4)) < np.where(is_opinion[:, None], [0.7, 0.7, 0.7, 0.3], [0.05, 0.05, 0.05, 0.3])
    labelled_matches = rule_matches[:300] & [True, True, False, True]
    only_third, only_fourth = [False, False, True, False], [False, False, False, True]
    probabilities = estimate_opinion_posterior(
        np.vstack([only_third, only_fourth, rule_matches[300:]]), labelled_matches, is_opinion[:300]
    )
    assert probabilities[0] > 3 * probabilities[1]
    assert np.mean((probabilities[2:] > 0.5) == is_opinion[300:]) > 0.85


def test_one_detected_sentence_counts_for_its_span_only_in_flexible_recall():
    rows = pl.DataFrame(
        {
            "label": ["advice", "opinion", "none", "opinion", "opinion"],
            "predicted": ["none", "suggestion", "opinion", "none", "none"],
            "passage_id": ["a", "a", "a", "a", "b"],
            "char_start": range(5),
        }
    )
    metrics = compute_strict_and_flexible_metrics(rows)
    assert (metrics["strict_recall"], metrics["flexible_recall"], metrics["strict_precision"]) == (0.25, 0.5, 0.5)


def test_lemmatisation_and_paraphrasing_change_the_text():
    assert lemmatise_texts(["Wij vonden de bruggen lelijk."])[0].endswith("vinden de brug lelijk.")
    rows = pl.DataFrame({"text": ["Het is erg lastig.", "Nee."], "label": ["opinion", "none"]})
    assert paraphrase_rows(rows).rows() == [("Het is heel ingewikkeld.", "opinion")]


def test_bundled_examples_cover_every_label_without_duplicates():
    assert set(load_bundled_examples()["label"]) == set(LABELS_BY_TASK["opinion"])
    assert load_bundled_examples()["text"].is_unique().all()
