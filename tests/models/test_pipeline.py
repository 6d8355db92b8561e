"""End-to-end tests from a user-defined topic, through labels and champions, to predictions and shares."""

import os
import shutil
import socket
import subprocess
import sys
import time
from urllib.request import urlopen

import polars as pl
import pytest

from quote_lake.core.worker_pool import WorkerPool
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.ingestion.parsing import parse_new_files
from quote_lake.models import serving
from quote_lake.models.evaluation import studies
from quote_lake.models.tracking import runs
from quote_lake.models.tracking.erasure import erase_quotes_from_models
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.models.training import TrainingRequest
from quote_lake.schemas.inputs import Arrival, Decision
from quote_lake.storage.decisions import DecisionLog
from tests.support.lakes import find_files_containing, query_lake, write_inbox_files
from tests.support.models import (
    build_stance_label_csv,
    create_tiny_transformer,
    generate_statements,
    open_model_context,
    run_stance_pipeline,
    write_model_settings,
)

MODEL_NAME = "stance-da"
VERSIONS_SQL = "select distinct model_version from predictions where task = 'stance'"
NO_OP_RUN_SCRIPT = """
import sys
from quote_lake.cli.main import main

def reject_connections(event, arguments):
    assert event != "socket.connect", arguments

sys.addaudithook(reject_connections)
main(["run", "--home", sys.argv[1]], standalone_mode=False)
print(sorted({"mlflow", "torch", "onnxruntime", "sklearn", "transformers"} & set(sys.modules)))
"""


def ingest_files(context, files):
    lake = write_inbox_files(context.warehouse.lake, files)
    context.warehouse.load_table(Arrival, arrivals := ingest_inbox(lake))
    with WorkerPool(1) as pool:
        parse_new_files(lake, arrivals, pool)
    context.warehouse.attach_parse_cache()


def fetch_column(context, sql):
    return context.warehouse.fetch_frame(sql).to_series().to_list()


def test_news_quotes_on_a_new_target_get_a_stance_and_an_unrelated_quote_gets_none(trained_lake):
    rows = query_lake(
        trained_lake,
        """select speaker_name, text_only_label, is_validated from quotes left join stance_predictions using (quote_id)
        where source = 'news' order by 1""",
    )
    assert rows == [("Ida Krogsgaard", None, None), ("Karla Vinding", "for", False), ("Otto Lyngby", "against", False)]
    assert query_lake(trained_lake, "select distinct share, method from stance_by_party where source = 'news'") == [
        (None, "unvalidated")
    ]


def test_labelled_rows_are_predicted_out_of_fold_and_an_empty_label_by_the_champion(trained_lake):
    sql = """select is_out_of_fold, count(*), avg((p.label = l.label)::int) from stance_predictions p
        join quotes using (quote_id) left join labels l using (quote_id)
        where source = 'labels' group by 1 order by 1"""
    ((accuracy,),) = query_lake(trained_lake, "select accuracy from model_scores where task = 'stance' and is_champion")
    assert query_lake(trained_lake, sql) == [(False, 1, None), (True, 90, pytest.approx(accuracy, abs=1e-4))]


def test_every_candidate_has_a_confusion_matrix_and_the_text_only_champion_uses_no_party(trained_lake):
    sql = "select model, sum(quotes) from confusion_matrices where task = 'stance' group by 1"
    totals = dict(query_lake(trained_lake, sql))
    assert {"majority", "party_and_speaker", "bag_of_words"} < set(totals) and set(totals.values()) == {90}
    speaker_aware_models = dict(
        query_lake(trained_lake, "select model, is_text_only_champion from model_scores where not is_text_only")
    )
    assert speaker_aware_models == {"party_and_speaker": False, "bundled_student_by_party": False}


def test_model_trained_only_on_seed_sentences_is_unvalidated(trained_lake):
    assert query_lake(
        trained_lake, "select count(*), bool_or(is_validated) from predictions where task = 'polarity'"
    ) == [(3, False)]


def test_no_op_run_imports_no_model_library_and_opens_no_connection(trained_lake):
    result = subprocess.run([sys.executable, "-c", NO_OP_RUN_SCRIPT, trained_lake.home], capture_output=True, text=True)
    assert result.stdout.splitlines()[-1:] == ["[]"], result.stderr


