import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from click.testing import CliRunner

from quote_lake.cli.main import main
from quote_lake.core.errors import LakeError
from quote_lake.ingestion.downloads import DataSetFile, fetch_data_set, load_data_sets

CONTENT = b"quote;fan;subTopic\nord;f;p\n"
POLSTANCE = load_data_sets()["polstance"]


@pytest.fixture
def mirror(tmp_path):
    served_path = tmp_path / "served" / POLSTANCE.repository / "HEAD" / POLSTANCE.files[0].path
    served_path.parent.mkdir(parents=True)
    served_path.write_bytes(CONTENT)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_fetch_saves_the_data_set_and_prints_its_licence_and_credit(lake, mirror):
    result = CliRunner().invoke(main, ["fetch", "polstance", "--mirror", mirror, "--home", str(lake.home)])
    assert (lake.inbox / "labels/polstance/polstance.csv").read_bytes() == CONTENT
    assert all(expected in result.output for expected in ("CC BY 4.0", "Lehmann", hashlib.sha256(CONTENT).hexdigest()))


@pytest.mark.parametrize(
    ("second_file", "cause"),
    [(DataSetFile(POLSTANCE.files[0].path, "b.csv", "0" * 64), "checksum"), (DataSetFile("gone.csv", "b.csv"), "404")],
)
def test_one_failed_download_saves_no_file(lake, mirror, second_file, cause):
    with pytest.raises(LakeError, match=cause):
        fetch_data_set(lake, "polstance", replace(POLSTANCE, files=[*POLSTANCE.files, second_file]), mirror)
    assert list((lake.inbox / "labels").iterdir()) == []


def test_a_copy_that_the_user_edited_is_not_overwritten(lake, mirror):
    (path,) = fetch_data_set(lake, "polstance", POLSTANCE, mirror)
    path.write_text("mine")
    with pytest.raises(LakeError, match="differs"):
        fetch_data_set(lake, "polstance", POLSTANCE, mirror)
    assert path.read_text() == "mine"
