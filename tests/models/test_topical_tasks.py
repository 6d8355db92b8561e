"""Topical tasks: passages, several targets, validation per source, independent topics and label-free candidates."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quote_lake.models.classifiers.base import Classifier
from quote_lake.models.context import ModelContext
from quote_lake.models.datasets import passages
from quote_lake.models.inference import update_predictions
from quote_lake.models.registry import TASKS
from quote_lake.models.tracking.champions import sync_champions
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.models.training import TrainingRequest, train_task
from quote_lake.schemas.inputs import Decision
from tests.support.models import FILLER_WORDS
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

SETTINGS = """
[models]
min_labels = 12
[topics.wolves]
search = "ulv*"
targets.culling = { for_means = "wants wolves shot", against_means = "wants them protected" }
targets.fences = { for_means = "wants fences", against_means = "wants none" }
[topics.ferry]
search = "færge*"
targets.new_ferry = { for_means = "wants a new ferry", against_means = "wants no new ferry" }
"""
PHRASES = {
    ("culling", "for"): "Jagt på ulve med riffel er nødvendig",
    ("culling", "against"): "Jagt på ulve med riffel er forkastelig",
    ("fences", "for"): "Hegn mod ulve omkring får er glimrende",
    ("fences", "against"): "Hegn mod ulve omkring får er spild",
}
PADDING = "Tak. " * 110
DIGRESSION = PADDING + "Skatten på biler er forkastelig. " * 40 + PADDING
LONG_TURN = (
    DIGRESSION + f"{PHRASES['culling', 'for']}. " * 26 + DIGRESSION + f"{PHRASES['fences', 'against']}. " * 26
).strip()


@dataclass(frozen=True)
class KeywordClassifier(Classifier):
    """Needs no labels on the ferry, and is no better than chance on wolves."""

    def can_predict_without_labels(self, scope, corpus):
        return scope == "ferry"

    def extend_labels(self, labels):
        return list(dict.fromkeys([*labels, "for", "against", "unrelated"]))

    def fit(self, rows, labels, corpus):
        return {"labels": np.array(labels)}

    def predict_scores(self, state, rows, features):
        answers = {"Ja": "for", "Nej": "against"}
        return np.array([state["labels"] == answers.get(text.split()[0], "unrelated") for text in rows["text"]], float)


def build_documents():
    news = [
        make_document("2020-01-01", make_quote(f"{target} {label}", "Ane Holm", f"{phrase} {word}."))
        for (target, label), phrase in PHRASES.items()
        for word in FILLER_WORDS[:8]
    ]
    # Only the word order tells these apart, which `characters` cannot see.
    news += [
        make_document("2020-01-01", make_quote(f"new_ferry {label}", f"Bo {word.title()}", f"{words} færge {word}"))
        for label, words in (("for", "Ja ikke Nej"), ("against", "Nej ikke Ja"))
        for word in FILLER_WORDS[:7]
    ]
    news.append(make_document("2020-01-01", make_quote("aside", "Cai Lund", "Jeg kom med færgen")))
    sitting = make_document("2020-01-01", make_quote("turn", "Dan Bak", LONG_TURN), kind="sitting")
    return assign_inbox_paths(*news) | assign_inbox_paths(sitting, source="minutes")


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Label the wolves and run, then label the ferry too and run. Return query results from after each run."""
    with (
        pytest.MonkeyPatch.context() as patch,
        open_warehouse(tmp_path_factory.mktemp("topical"), build_documents(), SETTINGS) as harness,
    ):
        patch.setitem(
            TASKS, "stance", [replace(TASKS["stance"][0], candidates=("characters", KeywordClassifier("key")))]
        )
        patch.setattr("quote_lake.models.classifiers.baselines.LinearBaselineClassifier.is_baseline", False)
        patch.setitem(TASKS, "subtopic", [replace(TASKS["subtopic"][0], candidates=("characters",))])
        context = ModelContext(harness.warehouse, MlflowStore.from_lake(harness.warehouse.lake), None)
        decisions = [
            Decision("label", quote_id, tag.split()[1], "ann", task="stance", target=tag.split()[0])
            for quote_id, tag in harness.fetch_rows("select quote_id, external_id from quotes where ' ' in external_id")
        ]
        results = []
        for excluded_target in ("new_ferry", None):
            harness.load_decisions(*(decision for decision in decisions if decision.target != excluded_target))
            for task in ("subtopic", "stance"):
                train_task(context, task, TrainingRequest())
            sync_champions(context)
            update_predictions(context)
            predictions = harness.warehouse.fetch_frame(
                "select p.*, source, external_id from stance_predictions p join quotes using (quote_id)"
            )
            stances = harness.warehouse.fetch_frame(
                "select s.*, external_id from stances s join quotes using (quote_id)"
            )
            results.append((predictions.sort("quote_id", "target"), stances))
        yield context, *results