def test_a_champion_loads_from_the_published_lake_and_writes_nothing(trained_lake):
    model = serving.load_champion(trained_lake, "stance", "da", "text_only")
    cache_before = (trained_lake.parquet_directory / "vectors.sqlite").read_bytes()
    predictions = model.predict(
        pl.DataFrame({"text": ["vi skal frede alle ulve hemmeligt", "vi skal skyde flere ulve"]})
    )
    assert predictions["predicted"].to_list() == ["against", "for"]
    assert (trained_lake.parquet_directory / "vectors.sqlite").read_bytes() == cache_before
    assert serving.load_champion(trained_lake, "stance", "nl") is None


def test_copied_lake_does_not_retrain_and_loads_its_own_model_without_a_pickle(lake_copy, monkeypatch):
    import mlflow

    with open_model_context(lake_copy) as context:
        assert run_stance_pipeline(context) == ([], 0)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", context.store.uri)
    version = context.store.client.get_model_version_by_alias(MODEL_NAME, "champion")
    assert version.source.startswith(lake_copy.mlflow_directory.as_uri())
    model = mlflow.pyfunc.load_model(f"models:/{MODEL_NAME}@text_only")
    assert model.predict(["vi skal skyde flere ulve", "vi tæller stadig ulve"])["label"].tolist() == ["for", "neutral"]
    assert not [
        file for file in lake_copy.mlflow_directory.rglob("*") if file.suffix in (".pkl", ".pickle", ".pt", ".py")
    ]


def test_new_labels_retrain_and_a_rollback_holds_until_the_alias_is_deleted(lake_copy, trained_lake):
    files_before = sorted(trained_lake.mlflow_directory.rglob("*"))
    with open_model_context(lake_copy) as context:
        (first_version,) = fetch_column(context, VERSIONS_SQL)
        ingest_files(context, {"labels/more.csv": build_stance_label_csv(generate_statements(6, seed=1))})
        assert run_stance_pipeline(context)[0] == ["da"]
        assert fetch_column(context, VERSIONS_SQL) != [first_version]

        context.store.client.set_registered_model_alias(MODEL_NAME, "champion", first_version)
        assert run_stance_pipeline(context)[0] == []
        assert fetch_column(context, VERSIONS_SQL) == [first_version]

        run_stance_pipeline(context, TrainingRequest(force=True, candidate_names=("characters",)))
        assert fetch_column(context, VERSIONS_SQL) == [first_version]
        assert fetch_column(context, "select is_pinned from model_scores where task = 'stance' and is_champion") == [
            True
        ]

        context.store.client.delete_registered_model_alias(MODEL_NAME, "champion")
        assert run_stance_pipeline(context)[0] == ["da"]
        assert fetch_column(context, VERSIONS_SQL) != [first_version]
    assert sorted(trained_lake.mlflow_directory.rglob("*")) == files_before


def test_only_a_new_quote_is_predicted(lake_copy):
    with open_model_context(lake_copy) as context:
        ingest_files(
            context,
            {
                "labels/ask.csv": build_stance_label_csv(
                    [("vi skal skyde flere ulve ved åen", "", "Venstre")], target=""
                )
            },
        )
        assert run_stance_pipeline(context) == ([], 2)  # One per alias.
        assert fetch_column(
            context, "select label from predictions join quotes using (quote_id) where text like '%ved åen'"
        ) == ["for"]


def test_quote_labelled_irrelevant_loses_its_stance(lake_copy):
    with open_model_context(lake_copy) as context:
        (quote_id,) = fetch_column(context, "select quote_id from quotes where speaker_name = 'Karla Vinding'")
        DecisionLog(lake_copy).add_decisions(
            Decision("label", quote_id, "irrelevant", "ann", task="relevance", target="wolves")
        )
        context.warehouse.load_table(Decision, DecisionLog(lake_copy).get_active_decisions())
        run_stance_pipeline(context)
        assert quote_id not in fetch_column(context, "select quote_id from stance_predictions")


def test_missing_encoder_is_reported_other_candidates_train_and_training_is_retried(lake_copy, tmp_path):
    shutil.rmtree(lake_copy.mlflow_directory)
    write_model_settings(lake_copy, tmp_path / "late")
    with open_model_context(lake_copy) as context:
        run_stance_pipeline(context)
        assert "late is not available" in fetch_column(context, "select problem from model_problems")[0]
        assert len(fetch_column(context, "select quote_id from stance_predictions")) == 93
        assert run_stance_pipeline(context) == ([], 0)
        create_tiny_transformer(tmp_path / "late")
        assert run_stance_pipeline(context)[0] == ["da"]
        assert fetch_column(context, "select problem from model_problems") == []


