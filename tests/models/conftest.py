"""Fixtures of the model tests: a tiny encoder and a trained lake."""

import shutil

import pytest

from quote_lake.storage.lake import Lake
from tests.support.lakes import run_job
from tests.support.models import (
    build_stance_label_csv,
    create_tiny_transformer,
    generate_statements,
    write_model_settings,
)

ARTICLE = """Ulven deler Jylland

Debatten om rovdyrene i den jyske natur fortsætter, og politikerne er stadig meget uenige om vejen frem.

- Vi skal skyde flere ulve på heden, siger Karla Vinding (V).

- Vi skal frede alle ulve i skoven, siger Otto Lyngby (EL).

- Jeg glæder mig meget til at holde ferie, siger Ida Krogsgaard (S).
"""


@pytest.fixture(scope="package", autouse=True)
def isolated_graph_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_ASSETS_CACHE", directory := str(tmp_path_factory.mktemp("graphs")))
        patch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", directory)
        yield


@pytest.fixture(scope="package")
def encoder(tmp_path_factory):
    return create_tiny_transformer(tmp_path_factory.mktemp("models") / "tiny")


@pytest.fixture(scope="package")
def trained_lake(tmp_path_factory, encoder):
    """Return a lake after its first nightly run. Tests that modify it use `lake_copy`."""
    lake = write_model_settings(
        Lake.from_home(tmp_path_factory.mktemp("trained") / "a lake #1").create_directories(), encoder
    )
    unlabelled_rows = [("bakken morgen vi skal frede alle ulve ved mosen", "", "Enhedslisten")]
    files = {
        "labels/wolves.csv": build_stance_label_csv([*generate_statements(90), *unlabelled_rows]),
        "news/wolves.txt": ARTICLE,
    }
    run_job(lake, files, "nightly")
    return lake


@pytest.fixture
def lake_copy(trained_lake, tmp_path):
    return Lake.from_home(shutil.copytree(trained_lake.home, tmp_path / "copy", symlinks=True))
