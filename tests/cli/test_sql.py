"""The `sql` command."""

import duckdb
import pytest

from tests.support.lakes import invoke_cli


@pytest.fixture
def published_lake(lake):
    with duckdb.connect(lake.published_file) as db:
        db.execute("create table quotes as select 1 as quote_id")
    return lake


def test_sql_is_read_only_and_escapes_formulas_in_csv(published_lake):
    result = invoke_cli(published_lake, "sql", "delete from quotes")
    assert result.exit_code == 1
    assert "read-only" in result.output
    assert (
        invoke_cli(published_lake, "sql", "select '=1+1' as a, -1 as b", "--format", "csv").output == "a,b\n'=1+1,-1\n"
    )
    assert invoke_cli(published_lake, "sql", "--format", "json", input="select 'æ' as a").output == '[{"a": "æ"}]\n'


@pytest.mark.parametrize("query", ["-- who\nselect 'æ;--'", "select 'æ;--'; -- who\n", "select 'æ;--';; /* who */ ;"])
def test_a_query_may_start_or_end_with_a_comment(published_lake, query):
    assert invoke_cli(published_lake, "sql", query).output == invoke_cli(published_lake, "sql", "select 'æ;--'").output
