"""Tests of the bundled Danish student, alone and combined with a lake's labels. The statements are invented."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from quote_lake.models.classifiers.base import flatten_state, unflatten_state
from quote_lake.models.classifiers.student_model import (
    STANCE_LABELS,
    compute_student_scores,
    load_student,
    select_target_stance,
)
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.datasets.schema import conform_to_schema
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.registry import find_candidate, find_task
from quote_lake.settings.models import ModelSettings
from quote_lake.storage.lake import Lake
from tests.support.lakes import query_lake, run_job
from tests.support.models import open_model_context
from training.stance.fitting import fit_student

STANCE = find_task("stance", "da")
TIGHTEN = "Vi skal stramme udlændingepolitikken, og kriminelle udlændinge skal udvises og sendes hjem"
LOOSEN = "Det er umenneskeligt, at regeringen sender flygtninge og deres børn ud i fattigdom"
COOPERATE = "Vi har brug for en fælles europæisk løsning, hvor EU fordeler flygtninge mellem landene"
ARTICLE = f"""Uenighed om flygtninge

Debatten om udlændinge fortsætter på Christiansborg, og politikerne er stadig meget uenige om vejen frem.

- {TIGHTEN}, siger Karla Vinding (V).

- {LOOSEN}, siger Otto Lyngby (EL).

- {COOPERATE}, siger Ida Krogsgaard (S).
"""
FEATURES = FeatureProvider(ModelSettings())


@pytest.fixture(scope="module")
def unlabelled_lake(tmp_path_factory, encoder):
    lake = Lake.from_home(tmp_path_factory.mktemp("student")).create_directories()
    lake.settings_file.write_text(f"[run]\nworkers = 1\n[models]\nencoder = '{encoder}'\n")
    run_job(lake, {"news/debate.txt": ARTICLE}, "nightly")
    return lake


@pytest.fixture
def corpus(unlabelled_lake):
    with open_model_context(unlabelled_lake) as context:
        yield TrainingCorpus(context.warehouse, context.create_feature_provider(), STANCE, "da")


def build_rows(texts, target):
    return conform_to_schema(pl.DataFrame({"text": texts, "target": target, "language": "da"}))


def test_lake_without_labels_gets_a_target_and_an_unvalidated_stance(unlabelled_lake):
    sql = """select speaker_name, target, text_only_label, model, is_validated
        from quotes join stance_predictions using (quote_id) order by 1"""
    assert query_lake(unlabelled_lake, sql) == [
        ("Ida Krogsgaard", "centralization", "for", "bundled_student", False),
        ("Karla Vinding", "national_policy", "for", "bundled_student", False),
        ("Otto Lyngby", "national_policy", "against", "bundled_student", False),
    ]


def test_student_needs_labels_for_another_language_topic_or_definition(corpus, monkeypatch):
    classifier = find_candidate(STANCE, "bundled_student")
    assert classifier.can_predict_without_labels("immigration", corpus)
    assert not classifier.can_predict_without_labels("immigration", replace(corpus, language="nl"))
    assert not classifier.can_predict_without_labels("wolves", corpus)
    monkeypatch.setitem(load_student("da"), "for_means", np.array(["wants looser rules", "wants to leave the EU"]))
    assert not classifier.can_predict_without_labels("immigration", corpus)


@pytest.mark.parametrize(("target", "has_student"), [("national_policy", True), ("culling", False)])
def test_lake_labels_outweigh_the_student_and_the_state_holds_its_weights(corpus, target, has_student):
    classifier = find_candidate(STANCE, "bundled_student")
    rows = build_rows([TIGHTEN, LOOSEN] * 10, target).with_columns(y=pl.Series([0, 1] * 10), fold=0)
    state = unflatten_state(flatten_state(classifier.fit(rows, ["against", "for"], corpus)))
    assert ("student" in state) == has_student
    assert classifier.predict_scores(state, rows[:2], corpus.features).argmax(axis=1).tolist() == [0, 1]


def test_null_target_is_the_most_related_one_and_an_unknown_target_is_uniform():
    student, rows = load_student("da"), build_rows([COOPERATE] * 3, ["centralization", None, "culling"])
    stance = select_target_stance(student, compute_student_scores(student, rows, FEATURES), rows)
    assert stance[1] == pytest.approx(stance[0]) and STANCE_LABELS[stance[0].argmax()] == "for"
    assert stance[2] == pytest.approx(1 / 3)


def test_fitted_student_recovers_its_labels_and_party_positions():
    texts, labels = [LOOSEN, TIGHTEN, COOPERATE, "Toget kører til tiden"], [*STANCE_LABELS, "unrelated"]
    rows = pl.DataFrame({"text": texts * 20, "policy": labels * 20, "position": [-1.0, 1.0, 0.0, 0.0] * 20})
    student = fit_student(rows, rows, ["policy"], "da") | {"targets": np.array(["policy"])}
    scores = compute_student_scores(student, rows[:4], FEATURES)
    assert scores.stance[:3, 0].argmax(axis=1).tolist() == [0, 1, 2]
    assert scores.relatedness[:, 0].round().tolist() == [1, 1, 1, 0]
    assert scores.party_axis[:, 0].round().tolist() == [-1, 1, 0, 0]