def test_erasure_deletes_the_quotes_vector_and_the_models_trained_on_it(lake_copy):
    with open_model_context(lake_copy) as context:
        quote_id, text = context.warehouse.fetch_frame(
            "select quote_id, text from quotes semi join labels using (quote_id)"
        ).row(0)
        assert context.create_feature_provider().get_cached_embeddings([text])
        erase_quotes_from_models(context.warehouse, [quote_id])
        assert not context.create_feature_provider().get_cached_embeddings([text])
        assert {version.name for version in context.store.client.search_model_versions()} == {
            "polarity-mul",
            "emotion-mul",
        }
    assert not [
        path for path in find_files_containing(lake_copy, quote_id) if path.startswith(("mlflow", "parquet/models"))
    ]


def test_search_ablation_and_learning_curve_are_logged_as_runs(lake_copy):
    request = TrainingRequest(
        True,
        candidate_names=("text_and_speaker",),
        search_trials=2,
        studies=(studies.run_ablation, studies.run_learning_curve),
    )
    with open_model_context(lake_copy) as context:
        run_stance_pipeline(context, request)
        assert "text_and_speaker+search" in fetch_column(context, "select model from model_scores")
    client = context.store.client
    all_runs = client.search_runs([context.store.get_or_create_task_experiment("stance", "da").experiment_id])
    curve, ablation = (next(run for run in all_runs if run.info.run_name.startswith(name)) for name in ("learn", "abl"))
    points = sorted(client.get_metric_history(curve.info.run_id, "macro_f1/by_percent"), key=lambda point: point.step)
    assert [point.step for point in points] == [10, 25, 50, 75, 100] and points[0].value < points[-1].value
    assert "macro_f1/without_party" in ablation.data.metrics
    folds = {
        tuple(pl.read_csv(runs.read_artifact(context.store, run.info.run_id, "out_of_fold.csv"))["fold"])
        for run in all_runs
        if "comparison" in run.data.tags
    }
    assert len(folds) == 1


@pytest.fixture
def mlflow_server(tmp_path):
    """Serve MLflow's WSGI application from one subprocess, and yield its URL and the process."""
    with socket.socket() as free_socket:
        free_socket.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free_socket.getsockname()[1]}"
    environment = os.environ | {
        "_MLFLOW_SERVER_FILE_STORE": f"sqlite:///{tmp_path}/server.db",
        "_MLFLOW_SERVER_ARTIFACT_ROOT": "mlflow-artifacts:/",
        "_MLFLOW_SERVER_ARTIFACT_DESTINATION": str(tmp_path / "served"),
        "_MLFLOW_SERVER_SERVE_ARTIFACTS": "true",
    }
    command = [sys.executable, "-m", "waitress", f"--listen={address}", "mlflow.server:app"]
    with subprocess.Popen(command, env=environment, cwd=tmp_path) as process:
        for _ in range(300):
            try:
                urlopen(f"http://{address}/health").close()
                break
            except OSError:
                time.sleep(0.2)
        yield f"http://{address}", process
        process.kill()


def test_tracking_server_stores_the_models_and_an_outage_keeps_the_predictions(
    lake_copy, encoder, mlflow_server, monkeypatch
):
    address, process = mlflow_server
    shutil.rmtree(lake_copy.mlflow_directory)
    write_model_settings(lake_copy, encoder, f"mlflow = '{address}'\nprefix = 'wolves-'")
    with open_model_context(lake_copy) as context:
        assert run_stance_pipeline(context, TrainingRequest(candidate_names=("characters",)))[0] == ["da"]
        assert MlflowStore.from_lake(lake_copy).client.get_model_version_by_alias(f"wolves-{MODEL_NAME}", "champion")
        assert not lake_copy.mlflow_directory.exists()
        process.kill()
        monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        run_stance_pipeline(context)
        assert "MLflow server" in fetch_column(context, "select problem from model_problems")[0]
        assert len(fetch_column(context, "select quote_id from stance_predictions")) == 93
