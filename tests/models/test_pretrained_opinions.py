"""Tests of the pretrained opinion model and the context of a sentence."""

import duckdb
import polars as pl
import pytest

from quote_lake.core.labels import LABELS_BY_TASK
from quote_lake.models.tasks.opinion.context import CONTEXT_SQL, build_context_rows
from quote_lake.models.tasks.opinion.pretrained import PRETRAINED_CLASSIFIER
from quote_lake.redaction.opinion_scoring import OpinionScorer

LABELS = list(LABELS_BY_TASK["opinion"])


def predict_scores(rows):
    return PRETRAINED_CLASSIFIER.predict_scores(PRETRAINED_CLASSIFIER.build_state(LABELS), rows, None)


@pytest.mark.parametrize(
    ("text", "is_opinion"),
    [
        ("Een tweede loket is m.i. niet nodig en veel te duur.", True),
        ("Wij adviseren u de haven niet te verkopen.", True),
        ("In my opinion the harbour plan is too risky.", True),
        ("De vergunning is op 3 mei verleend.", False),
        ("Please find the signed contract attached.", False),
    ],
)
def test_dutch_and_english_sentences_are_classified_without_context(text, is_opinion):
    assert (LABELS[predict_scores(pl.DataFrame({"text": [text]})).argmax()] != "none") == is_opinion


def test_document_kind_and_neighbours_change_the_score():
    def compute_score(neighbour, head):
        rows = build_context_rows(["De aanvraag moet zorgvuldig worden getoetst.", neighbour], "document", head)
        return predict_scores(rows)[0, LABELS.index("advice")]

    fact, opinion = "De brief is op 3 mei verzonden.", "Ik vind dit echt een slecht plan."
    assert compute_score(fact, "Circulaire") < compute_score(fact, "Memo") < compute_score(opinion, "Memo")


def test_review_without_a_champion_uses_the_pretrained_model():
    sentences = ["Wmb is dit een prima compromis.", "De vergunning is op 3 mei verleend."]
    scores = OpinionScorer(None, None).score_sentences(sentences, "email", "")
    assert [bool(kinds) for kinds, _ in scores] == [True, False]


def test_context_of_an_unreleased_document_equals_that_in_the_lake():
    sentences = [f"Zin {index}." for index in range(20)]
    text, db = " ".join(sentences * 3), duckdb.connect()
    db.execute("create table documents as select 'a' as document_id, 'email' as kind, ? as text", [text])
    db.execute(
        """create table quotes as select range as quote_id, range as char_start, 'a' as document_id, 'wob' as source,
        'Zin ' || range || '.' as text from range(20)"""
    )
    expected = db.sql(f"select * exclude (quote_id) from ({CONTEXT_SQL}) order by quote_id").fetchall()
    assert build_context_rows(sentences, "email", text).drop("text").rows() == expected
