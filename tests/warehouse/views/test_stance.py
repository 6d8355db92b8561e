"""The stance views and the coverage view."""

from datetime import date
from hashlib import md5

import pytest
from pytest import approx

FOR_SHARE_SQL = "select share, share_low, method, labelled, predicted from stance_by_party where label = 'for'"


@pytest.fixture
def topic_database(database):
    database.insert_row("input.settings", section="models", name="min_labels", value="12")
    database.insert_row("topics", topic="money")
    database.insert_row("targets", topic="money", target="tax")
    return database


def sort_by_audit_rank(ids):
    return sorted(ids, key=lambda quote_id: md5(f"{quote_id}tax".encode()).hexdigest())


def insert_audit_labels(database, ids, label):
    for quote_id in ids:
        database.insert_label(quote_id, label, is_audit=True)


def test_share_without_audit_sample_is_uncorrected_and_has_no_interval(database):
    database.insert_row("targets", target="tax", topic="money", for_means="wants more tax", against_means="wants less")
    selected_ids = database.insert_stances(40, "for", "model", party="Hill")[:20]
    for quote_id in selected_ids:
        database.insert_label(quote_id, "against")
    database.insert_stances(10, "against", "imported", party="Hill")
    assert database.fetch_rows(FOR_SHARE_SQL) == [(0.4, None, "uncorrected", 30, 20)]
    assert database.fetch_rows("select distinct for_means, against_means from stance_by_party") == [
        ("wants more tax", "wants less")
    ]


@pytest.mark.parametrize(
    ("predicted_count", "is_validated", "expected"),
    [(19, False, (None, "unvalidated")), (8, True, (None, "too few quotes")), (9, True, (0.9, "uncorrected"))],
)
def test_share_of_predictions_needs_validation_and_ten_quotes(database, predicted_count, is_validated, expected):
    database.insert_stances(predicted_count, "for", "model", is_validated=is_validated, party="Hill")
    database.insert_stances(1, "against", "rule", party="Hill")
    sql = "select share, method, quotes from stance_by_party where label = 'for'"
    assert database.fetch_rows(sql) == [(*expected, predicted_count)]


def test_audit_without_a_model_gives_an_interval_and_ignores_unrelated_quotes(topic_database):
    sample = sort_by_audit_rank(topic_database.insert_topic_quotes(100, party="Hill"))[:30]
    for ids, label in ((sample[:10], "unrelated"), (sample[10:25], "for"), (sample[25:], "against")):
        insert_audit_labels(topic_database, ids, label)
    sql = "select share, share_low, share_high, method, labelled, audited from stance_by_target where label = 'for'"
    assert topic_database.fetch_rows(sql) == [
        (0.75, approx(0.57, abs=0.01), approx(0.88, abs=0.01), "audit only", 20, 20)
    ]
    assert topic_database.fetch_rows("select count(*) from stances") == [(20,)]
    assert topic_database.fetch_rows("select count(*) from quote_targets where is_in_frame") == [(100,)]


def test_corrected_share_is_at_least_what_labels_outside_the_sample_prove(database):
    ids = sort_by_audit_rank(database.insert_stances(50, "for", "model", party="Hill"))
    insert_audit_labels(database, ids[:10], "against")
    for quote_id in ids[20:]:
        database.insert_label(quote_id, "for")
    assert database.fetch_rows(FOR_SHARE_SQL) == [(0.6, 0.6, "prediction-powered", 40, 10)]
    assert database.fetch_rows("select sum(share), max(share_high) from stance_by_party") == [(approx(1), 0.6)]


def test_audit_frame_has_the_quotes_that_coverage_counts_and_labels_do_not_widen_it(topic_database):
    topic_database.insert_topic_quotes(3)
    topic_database.insert_topic_quotes(2, "label", source="labels")
    topic_database.insert_topic_quotes(1, is_chair=True)
    document_matches = topic_database.insert_topic_quotes(4, "document")
    assert topic_database.fetch_rows("select source, quotes from coverage") == [("news", 3)]
    insert_audit_labels(topic_database, document_matches[:1], "for")
    assert topic_database.fetch_rows("select count(*) from quote_targets where is_in_frame") == [(3,)]


