"""Run the CLI in a subprocess, with a fault injected into one function."""

import os
import subprocess
import sys

import numpy  # noqa: F401 - It loads OpenBLAS.
from threadpoolctl import threadpool_info

FAULT_INJECTION_SCRIPT = """
import os, pkgutil, resource, signal, sys
from quote_lake.cli.main import main

function_path, fault, *command = sys.argv[1:]
owner, name = pkgutil.resolve_name(function_path.rpartition(".")[0]), function_path.rpartition(".")[2]
original = getattr(owner, name)

def call_with_fault(*arguments, **options):
    if fault.startswith("SIG"):
        original(*arguments, **options)
        os.killpg(0, signal.Signals[fault])
    # A tiny file size limit makes writes fail as on a full disk.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        return original(*arguments, **options)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

setattr(owner, name, call_with_fault)
main(command)
"""


def run_with_fault(lake, fault, function_path, *options):
    """Execute `quote-lake run` with `fault` injected into the function at the dotted `function_path`.

    `fault` is the name of a signal to send after the first call, or "full disk" to make writes fail during each call.
    """
    arguments = [
        sys.executable,
        "-c",
        FAULT_INJECTION_SCRIPT,
        function_path,
        fault,
        "run",
        *options,
        "--home",
        lake.home,
    ]
    # Rounding depends on the thread count, which an earlier test's OCR may have lowered for new processes.
    threads = {"OPENBLAS_NUM_THREADS": str(_get_blas_thread_count())}
    return subprocess.run(arguments, capture_output=True, text=True, start_new_session=True, env=os.environ | threads)


def _get_blas_thread_count():
    return max(pool["num_threads"] for pool in threadpool_info() if pool["internal_api"] == "openblas")
