"""Tests of the installed wheel: outside the checkout, without torch, Tesseract or libGL."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from quote_lake.models.encoders import hub
from quote_lake.models.tracking.registry import fetch_model_file, get_model_cache_directory
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake
from quote_lake.verification import find_faults
from quote_lake.warehouse import catalog
from tests.support.damage import truncate_file
from tests.support.inbox import build_article_text
from tests.support.lakes import query_lake, write_inbox_files
from tests.support.pdfs import LETTER_LINES, draw_letter, encode_image, render_scan
from tests.support.schedules import backdate_schedule

CHECKOUT_DIRECTORY = Path(__file__).parents[2]
# Loaded by every Python process of the installed program, including workers. Blocks and logs non-loopback access.
BLOCK_NETWORK_SCRIPT = """
import os, sys

def block_network(event, arguments):
    address = {"socket.connect": lambda: arguments[1], "socket.getaddrinfo": lambda: arguments}.get(event, str)()
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1", "localhost", None):
        with open(os.environ["NETWORK_LOG"], "a") as log:
            print(event, address, sys.argv, file=log)
        raise OSError("no network in this test")

sys.addaudithook(block_network)
"""
# Makes the development environment look like the default install.
HIDE_TORCH_SCRIPT = """
from importlib.machinery import PathFinder

find_spec = PathFinder.find_spec
PathFinder.find_spec = lambda name, *arguments: None if name == "torch" else find_spec(name, *arguments)
"""
READ_SCAN_SCRIPT = """
import pathlib, sys
from quote_lake.formats.file import File

