"""Verify the files in raw/ against the hashes that name them."""

from pathlib import Path

from quote_lake.core.integrity import DamagedFileError, hash_file
from quote_lake.storage.lake import Lake

RAW_FILE_REMEDY = "Put the original file back in the inbox, or restore this one from a backup."


def is_raw_file_intact(lake: Lake, sha256: str) -> bool:
    return hash_file(lake.get_raw_path(sha256)) == sha256


def get_verified_raw_path(lake: Lake, sha256: str) -> Path:
    """Return the path of the raw file `sha256`. Raises `DamagedFileError` if it is missing or has another hash."""
    if not is_raw_file_intact(lake, sha256):
        raise DamagedFileError(lake.get_raw_path(sha256), RAW_FILE_REMEDY)
    return lake.get_raw_path(sha256)
