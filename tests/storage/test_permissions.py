"""Tests of the permissions of a lake's confidential paths."""

from quote_lake.storage.lake import Lake
from tests.support.lakes import invoke_cli

PRIVATE_MODES = {"inbox/review": 0o700, "review": 0o700, "quote_lake.toml": 0o600}


def get_modes(lake):
    return {name: (lake.home / name).stat().st_mode & 0o777 for name in PRIVATE_MODES}


def test_init_creates_confidential_paths_private(tmp_path):
    invoke_cli(lake := Lake.from_home(tmp_path / "lake"), "init")
    assert get_modes(lake) == PRIVATE_MODES
    assert lake.inbox.stat().st_mode == lake.home.stat().st_mode == lake.raw_directory.stat().st_mode


def test_review_directory_in_another_letter_case_is_tightened(lake):
    (directory := lake.inbox / "Review").mkdir(mode=0o755)
    lake.create_directories()
    assert directory.stat().st_mode & 0o777 == 0o700


def test_existing_lake_is_tightened_when_opened(tmp_path):
    invoke_cli(lake := Lake.from_home(tmp_path), "init")
    for name, mode in PRIVATE_MODES.items():
        (lake.home / name).chmod(mode | 0o055)
    with lake.acquire_lock():
        assert get_modes(lake) == PRIVATE_MODES
