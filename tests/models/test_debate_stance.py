"""Tests of the Japanese stance task."""

from types import SimpleNamespace

import polars as pl
import pytest

from quote_lake.models.datasets.schema import conform_to_schema
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.registry import get_candidates
from quote_lake.models.tasks.stance_ja import TASK
from quote_lake.settings.models import ModelSettings

PRAISE = "着実な取組を高く評価し、一層の推進を期待します。"
BLAME = "住民を無視した負担増は許せません。撤回すべきです。"


def prepare_rows(texts, targets):
    return TASK.prepare_rows(conform_to_schema(pl.DataFrame({"text": texts, "target": targets, "scope": ""})))


def test_words_that_determine_the_label_are_masked():
    rows = prepare_rows(["本案に賛成します。", "本案に断固反対します。", "本案に賛同できません。"], "議案第1号")
    assert set(rows["text"]) == {"本案に[STANCE]します。"}


@pytest.fixture(scope="module")
def predict_stance():
    classifier, features, labels = (
        get_candidates(TASK)["cues_and_characters"],
        FeatureProvider(ModelSettings()),
        ["against", "for"],
    )
    examples = prepare_rows([f"橋の{BLAME}", f"橋の{PRAISE}"], "議案第1号").with_columns(y=pl.Series([0, 1]))
    state = classifier.fit(examples, labels, SimpleNamespace(features=features))
    return lambda text, target: labels[
        classifier.predict_scores(state, prepare_rows([text], [target]), features).argmax()
    ]


def test_blame_of_the_executive_is_against_its_bill_and_for_a_petition(predict_stance):
    assert [
        predict_stance(BLAME, "議案第2号"),
        predict_stance(PRAISE, "議案第2号"),
        predict_stance(BLAME, "請願第1号"),
    ] == [
        "against",
        "for",
        "for",
    ]


def test_missing_target_kind_is_inferred_from_the_opening_words(predict_stance):
    assert [predict_stance(f"{subject}に[STANCE]します。{BLAME}", None) for subject in ("本案", "本請願")] == [
        "against",
        "for",
    ]


def test_refusal_left_by_the_published_mask_outweighs_sympathy(predict_stance):
    assert predict_stance("皆さんの切実な願いは伺いました。しかし、[STANCE]できません。", "請願第1号") == "against"


def test_seed_speeches_train_arguments_that_match_no_cue(predict_stance):
    arguments = ("法の改正に伴い規定を整備するものです。", "住民の声を聞かないまま決めています。")
    assert [predict_stance(text, "議案第2号") for text in arguments] == ["for", "against"]
