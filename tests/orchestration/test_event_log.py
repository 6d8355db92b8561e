"""Connection pooling for Dagster's event log."""

import sqlite3

import dagster as dg
import pytest
import sqlalchemy as sa

from quote_lake.orchestration.resources.event_log import PooledConnection, pool_event_log_connections
from quote_lake.orchestration.resources.lake import LakeResource


def test_dagster_reuses_its_event_log_connections_until_the_block_exits(lake):
    connections = []

    def record_connection(connection, _):
        if isinstance(connection, PooledConnection):
            connections.append(connection)

    sa.event.listen(sa.Pool, "connect", record_connection)
    try:
        with pool_event_log_connections(lake), dg.DagsterInstance.from_config(str(lake.dagster_directory)) as instance:
            for _ in range(10):
                instance.report_runless_asset_event(dg.AssetMaterialization("example"))
            assert len(instance.fetch_materializations(dg.AssetKey("example"), limit=20).records) == 10
    finally:
        sa.event.remove(sa.Pool, "connect", record_connection)
    assert len(set(connections)) <= 4 < 20 <= len(connections)
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        connections[0].execute("select 1")


def test_a_run_that_the_daemon_launches_is_pooled_by_the_lake_resource(lake):
    engine = sa.create_engine(f"sqlite:///{lake.dagster_home / 'history/runs/example.db'}", poolclass=sa.NullPool)

    @dg.asset
    def connection_type(lake: LakeResource):
        with engine.connect() as connection:
            return type(connection.connection.dbapi_connection)

    with dg.DagsterInstance.from_config(str(lake.dagster_home)) as instance:
        resources = {"lake": LakeResource(home=str(lake.home))}
        result = dg.materialize_to_memory([connection_type], instance=instance, resources=resources)
    assert result.output_for_node("connection_type") is PooledConnection


def test_other_databases_are_not_pooled(lake):
    engine = sa.create_engine(f"sqlite:///{lake.home / 'other.db'}", poolclass=sa.NullPool)
    with pool_event_log_connections(lake), engine.connect() as connection:
        assert type(connection.connection.dbapi_connection) is sqlite3.Connection
