"""What Dagster records of a run. All tests share one run."""

import logging

import dagster as dg
import pytest

from quote_lake.orchestration.assets import ingestion
from quote_lake.orchestration.assets.metadata import build_asset_result
from quote_lake.redaction import build
from quote_lake.schemas.inputs import AllowedLabel
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake
from quote_lake.warehouse.database import Warehouse
from tests.support.lakes import run_job

logger = logging.getLogger("quote_lake.test")


@pytest.fixture(scope="module")
def shared_lake(tmp_path_factory):
    return Lake.from_home(tmp_path_factory.mktemp("lake")).create_directories()


@pytest.fixture(scope="module")
def result(shared_lake):
    """Execute a run in which two steps log a message, and the settings file becomes invalid midway."""
    ingest_inbox, refresh_dossiers = ingestion.ingest_inbox, build.refresh_dossiers

    def log_and_ingest(lake):
        logger.info("ingesting %d files", 0)
        lake.settings_file.write_text("invalid")
        return ingest_inbox(lake)

    def log_and_refresh(*arguments):
        logger.error("confidential.pdf")
        refresh_dossiers(*arguments)

    shared_lake.settings_file.write_text("[run]\nkeep_snapshots = 7")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ingestion, "ingest_inbox", log_and_ingest)
        patch.setattr(build, "refresh_dossiers", log_and_refresh)
        return run_job(shared_lake, {"review/memo.txt": "Ik vind dit een slecht plan."})


@pytest.fixture(scope="module")
def log_entries(shared_lake, result):
    with dg.DagsterInstance.from_config(str(shared_lake.dagster_directory)) as instance:
        return instance.all_logs(result.run_id)


@pytest.fixture(scope="module")
def materialisations(result):
    return {
        event.asset_key.to_user_string(): event.materialization for event in result.get_asset_materialization_events()
    }


def test_a_logging_record_reaches_the_run_log_with_its_step(log_entries):
    entries = [entry for entry in log_entries if entry.user_message == "ingesting 0 files"]
    assert [(entry.step_key, entry.level) for entry in entries] == [("raw_files", logging.INFO)]


def test_records_about_unreleased_dossiers_stay_out_of_the_run_log(log_entries):
    assert not [entry for entry in log_entries if "confidential" in repr(entry)]


def test_a_run_keeps_the_settings_that_it_started_with(shared_lake, materialisations):
    assert materialisations["review_dossiers"].metadata["has_failed"].value is False
    with Warehouse.open(shared_lake, Settings()) as warehouse:
        assert warehouse.fetch_rows("select value from input.settings where name = 'keep_snapshots'") == [("7",)]


def test_stage_tables_are_materialised_as_assets(materialisations):
    assert materialisations["stage/quotes"].metadata["dagster/row_count"].value == 0


def test_every_asset_but_the_unreleased_dossiers_reports_a_data_version(materialisations):
    keys = [key for key, event in materialisations.items() if "dagster/data_version_is_user_provided" not in event.tags]
    assert keys == ["review_dossiers"]


def test_the_data_version_of_an_asset_changes_with_any_of_its_tables(lake):
    with Warehouse.open(lake) as warehouse:
        versions = []
        for label in ("for", "for", "against"):
            warehouse.load_table(AllowedLabel, [AllowedLabel("stance", label)])
            versions.append(build_asset_result(warehouse, "input.settings").data_version)
    assert versions[0] == versions[1] != versions[2]