(page,) = File("wob", ".png", pathlib.Path(sys.argv[1])).pages
print(page.engine, page.lines[0].text)
"""


@pytest.fixture(scope="module")
def process_options(tmp_path_factory):
    """Install the wheel, and return the `subprocess` options that run it in an empty directory."""
    root = tmp_path_factory.mktemp("install")
    ignored = shutil.ignore_patterns(".*", "lake", "build", "*.egg-info", "__pycache__")
    source, site = shutil.copytree(CHECKOUT_DIRECTORY, root / "source", symlinks=True, ignore=ignored), root / "site"
    uv = [sys.executable, "-m", "uv", "--quiet", "--offline", "--no-cache"]
    subprocess.run([*uv, "build", "--wheel", "--no-build-isolation", "--python", sys.executable, source], check=True)
    (wheel,) = source.glob("dist/*.whl")
    subprocess.run(
        [*uv, "pip", "install", "--no-deps", "--python", sys.executable, "--target", site, wheel], check=True
    )
    (site / "sitecustomize.py").write_text(BLOCK_NETWORK_SCRIPT + HIDE_TORCH_SCRIPT)
    # These empty files shadow the real libraries, to simulate a server without graphics libraries.
    for library in ("libGL.so.1", "libglib-2.0.so.0", "libX11.so.6", "libxcb.so.1"):
        (site / library).touch()
    # The characters in this name are special in glob patterns and database URLs.
    (working_directory := root / "why? [2018] a%20b").mkdir()
    hub.resolve_model_directory(Settings().models.encoder)
    environment = os.environ | {"PYTHONPATH": str(site), "PATH": str(site / "bin"), "NETWORK_LOG": str(root / "calls")}
    environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, (str(site), os.environ.get("LD_LIBRARY_PATH"))))
    environment.pop("QUOTE_LAKE_HOME", None)
    return {"cwd": working_directory, "env": environment, "text": True}


@pytest.fixture(scope="module")
def demo_lake(process_options):
    result = subprocess.run(["quote-lake", "demo"], capture_output=True, **process_options)
    assert result.returncode == 0, result.stderr
    assert "quote-lake ui" in result.stdout
    assert not re.search("error|traceback|could not|torch", result.stdout + result.stderr, re.IGNORECASE)
    return Lake.from_home(process_options["cwd"] / "lake")


def test_the_wheel_holds_every_file_of_the_package(process_options):
    def list_files(root):
        return {file.relative_to(root) for file in (root / "quote_lake").rglob("*.*") if file.suffix != ".pyc"}

    assert list_files(Path(process_options["env"]["PYTHONPATH"])) == list_files(CHECKOUT_DIRECTORY)


def test_the_installed_program_cannot_load_libgl(process_options):
    arguments = [sys.executable, "-c", "import ctypes; ctypes.CDLL('libGL.so.1')"]
    assert "file too short" in subprocess.run(arguments, capture_output=True, **process_options).stderr


def test_the_installed_program_reads_a_scan_without_tesseract(process_options, tmp_path):
    (tmp_path / "scan.png").write_bytes(encode_image(render_scan(draw_letter)))
    result = subprocess.run(
        [sys.executable, "-c", READ_SCAN_SCRIPT, tmp_path / "scan.png"], capture_output=True, **process_options
    )
    assert result.stdout == f"rapidocr {LETTER_LINES[0]}\n", result.stderr


def test_the_demo_reads_every_file_and_fills_every_view(demo_lake):
    assert query_lake(demo_lake, "select path, message from files where status != 'ok'") == []
    assert query_lake(demo_lake, "from model_problems") == []
    assert [
        view.name
        for view in catalog.get_layer_relations("views")
        if not query_lake(demo_lake, f"from {view.name} limit 1")
    ] == []
    assert query_lake(demo_lake, "select distinct source from quotes order by 1") == [
        ("labels",),
        ("minutes",),
        ("news",),
        ("wob",),
    ]
    assert query_lake(demo_lake, "select count(*) > 100 from stance_predictions") == [(True,)]
    assert query_lake(demo_lake, "from lost_decisions") == []
    assert query_lake(demo_lake, "select distinct method from stance_by_target where source = 'news'") == [
        ("prediction-powered",)
    ]


def test_verify_accepts_the_demo_and_names_a_damaged_model(demo_lake, tmp_path):
    assert list(find_faults(demo_lake)) == []
    lake = Lake(tmp_path)
    shutil.copytree(demo_lake.mlflow_directory, lake.mlflow_directory)
    truncate_file(model_file := next(MlflowStore(lake).list_version_directories()[0].rglob("*.npz")))
    assert [str(fault).partition(" is damaged")[0] for fault in find_faults(lake)] == [str(model_file)]


def test_a_damaged_copy_of_a_model_is_fetched_again(demo_lake):
    store = MlflowStore(demo_lake)
    content = (model_file := next(get_model_cache_directory(store).iterdir())).read_bytes()
    truncate_file(model_file)
    assert fetch_model_file(store, model_file.stem).read_bytes() == content


def test_a_second_run_parses_and_trains_nothing_and_no_run_uses_the_network(process_options, demo_lake):
    previous_snapshot = demo_lake.published_file.resolve()
    result = subprocess.run(["quote-lake", "run"], capture_output=True, **process_options)
    assert "(0 read in this run)" in result.stdout
    assert "Training" not in result.stderr
    assert demo_lake.published_file.resolve() == previous_snapshot
    assert not Path(process_options["env"]["NETWORK_LOG"]).exists()


@pytest.mark.parametrize("arguments", [["tagger"], ["stance", "--all"], ["stance", "--candidate", "cnn"]])
def test_a_command_that_needs_torch_names_the_install_command(process_options, lake, arguments):
    result = subprocess.run(
        ["quote-lake", "train", *arguments, "--home", lake.home], capture_output=True, **process_options
    )
    assert result.returncode == 1
    assert "pip install '.[torch]'" in result.stderr


def test_a_failed_download_names_its_cause(process_options, tmp_path):
    environment = process_options["env"] | {"HF_ENDPOINT": build_url(find_free_port()), "HF_HOME": str(tmp_path)}
    script = "from quote_lake.models.encoders import hub; hub.resolve_model_directory('someone/encoder')"
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, **process_options | {"env": environment}
    )
    assert "Connection refused" in result.stderr.splitlines()[-1]


def test_the_demo_rejects_a_lake_with_user_files(process_options, lake):
    (lake.inbox / "news/mine.txt").write_text("mine")
    result = subprocess.run(["quote-lake", "demo", "--home", lake.home], capture_output=True, **process_options)
    assert "holds your own files" in result.stderr
    assert [path.name for path in lake.inbox.rglob("*.*")] == ["mine.txt"]


def test_ui_fires_the_schedule_and_serves_dagster_mlflow_and_the_workbench_until_stopped(process_options, demo_lake):
    write_inbox_files(demo_lake, {"news/overnight.txt": build_article_text("Broen åbner", "Vi åbner broen til sommer")})
    backdate_schedule(demo_lake)
    ports = {name: find_free_port() for name in ("dagster", "mlflow", "workbench")}
    options = [f"--{name}-port={port}" for name, port in ports.items()]
    ui = subprocess.Popen(["quote-lake", "ui", *options], stdout=subprocess.PIPE, **process_options)
    try:
        urls = {}
        for line in ui.stdout:
            urls |= dict(re.findall(r"^(dagster|mlflow|workbench) +(http://\S+)$", line.lower()))
            if len(urls) == len(ports):
                break
        assert {name: url.partition("/?")[0] for name, url in urls.items()} == {
            name: build_url(port) for name, port in ports.items()
        }
        schedule_query = (
            "{repositoriesOrError {... on RepositoryConnection {nodes {schedules {scheduleState {status}}}}}}"
        )
        assert "RUNNING" in fetch_text(ports["dagster"], "/graphql", {"query": schedule_query})
        run = wait_until_scheduled_run_ends(ports["dagster"])
        assert run["status"] == "SUCCESS"
        assert query_lake(demo_lake, "select run_id from lake_info") == [(run["runId"],)]
        assert query_lake(demo_lake, "select status from files where path = 'news/overnight.txt'") == [("ok",)]
        assert "stance-da" in fetch_text(ports["mlflow"], "/api/2.0/mlflow/registered-models/search")
        assert "python_function" in fetch_text(
            ports["mlflow"], "/model-versions/get-artifact?name=stance-da&version=1&path=MLmodel"
        )
        assert "Quote Lake" in fetch_text(ports["workbench"], f"/?{urls['workbench'].partition('?')[2]}")
        with pytest.raises(OSError, match="401"):
            fetch_text(ports["workbench"], "/review")
    finally:
        ui.send_signal(signal.SIGTERM)
        ui.communicate(timeout=100)
    assert ui.returncode == 0
    for port in ports.values():
        with pytest.raises(OSError, match="refused"):
            fetch_text(port, "/")
    assert not Path(process_options["env"]["NETWORK_LOG"]).exists()


def wait_until_scheduled_run_ends(port):
    """Return the id and status of the first run that the schedule launched, once it has ended."""
    run_filter = '{tags: [{key: "dagster/schedule_name", value: "every_night"}], statuses: [SUCCESS, FAILURE]}'
    query = "{runsOrError(filter: " + run_filter + ") {... on Runs {results {runId status}}}}"
    deadline = time.monotonic() + 600
    while not (runs := json.loads(fetch_text(port, "/graphql", {"query": query}))["data"]["runsOrError"]["results"]):
        assert time.monotonic() < deadline, "the Dagster daemon completed no scheduled run"
        time.sleep(2)
    return runs[-1]


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def build_url(port):
    return f"http://127.0.0.1:{port}"


def fetch_text(port, path, body=None):
    request = Request(build_url(port) + path, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urlopen(request, timeout=60) as response:
        return response.read().decode()