def test_audit_corrects_share_until_new_quotes_make_the_sample_incomplete(database):
    sample = sort_by_audit_rank(database.insert_stances(60, "for", "model", party="Hill"))[:20]
    insert_audit_labels(database, sample[:5], "for")
    insert_audit_labels(database, sample[5:], "against")
    ((share, low, method, *_),) = database.fetch_rows(FOR_SHARE_SQL)
    assert (share, method) == (0.25, "prediction-powered") and 5 / 60 < low < 0.25
    assert database.fetch_rows("select sum(share) from stance_by_party") == [(approx(1),)]
    database.insert_stances(60, "for", "model", party="Hill")
    assert database.fetch_rows(FOR_SHARE_SQL) == [(0.875, None, "uncorrected", 20, 100)]


def test_audit_labels_out_of_rank_order_do_not_correct_shares(database):
    insert_audit_labels(database, database.insert_stances(60, "for", "model", party="Hill")[:20], "against")
    assert database.fetch_rows("select distinct method from stance_by_party") == [("uncorrected",)]


def test_a_party_with_few_audited_quotes_gets_no_interval(database):
    ids = database.insert_stances(50, "for", "model", party="Hill") + database.insert_stances(
        8, "for", "model", party="Dale"
    )
    insert_audit_labels(database, sort_by_audit_rank(ids)[:25], "for")
    rows = database.fetch_rows("select distinct party, method from stance_by_party order by party")
    assert rows == [("Dale", "too few quotes"), ("Hill", "prediction-powered")]


def test_human_label_overrides_imported_and_labelled_stance_includes_duplicates(database):
    (original_id,) = database.insert_stances(1, "for", "imported", party="Hill")
    database.insert_stances(1, "for", "imported", party="Hill", duplicate_of=original_id)
    database.insert_stances(1, "for", "rule", party="Hill")
    database.insert_label(database.insert_stances(1, "for", "imported", party="Hill")[0], "against")
    assert database.fetch_rows("select label, quotes from labelled_stance") == [("against", 1), ("for", 2)]
    assert database.fetch_rows("select label, quotes from stance_by_party where quotes > 0") == [
        ("against", 1),
        ("for", 2),
    ]


def test_bills_with_the_same_number_are_separate(database):
    for year, label in ((2019, "for"), (2020, "against")):
        database.insert_row("sitting_bills", document_id=str(year), target="議案第1号", bill_id=f"b{year}")
        database.insert_row("bills", bill_id=f"b{year}", year=year)
        database.insert_stances(2, label, "rule", target="議案第1号", source="minutes", document_id=str(year))
    assert database.fetch_rows("select year, label from stance_by_bill where share = 1") == [
        (2019, "for"),
        (2020, "against"),
    ]


def test_stance_over_time_is_by_quarter(database):
    database.insert_stances(1, "for", said_on="2020-03-31", party="Hill")
    database.insert_stances(1, "against", said_on="2020-04-01", party="Dale")
    assert database.fetch_rows("select quarter, share from stance_over_time where label = 'for'") == [
        (date(2020, 1, 1), 1),
        (date(2020, 4, 1), 0),
    ]


def test_party_outlier_is_listed_with_an_opposing_quote(database):
    database.insert_stances(9, "for", speaker="Ane", party="Hill")
    database.insert_stances(1, "against", speaker="Bo", party="Hill", text="Nej tak.")
    database.insert_stances(2, "against", "model", speaker="Cai", party="Hill")
    database.insert_stances(5, "against", speaker="Dan", party="Dale")
    sql = "select speaker_name, party_line, labelled, predicted, text from party_outliers"
    assert database.fetch_rows(sql) == [("Bo", "for", 1, 0, "Nej tak.")]


