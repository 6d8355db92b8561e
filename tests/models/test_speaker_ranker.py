"""Retraining of the speaker ranker on a lake's corrections, and the annotator's decisions on its abstentions."""

import pytest

from quote_lake.models.annotator.client import Annotator
from quote_lake.models.context import ModelContext
from quote_lake.models.speakers.fitting import RankingExample, fit_weights
from quote_lake.models.speakers.pipeline import update_speakers
from quote_lake.models.tracking import speaker_ranker as tracking
from quote_lake.models.tracking.erasure import erase_quotes_from_models
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.schemas.inputs import Decision
from tests.support.llm_server import build_completion, serve_llm
from tests.support.warehouse import open_warehouse

ARTICLE_COUNT = 13
SPEAKERS_SQL = "select speaker_name, attribution, count(*) from quotes group by all order by all"


def build_ambiguous_articles(count):
    return {
        f"news/{index}.txt": f"Anna Holm og Ib Vinge driver gård nummer {index} sammen.\n\n"
        f"- Vi har haft {index} køer på marken i år, siger han."
        for index in range(count)
    }


def run_step(harness):
    warehouse = harness.warehouse
    context = ModelContext(warehouse, MlflowStore.from_lake(warehouse.lake), None)
    update_speakers(context, Annotator(warehouse.lake, warehouse.settings.llm))
    return context.store


def test_fitted_probability_is_the_observed_share_and_unseen_features_keep_their_prior():
    examples = [RankingExample([["a"], []], [index % 4 > 0, index % 4 == 0]) for index in range(2000)]
    assert fit_weights(examples, {"b": 2.0}) == {"a": pytest.approx(1.0986, abs=0.02), "b": 2.0}  # log(3)


def test_corrections_retrain_the_ranker_until_their_quotes_are_forgotten(tmp_path):
    with open_warehouse(tmp_path, build_ambiguous_articles(ARTICLE_COUNT), "[models]\nmin_labels = 12") as harness:
        quote_ids = [quote_id for (quote_id,) in harness.fetch_rows("select quote_id from quotes order by 1")]
        corrections = [Decision("speaker", quote_id, "Ib Vinge", "ann") for quote_id in quote_ids[1:]]
        harness.load_decisions(*corrections[1:])
        assert not run_step(harness).exists

        harness.load_decisions(*corrections)
        store = run_step(harness)
        run_id = tracking.get_champion_run_id(store)
        metrics = store.client.get_run(run_id).data.metrics
        assert (metrics["corrections"], metrics["shipped_missing"], metrics["retrained_missing"]) == (12, 1, 0)
        assert harness.fetch_rows(SPEAKERS_SQL) == [("Ib Vinge", "human", 12), ("Ib Vinge", "pronoun", 1)]
        assert tracking.get_champion_run_id(run_step(harness)) == run_id

        erase_quotes_from_models(harness.warehouse, quote_ids[1:2])
        assert tracking.get_champion_run_id(store) is None
        harness.load_decisions(*corrections[1:])
        run_step(harness)
        assert harness.fetch_rows("from model.speakers") == []


def test_annotator_decides_only_abstentions_among_the_candidates_and_is_asked_once(tmp_path):
    def respond(request):
        labels = {name: label for label, name in request.fields.items()}
        return build_completion(labels["Ib Vinge"] if "0 køer" in request.fields["quote"] else "unknown", "Vi har haft")

    files = build_ambiguous_articles(2) | {"news/clear.txt": "- Vi har solgt alle vores køer i år, siger Bo Dam."}
    with serve_llm(respond) as server:
        settings = f'[llm]\nbase_url = "{server.base_url}"\nmodel = "stand-in"'
        with open_warehouse(tmp_path, files, settings) as harness:
            run_step(harness)
            run_step(harness)
            assert harness.fetch_rows(SPEAKERS_SQL) == [("Bo Dam", "name", 1), ("Ib Vinge", "llm", 1), (None, None, 1)]
    assert [request.labels for request in server.requests] == [["A", "B", "unknown"]] * 2
    assert not any("Vinge" in request.system_prompt for request in server.requests)
