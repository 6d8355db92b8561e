"""A lake of each stored format, as make.py left it: without its caches and its public inbox."""

import tarfile
from pathlib import Path

import dagster as dg
import pytest

from quote_lake.models.tracking.store import MlflowStore
from quote_lake.redaction.repository import DossierRepository
from quote_lake.redaction.state import DossierReview
from quote_lake.reporting.snapshots import connect_to_snapshot
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.lake import FORMAT_VERSION, Lake
from tests.support.lakes import query_lake, run_job

COLUMNS_BY_TABLE = {
    "files": "file_id, path, status",
    "quotes": "quote_id, document_id, text, speaker_name",
    "labels": "quote_id, task, target, label, origin",
}


@pytest.fixture(scope="module", params=range(1, FORMAT_VERSION + 1))
def lake(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("stored")
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        archive.extractall(directory, filter="data")
    run_job(lake := Lake.from_home(directory / "lake"))
    return lake


@pytest.mark.parametrize("table", COLUMNS_BY_TABLE)
def test_every_row_of_its_frozen_snapshot_is_rebuilt(lake, table):
    with connect_to_snapshot(lake, "cited") as snapshot:
        stored_rows = set(snapshot.sql(f"select {COLUMNS_BY_TABLE[table]} from {table}").fetchall())
    assert stored_rows
    assert stored_rows <= set(query_lake(lake, f"select {COLUMNS_BY_TABLE[table]} from {table}"))


def test_its_decisions_still_find_their_quotes_and_words(lake):
    assert query_lake(lake, "select count(*) from labels where origin = 'human'") == [(4,)]
    (dossier,) = DossierRepository(lake).list_dossiers()
    (review,) = DossierReview(dossier, DecisionLog(lake.review).get_active_decisions(), "woo").rank_by_risk()
    assert [review.document.words[index].text for index in review.redacted_words] == ["Wilgenhorst"]


def test_its_champion_predicts(lake):
    from mlflow.pyfunc import load_model

    version = MlflowStore.from_lake(lake).client.get_model_version_by_alias("stance-da", "text_only")
    predictions = load_model(version.source).predict(["Asylreglerne skal strammes markant"])
    assert list(predictions["label"]) == ["for"]


def test_its_runs_are_still_in_dagster(lake):
    with dg.DagsterInstance.from_config(str(lake.dagster_directory)) as instance:
        assert [run.is_success for run in instance.get_runs()] == [True] * 3