def test_predicted_dissent_is_queued_and_named_only_with_a_label_and_a_party_line(database):
    database.insert_stances(60, "for", "model", speaker="Ane", party="Hill")
    dissent_ids = database.insert_stances(4, "against", "model", speaker="Bo", party="Hill")
    assert database.fetch_rows("select quote_id from stances_to_verify order by priority") == [
        (quote_id,) for quote_id in dissent_ids
    ]
    assert database.fetch_rows("from party_outliers") == []
    database.insert_label(dissent_ids[0], "against")
    assert database.fetch_rows("from party_outliers") == []
    for quote_id in sort_by_audit_rank(row[0] for row in database.fetch_rows("select quote_id from quotes"))[:15]:
        database.insert_label(quote_id, "against" if quote_id in dissent_ids else "for", is_audit=True)
    assert database.fetch_rows("select speaker_name, party_line from party_outliers") == [("Bo", "for")]


def test_labels_on_dissenters_do_not_invert_the_party_line(database):
    database.insert_stances(30, "for", "model", speaker="Ane", party="Hill")
    database.insert_stances(1, "for", speaker="Bo", party="Hill")
    database.insert_stances(5, "against", speaker="Cai", party="Hill")
    assert database.fetch_rows("from party_outliers") == []


@pytest.mark.parametrize(
    ("labels", "origin", "changes"),
    [
        ("ffaa", "human", 1),
        ("fafa", "human", 0),
        ("fffa", "human", 0),
        ("ffaa", "model", 0),
        ("fffffaaaaa", "model", 0),
    ],
)
def test_stance_change_requires_enough_quotes_before_and_after(database, labels, origin, changes):
    for month, letter in enumerate(labels, start=1):
        label = {"f": "for", "a": "against"}[letter]
        database.insert_stances(1, label, origin, speaker="Ane", said_on=date(2020, month, 1), text=label)
    rows = database.fetch_rows("select label_before, month(last_before), text_before, text_after from changed_minds")
    assert rows == [("for", len(labels) // 2, "for", "against")] * changes
    queued_count = 10 if len(labels) == 10 else 0
    assert database.fetch_rows("select count(*) from stances_to_verify where reason = 'change'") == [(queued_count,)]


def test_stances_without_target_yield_no_outliers_or_stance_changes(database):
    database.insert_stances(9, "for", target=None, speaker="Bo", party="Hill")
    for month, label in enumerate(("for", "for", "against", "against"), start=1):
        database.insert_stances(1, label, target=None, speaker="Ane", party="Hill", said_on=date(2020, month, 1))
    assert database.fetch_rows("from changed_minds") == database.fetch_rows("from party_outliers") == []


def test_unnamed_speakers_are_shown_as_unknown(database):
    database.insert_stances(2, "for")
    assert database.fetch_rows("select speaker_name, quotes from stance_by_speaker where label = 'for'") == [
        ("unknown", 2)
    ]


def test_coverage_reports_a_topic_without_a_target_or_quotes(topic_database):
    topic_database.insert_row("topics", topic="roads")
    assert topic_database.fetch_rows("select topic, missing from coverage") == [
        ("money", "quotes"),
        ("roads", "a target"),
    ]


def test_following_coverage_corrects_every_party(topic_database):
    ids = [
        quote_id
        for party, quote_count in (("Hill", 50), ("Dale", 25), ("Moor", 3))
        for quote_id in topic_database.insert_topic_quotes(quote_count, party=party)
    ]
    queue, steps = sort_by_audit_rank(ids), []
    while (step := topic_database.fetch_rows("select missing, labels_to_give from coverage")[0]) != (None, 0):
        missing, label_count = step
        assert 0 < label_count <= len(queue)
        insert_audit_labels(topic_database, queue[:label_count], "for")
        queue, steps = queue[label_count:], [*steps, missing]
    assert steps == ["labels", *["audit labels for parties"] * 3]
    assert topic_database.fetch_rows("select party, method from stance_by_party where label = 'for'") == [
        ("Dale", "audit only"),
        ("Hill", "audit only"),
        ("Moor", "labels only"),
    ]


def test_coverage_asks_for_an_audit_if_enough_labels_validated_no_model(topic_database):
    for quote_id in topic_database.insert_topic_quotes(40)[:20]:
        topic_database.insert_label(quote_id, "for")
    assert topic_database.fetch_rows("select missing, labels_to_give from coverage") == [("audit labels", 10)]
