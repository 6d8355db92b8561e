import duckdb
import pytest

from quote_lake.storage.lake import DUCKDB_OFFLINE_CONFIG, Lake
from quote_lake.warehouse.database import Warehouse
from tests.support.analysis_database import INPUT_RELATIONS, AnalysisDatabase


@pytest.fixture(scope="session")
def input_schemas(tmp_path_factory):
    """Return the column types of the tables that the analysis SQL reads."""
    with Warehouse.open(Lake.from_home(tmp_path_factory.mktemp("empty")).create_directories()) as warehouse:
        for name in INPUT_RELATIONS:
            warehouse.build_relation(name)
        return {name: warehouse.get_column_types(name) for name in INPUT_RELATIONS}


@pytest.fixture
def database(input_schemas):
    with duckdb.connect(config={**DUCKDB_OFFLINE_CONFIG, "threads": 1}) as db:
        yield AnalysisDatabase(db, input_schemas)
