"""Fault injection into the model steps of the nightly job."""

import shutil

from tests.support.faults import run_with_fault
from tests.support.lakes import query_lake, run_job

FAULT_TARGETS = [
    "alembic.ddl.impl.DefaultImpl.create_table",  # During creation of the MLflow database.
    "mlflow.MlflowClient.delete_registered_model_alias",  # During promotion.
    "quote_lake.warehouse.database.Warehouse.update_table",  # While writing the first predictions.
]
PREDICTIONS_SQL = "select * exclude (model_version) from predictions order by quote_id, task, target"


def test_first_run_killed_at_each_model_step_recovers_with_the_same_predictions(lake_copy, trained_lake):
    for directory in (lake_copy.mlflow_directory, lake_copy.warehouse_file.parent):
        shutil.rmtree(directory)
    for fault_target in FAULT_TARGETS:
        result = run_with_fault(lake_copy, "SIGKILL", fault_target)
        assert result.returncode == -9, (fault_target, result.stderr)
    run_job(lake_copy, job="nightly")
    assert query_lake(lake_copy, "from model_problems") == []
    assert query_lake(lake_copy, PREDICTIONS_SQL) == query_lake(trained_lake, PREDICTIONS_SQL)