def test_long_turn_has_a_stance_on_each_target_from_its_own_passages(history):
    _, (predictions, _), _ = history
    rows = predictions.filter(external_id="turn").select("target", "text_only_label").rows()
    assert rows == [("culling", "for"), ("fences", "against")]


def test_labels_on_news_do_not_validate_minutes(history):
    _, (predictions, _), _ = history
    assert set(predictions.filter(target="culling").select("source", "is_validated").rows()) == {
        ("news", True),
        ("minutes", False),
    }


def test_label_free_candidate_predicts_a_topic_without_labels_and_unrelated_gives_no_stance(history):
    _, (predictions, stances), _ = history
    assert set(predictions.filter(target="new_ferry").select("model", "is_validated").rows()) == {("key", False)}
    assert set(stances.filter(target="new_ferry").select("external_id", "label").rows()) == {
        ("new_ferry for", "for"),
        ("new_ferry against", "against"),
    }


def test_each_topic_has_its_own_champion_and_its_labels_leave_other_topics_unchanged(history):
    _, (before, _), (after, _) = history
    assert set(after.select("target", "model").rows()) == {
        ("culling", "characters"),
        ("fences", "characters"),
        ("new_ferry", "key"),
    }
    assert after.filter(target="new_ferry")["is_validated"].all()
    before, after = (
        rows.filter(pl.col("target") != "new_ferry").drop("model_version", "text_only_model_version")
        for rows in (before, after)
    )
    assert before.rows() == after.rows()


def test_mlflow_states_why_a_model_is_champion(history):
    client = history[0].store.client
    version = client.get_model_version_by_alias("stance-da", "champion")
    run = client.get_run(version.run_id)
    reason = run.data.tags["reason.champion"]
    assert "ferry: key (macro-F1 1.000 on 14 examples) has the best score" in reason
    assert "wolves: characters (macro-F1 1.000 on 32 examples) stays" in reason
    assert f"@champion: {reason}" in version.description and "@text_only: " in version.description
    (challenger,) = client.search_runs(
        [run.info.experiment_id], f"tags.comparison = '{run.data.tags['comparison']}' and params.name = 'key'"
    )
    assert challenger.data.metrics["win_rate_champion/wolves"] == 0


@given(
    st.lists(st.sampled_from(["Ulven går. ", "ord ", "議案に賛成。", "x" * 700, "\n", "😀" * 90, "[…]"]), max_size=60)
)
def test_passages_are_short_lose_no_text_and_survive_joining(pieces):
    text = "".join(pieces)
    parts = passages.split_passages(text)
    assert all(len(part.encode()) <= passages.MAX_PASSAGE_BYTES for part in parts)
    assert "".join("".join(parts).split()).replace("[…]", "") == "".join(text.split()).replace("[…]", "")
    if len(parts) > 1 and "[…]" not in text:
        assert passages.split_passages(passages.PASSAGE_SEPARATOR.join(parts)) == parts


def test_only_matching_passages_are_selected_and_a_label_file_row_stays_whole():
    rows = pl.DataFrame({"text": LONG_TURN, "search": ["hegn", "tog", None]})
    matched, unmatched, whole = passages.select_passages(rows)["text"]
    assert all("Hegn" in passage for passage in passages.split_passages(matched)) and "Jagt" not in matched
    assert passages.split_passages(unmatched) == passages.split_passages(LONG_TURN) and whole == LONG_TURN
