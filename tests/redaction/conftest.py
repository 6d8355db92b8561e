import shutil

import pytest

from quote_lake.redaction.repository import DossierRepository
from quote_lake.storage.lake import Lake
from tests.support.workbench_inbox import build_template_lake


@pytest.fixture(scope="package")
def template_lake(tmp_path_factory):
    return build_template_lake(tmp_path_factory.getbasetemp())


@pytest.fixture
def lake(template_lake, tmp_path):
    return Lake.from_home(shutil.copytree(template_lake.home, tmp_path / "lake", symlinks=True))


@pytest.fixture
def dossier(template_lake):
    return DossierRepository(template_lake).list_dossiers()[0]
