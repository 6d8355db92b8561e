"""Fixtures and hooks for all tests."""

import os
import signal

import pytest
from hypothesis import settings

from quote_lake.storage.lake import Lake

# As in the CLI: otherwise, in a background job, servers that a test starts would ignore SIGTERM.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Turn a skip into a failure in CI, where a missing model, program or ../shared must not go unnoticed."""
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"A test must not skip in CI: {report.longrepr[2]}"
    return report


@pytest.fixture
def lake(tmp_path):
    return Lake.from_home(tmp_path / "lake").create_directories()
