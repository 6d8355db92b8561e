"""A seeded simulation of the prediction-powered intervals in SQL, with one party per trial."""

from hashlib import md5

import numpy as np
import polars as pl
import pytest

LABELS = np.array(["for", "against", "neutral", "unrelated"])
TRIAL_COUNT = 250
QUOTES_PER_TRIAL = 400
CONFUSION_MATRIX = np.array([[0.9, 0.05, 0.05], [0.45, 0.45, 0.1], [0.55, 0.1, 0.35], [0.7, 0.1, 0.2]])
"""Row i is the distribution of predictions for true label i. The classifier is biased towards `for`."""


def simulate_audit(database, shares, audit_size, has_model=True, has_selected_labels=False):
    """Return the intervals' coverage and mean width, and the bias before and after correction.

    With `has_selected_labels`, half of the quotes that are truly `for` also have a label outside the sample.
    """
    rng = np.random.default_rng(7)
    truth = rng.choice(len(shares), TRIAL_COUNT * QUOTES_PER_TRIAL, p=shares)
    predicted = (rng.random(len(truth))[:, None] > CONFUSION_MATRIX.cumsum(axis=1)[truth]).sum(axis=1)
    ids = [str(number) for number in range(len(truth))]
    population = pl.DataFrame({"quote_id": ids, "truth": LABELS[truth], "predicted": LABELS[predicted]}).with_columns(
        party=pl.int_range(pl.len()) // QUOTES_PER_TRIAL,
        rank=pl.Series([md5(f"{quote_id}tax".encode()).hexdigest() for quote_id in ids]),
    )
    database.db.register("population", population)
    database.db.execute(f"""
        insert into quotes by name
        select quote_id, party, 'news' as source, false as is_off_topic, false as is_chair from population;
        insert into targets by name select 'tax' as target, 'money' as topic;
        insert into quote_topics by name select quote_id, 'money' as topic, 'quote' as found_by from population;
        insert into stance_predictions by name
        select quote_id, 'tax' as target, predicted as text_only_label, true as is_validated
        from population where {has_model};
        insert into labels by name
        select quote_id, 'stance' as task, 'tax' as target, truth as label, 'human' as origin, true as is_audit
        from population order by rank limit {TRIAL_COUNT * audit_size};
        insert into labels by name
        select quote_id, 'stance' as task, 'tax' as target, truth as label, 'human' as origin
        from population anti join labels using (quote_id)
        where {has_selected_labels} and truth = 'for' and quote_id::int % 2 = 0""")
    return database.fetch_rows("""
        with truths as (
            select party, label, avg((truth = label)::int) as truth, avg((predicted = label)::int) as uncorrected
            from population, unnest(['for', 'against', 'neutral']) as _(label)
            where population.truth <> 'unrelated'
            group by all
        )
        select
            avg((truth between share_low - 1e-6 and share_high + 1e-6)::int), avg(share_high - share_low),
            avg(uncorrected - truth) filter (label = 'for'), avg(share - truth) filter (label = 'for')
        from stance_by_party
        join truths using (party, label)
        where share_low is not null""")[0]


@pytest.mark.parametrize(
    ("shares", "audit_size"), [((0.35, 0.4, 0.25), 20), ((0.35, 0.4, 0.25), 80), ((0.05, 0.85, 0.1), 40)]
)
def test_intervals_cover_the_truth_under_a_biased_classifier(database, shares, audit_size):
    coverage, width, bias_before, bias_after = metrics = simulate_audit(database, shares, audit_size)
    print(f"{shares}, {audit_size} audited:", *(f"{metric:.3f}" for metric in metrics))
    assert 0.93 <= coverage <= 0.98
    assert width < 2 / audit_size**0.5
    assert bias_before > 0.25 and abs(bias_after) < 0.015


@pytest.mark.parametrize("has_model", [True, False])
def test_intervals_cover_the_truth_with_unrelated_quotes_and_selected_labels(database, has_model):
    metrics = simulate_audit(database, (0.21, 0.24, 0.15, 0.4), 50, has_model, has_selected_labels=True)
    print(f"has_model={has_model}:", *(f"{metric:.3f}" for metric in metrics))
    coverage, width, _, bias_after = metrics
    assert 0.93 <= coverage <= 0.98 and width < 0.35 and abs(bias_after) < 0.015
