"""Runs on a Dask scheduler with two workers on loopback."""

import os
import signal
import threading
import time
from pathlib import Path
from random import Random

import pytest
from distributed import Client, LocalCluster

from quote_lake.core import worker_pool
from quote_lake.core.errors import LakeError
from quote_lake.core.worker_pool import DaskWorkerPool
from quote_lake.demo import news
from tests.support.inbox import FIRST_RUN_FILES, build_article_text
from tests.support.lakes import build_lake, read_published_tables

FILES = FIRST_RUN_FILES | {"news/long.pdf": news.generate_archive_export(Random(0), article_count=60)}
FILES |= {
    f"news/{number}.txt": build_article_text(f"Sag {number}", f"Vi skal bruge {number} kroner på broen")
    for number in range(60)
}


def start_cluster(worker_count, **options):
    options |= {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    return LocalCluster(worker_count, 1, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **options)


@pytest.fixture(scope="module")
def cluster():
    with start_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_file_reaches_a_worker_as_bytes(cluster, tmp_path):
    (tmp_path / "file").write_text("words")
    with DaskWorkerPool(cluster.scheduler.address) as pool:
        assert list(pool.map(repr, [(Path(tmp_path / "file"),)])) == [(0, "b'words'")]


def test_a_worker_of_another_version_is_refused_at_the_start_and_at_each_job(cluster, monkeypatch):
    with DaskWorkerPool(cluster.scheduler.address) as pool:
        monkeypatch.setattr(worker_pool, "describe_build", lambda: "Quote Lake 9.9")
        with pytest.raises(LakeError, match=r"a Dask worker on .* expected Quote Lake 9\.9"):
            list(pool.map(repr, [(1,)]))
    with pytest.raises(LakeError, match=r"worker tcp://127.0.0.1:\d+ has Quote Lake .* expected Quote Lake 9\.9"):
        DaskWorkerPool(cluster.scheduler.address)


@pytest.mark.parametrize(
    ("lost", "message"), [("workers", "has no workers after 1 s"), ("scheduler", "Dask scheduler")]
)
def test_jobs_fail_once_the_cluster_is_gone(monkeypatch, lost, message):
    monkeypatch.setattr(worker_pool, "DASK_WORKER_TIMEOUT_SECONDS", 1)
    with (
        start_cluster(1, processes=False, protocol="tcp") as cluster,
        DaskWorkerPool(cluster.scheduler_address) as pool,
    ):
        results = pool.map(time.sleep, [(0.1,)] * 200)
        assert next(results)[1] is None
        cluster.scale(0) if lost == "workers" else cluster.close()
        with pytest.raises(LakeError, match=message):
            list(results)


def test_the_lake_equals_a_local_run_also_when_a_worker_is_killed_midway(cluster, tmp_path):
    worker_address, pid = next(iter(cluster.run(os.getpid).items()))
    killed = threading.Event()

    def kill_when_busy():
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and not killed.is_set():
            if any("run_remote_job" in str(key) for key in cluster.processing([worker_address])[worker_address]):
                os.kill(pid, signal.SIGKILL)
                killed.set()
            time.sleep(0.01)

    threading.Thread(target=kill_when_busy, daemon=True).start()
    remote = build_lake(tmp_path / "remote", FILES, dask=cluster.scheduler.address)
    assert killed.is_set()
    assert read_published_tables(remote) == read_published_tables(build_lake(tmp_path / "local", FILES))
