"""Wall-clock time and peak memory of whole commands, and input helpers for the benchmarks."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

QUOTE_LAKE_COMMAND = (sys.executable, "-m", "quote_lake")
BASELINE_PYTHON = os.environ.get("PEERS_PYTHON", sys.executable)
"""The interpreter of an environment with textacy, spaCy's small model and OCRmyPDF."""


@dataclass(frozen=True)
class CommandTiming:
    seconds: float
    peak_gb: float
    """The peak resident memory of the process and its workers together."""
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_gb:.1f} GB"


def time_command(*command: object) -> CommandTiming:
    started, peak_bytes = time.perf_counter(), 0
    process = psutil.Popen([str(part) for part in command], stdout=subprocess.PIPE, text=True)
    while True:
        with suppress(subprocess.TimeoutExpired):
            output = process.communicate(timeout=0.25)[0]
            break
        with suppress(psutil.Error):
            peak_bytes = max(
                peak_bytes, sum(member.memory_info().rss for member in [process, *process.children(recursive=True)])
            )
    if process.returncode:
        raise SystemExit(f"command {command} exited with code {process.returncode}, expected 0")
    return CommandTiming(time.perf_counter() - started, peak_bytes / 1e9, output)


def time_nightly_run(home: Path, *options: str) -> CommandTiming:
    return time_command(*QUOTE_LAKE_COMMAND, "run", "--home", home, *options)


def create_inbox_directory(home: Path, source: str) -> Path:
    directory = home / "inbox" / source
    directory.mkdir(parents=True, exist_ok=True)
    return directory


def read_texts(directory: str) -> list[str]:
    return [file.read_text(encoding="utf-8") for file in sorted(Path(directory).glob("*.txt"))]
