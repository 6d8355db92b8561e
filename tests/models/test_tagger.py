"""Tests of the tagger with a real lake, MLflow and a tiny transformer."""

import pytest

from quote_lake.models.context import ModelContext
from quote_lake.models.tagger.examples import decode_bio_tags, encode_bio_tags
from quote_lake.models.tagger.pipeline import update_tags
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.models.tracking.tagger import set_tagger_champion
from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from quote_lake.warehouse.database import Warehouse
from tests.support.lakes import build_lake
from tests.support.tagger import UNKNOWN_ROLE, add_role_corrections, build_articles, save_tiny_bert


def run_tagger_step(lake, should_train):
    with Warehouse.open(lake) as warehouse:
        warehouse.load_table(Decision, DecisionLog(lake).get_active_decisions())
        update_tags(ModelContext(warehouse, MlflowStore.from_lake(lake), None), should_train)
        scores = warehouse.fetch_frame(
            "select model, is_validated, is_champion, role_f1 from tagger_scores order by model"
        )
        roles = warehouse.fetch_frame("select role, count(*) from stage.tags where role is not null group by all")
        return scores.rows(), roles.rows()


def assert_champion_loads_with_pyfunc():
    import mlflow

    model = mlflow.pyfunc.load_model("models:/tagger@champion")
    output = model.predict([f"- …, siger {UNKNOWN_ROLE} Bo Holm til Ritzau", ""])
    assert list(output.columns) == model.metadata.get_output_schema().input_names() == ["role", "employer", "medium"]
    assert output.fillna("").to_numpy().tolist() == [[UNKNOWN_ROLE, "", "Ritzau"], ["", "", ""]]


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    home = tmp_path_factory.mktemp("tagger")
    save_tiny_bert(home / "tiny")
    (home / "quote_lake.toml").write_text(f"[models]\ntransformer = '{home / 'tiny'}'\nmin_labels = 3\n")
    return build_lake(home, build_articles())


def test_tagger_is_promoted_only_when_corrections_show_that_it_outperforms_the_rules(lake, monkeypatch):
    assert run_tagger_step(lake, should_train=False) == ([], [])

    scores, roles = run_tagger_step(lake, should_train=True)
    assert ([score[:3] for score in scores], roles) == ([("rules", False, True), ("transformer", False, False)], [])

    add_role_corrections(lake)
    scores, roles = run_tagger_step(lake, should_train=True)
    assert scores == [("rules", True, False, 0.0), ("transformer", True, True, 1.0)]
    # This includes the ten uncorrected articles, and the second quote of each article.
    assert roles == [(UNKNOWN_ROLE, 60)]

    monkeypatch.setenv("MLFLOW_TRACKING_URI", MlflowStore.from_lake(lake).uri)
    assert_champion_loads_with_pyfunc()

    set_tagger_champion(MlflowStore.from_lake(lake), None)
    assert run_tagger_step(lake, should_train=False)[1] == []


def test_spans_round_trip_through_bio_tags():
    spans = {"role": (1, 3), "employer": (3, 4)}
    assert encode_bio_tags(spans, 5) == ["O", "B-role", "I-role", "B-employer", "O"]
    assert decode_bio_tags(encode_bio_tags(spans, 5)) == spans
