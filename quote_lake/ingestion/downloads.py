"""Download public data sets into the inbox."""

import hashlib
import tomllib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from quote_lake.core.errors import LakeError
from quote_lake.core.files import write_atomically
from quote_lake.storage.lake import Lake

GITHUB_RAW_URL = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class DataSetFile:
    path: str
    name: str
    sha256: str | None = None


@dataclass(frozen=True)
class DataSet:
    about: str
    credit: str
    licence: str
    repository: str
    files: list[DataSetFile]


def load_data_sets() -> dict[str, DataSet]:
    entries = tomllib.loads(Path(__file__).with_name("data_sets.toml").read_text(encoding="utf-8"))
    return {
        name: DataSet(**entry | {"files": [DataSetFile(**file) for file in entry["files"]]})
        for name, entry in entries.items()
    }


def fetch_data_set(lake: Lake, name: str, data_set: DataSet, host: str = GITHUB_RAW_URL) -> dict[Path, str]:
    """Download all files of `data_set`, or save none if one fails. Return the SHA-256 of each saved path."""
    directory = lake.create_directories().inbox / "labels" / name
    urls = {file: f"{host.rstrip('/')}/{data_set.repository}/HEAD/{file.path}" for file in data_set.files}
    contents = {directory / file.name: _download_file(url, file.sha256) for file, url in urls.items()}
    if edited_paths := [path for path, content in contents.items() if path.exists() and path.read_bytes() != content]:
        raise LakeError(f"{edited_paths[0]} differs from the download; move or delete it, then fetch again")
    directory.mkdir(exist_ok=True)
    # Ingestion ignores names that start with a dot, so the credit is not parsed as a label file.
    (directory / ".CREDIT").write_text(f"{data_set.credit}\nLicence: {data_set.licence}\n", encoding="utf-8")
    for path, content in contents.items():
        write_atomically(path, content)
    return {path: hashlib.sha256(content).hexdigest() for path, content in contents.items()}


def _download_file(url: str, sha256: str | None) -> bytes:
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content: bytes = response.read()
    except (OSError, HTTPException, ValueError) as error:
        raise LakeError(f"cannot download {url}: {error}") from None
    if sha256 and hashlib.sha256(content).hexdigest() != sha256:
        raise LakeError(f"{url} does not have the expected SHA-256 checksum {sha256}; nothing was saved")
    return content
