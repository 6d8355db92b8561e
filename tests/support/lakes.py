"""Build and inspect small lakes in tests."""

import io
import zipfile
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner

from quote_lake.cli.launch import execute_job
from quote_lake.cli.main import main
from quote_lake.formats.file import File
from quote_lake.sources.registry import parse_file
from quote_lake.storage.lake import DUCKDB_OFFLINE_CONFIG, Lake

SHARED_DATA_DIRECTORY = Path(__file__).parents[3] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED_DATA_DIRECTORY.exists(), reason="the real data in ../shared is not here")


def write_inbox_files(lake, files):
    """Write `files`, a mapping from inbox path to text or bytes, and return `lake`."""
    for name, content in files.items():
        path = lake.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return lake


def invoke_cli(lake, *arguments, **options):
    return CliRunner().invoke(main, [*map(str, arguments), "--home", str(lake.home)], **options)


def build_zip(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def run_job(lake, files=(), job="without_models", **options):
    """Run the real Dagster job. It takes seconds, so share a lake between tests with a module-scoped fixture."""
    return execute_job(write_inbox_files(lake, dict(files)), job, **options)


def build_lake(home, files, **options):
    lake = Lake.from_home(home).create_directories()
    run_job(lake, files, **options)
    return lake


def query_lake(lake, sql, *values):
    with lake.connect() as db:
        return db.execute(sql, values).fetchall()


def parse_file_documents(source, suffix, content):
    """Return the documents that the readers parse from `content`, without a lake."""
    return list(parse_file(File(source, suffix, content.encode() if isinstance(content, str) else content)).documents)


RUN_METADATA_TABLES = ("lake_info", "arrivals", "check_results")


def read_published_tables(lake):
    """Return the sorted rows of every published table except `RUN_METADATA_TABLES`, by table name."""
    names = [
        name
        for (name,) in query_lake(lake, "select table_name from duckdb_tables()")
        if name not in RUN_METADATA_TABLES
    ]
    return {name: sorted(query_lake(lake, f"from {name}"), key=repr) for name in names}


def find_files_containing(lake, text, excluded_directories=("inbox",)):
    """Return the relative paths of the files that contain `text`, including compressed Parquet and DuckDB data."""
    files = [path for path in lake.home.rglob("*") if path.is_file() and not path.is_symlink()]
    files = [path for path in files if path.relative_to(lake.home).parts[0] not in excluded_directories]
    return [str(path.relative_to(lake.home)) for path in files if text.encode() in _read_decompressed(path)]


def _read_decompressed(path):
    rows = []
    if path.suffix == ".parquet":
        rows = duckdb.read_parquet(str(path)).fetchall()
    elif path.suffix == ".duckdb":
        with duckdb.connect(config=DUCKDB_OFFLINE_CONFIG) as db:
            db.execute(f"attach '{path}' as inspected (read_only)")
            tables = db.sql("select schema_name, table_name from duckdb_tables()").fetchall()
            rows = [db.sql(f'from inspected."{schema}"."{name}"').fetchall() for schema, name in tables]
    return path.read_bytes() + repr(rows).encode()
