"""Run the servers of `quote-lake ui` as child processes on the loopback interface."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

import dagster as dg

from quote_lake.core.errors import LakeError
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake
from quote_lake.workbench.security import TOKEN_VARIABLE, create_access_token, format_token_query

LOOPBACK_HOST = "127.0.0.1"
STOP_TIMEOUT_SECONDS = 30
DAGSTER_DAEMON_SCRIPT = """
from importlib.metadata import entry_points

entry_points(group="console_scripts")["dagster-daemon"].load()()
"""
"""Runs the `dagster-daemon` command, which need not be on the PATH and has no public module for `python -m`."""


@dataclass(frozen=True)
class ServerSpec:
    name: str
    port: int | None
    """None if the process does not listen."""
    arguments: list[str]
    """The arguments of `python`, without --port."""
    url_suffix: str = ""
    environment: dict[str, str] = field(default_factory=dict)


def build_server_specs(lake: Lake, dagster_port: int, mlflow_port: int, workbench_port: int) -> list[ServerSpec]:
    """Create the MLflow and Dagster databases of `lake`, and return the servers to run on them."""
    store = MlflowStore.from_lake(lake)
    store.prepare_database()
    # Otherwise the webserver and the daemon would race to create the tables.
    dg.DagsterInstance.from_config(str(lake.dagster_home)).dispose()
    # The module name is also the name of the code location, under which Dagster stores the state of the schedule.
    dagster_options = ["--module-name", "quote_lake.definitions", "--log-level", "warning"]
    webserver = ["-m", "dagster_webserver", *dagster_options]
    webserver += ["--dagster-log-level", "warning", "--code-server-log-level", "warning"]
    mlflow = ["-m", "mlflow", "server", "--backend-store-uri", store.uri, "--workers", "1", "--host", LOOPBACK_HOST]
    mlflow += ["--default-artifact-root", store.artifact_directory.as_uri(), "--no-serve-artifacts"]
    mlflow += ["--uvicorn-opts", "--log-level warning"]
    token = create_access_token(Settings.from_lake(lake).workbench)
    workbench = ServerSpec(
        "Workbench",
        workbench_port,
        ["-m", "quote_lake", "workbench"],
        format_token_query(token),
        {TOKEN_VARIABLE: token or ""},
    )
    return [
        ServerSpec("Dagster", dagster_port, [*webserver, "--host", LOOPBACK_HOST]),
        ServerSpec("Dagster daemon", None, ["-c", DAGSTER_DAEMON_SCRIPT, "run", *dagster_options]),
        *([] if store.server_uri else [ServerSpec("MLflow", mlflow_port, mlflow)]),
        workbench,
    ]


def run_servers(lake: Lake, specs: list[ServerSpec]) -> None:
    """Run the servers in `specs` until this process is interrupted or terminated, or one of them exits."""
    if conflict := next((server for server in specs if server.port and _is_listening(server.port)), None):
        raise LakeError(f"port {conflict.port} is in use; choose another with --{conflict.name.lower()}-port")
    environment = os.environ | {
        "QUOTE_LAKE_HOME": str(lake.home),
        "DAGSTER_HOME": str(lake.dagster_home),
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # Its job workers would take 3 GB.
        "MLFLOW_ENABLE_AI_GATEWAY": "false",
        "PYTHONWARNINGS": "ignore",  # Deprecation warnings would obscure the printed addresses.
    }
    for signal_number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        processes = {}
        for server in specs:
            arguments = [sys.executable, *server.arguments, *(["--port", str(server.port)] if server.port else [])]
            processes[server.name] = subprocess.Popen(
                arguments, env=environment | server.environment, cwd=lake.dagster_directory, process_group=0
            )
            stack.callback(_stop_process_group, processes[server.name])
        starting = list(specs)
        while not (exited_names := [name for name, process in processes.items() if process.poll() is not None]):
            for server in [server for server in starting if server.port and _is_listening(server.port)]:
                print(f"{server.name:10} http://{LOOPBACK_HOST}:{server.port}{server.url_suffix}", flush=True)
                starting.remove(server)
                if server.name == "Workbench":
                    print(
                        f"{'Data Docs':10} http://{LOOPBACK_HOST}:{server.port}/data-docs{server.url_suffix}",
                        flush=True,
                    )
            time.sleep(0.3)
        raise LakeError(f"{exited_names[0]} stopped; its messages are above")


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK_HOST, port)) == 0


def _stop_process_group(process: subprocess.Popen[bytes]) -> None:
    """Terminate `process`, then kill its process group, which may still contain its children."""
    with suppress(ProcessLookupError):
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_TIMEOUT_SECONDS)
        os.killpg(process.pid, signal.SIGKILL)
