"""A common interface for running jobs in local processes or on a Dask cluster."""

import faulthandler
import os
import socket
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self, cast

from quote_lake.core import limits
from quote_lake.core.errors import LakeError
from quote_lake.core.hashing import hash_source_files
from quote_lake.core.runtime import configure_gc

type JobArguments = tuple[Any, ...]
DASK_WORKER_TIMEOUT_SECONDS = 60
HEALTH_CHECK_INTERVAL_SECONDS = 1
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(
    ("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1"
)


@dataclass(frozen=True)
class WorkerFailure:
    """The result of a job that crashed or timed out its worker, also when it was retried in isolation."""

    reason: str


class WorkerPool:
    """A pool of local worker processes, started on first use."""

    worker_failure_errors: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, workers: int | None = None) -> None:
        self._requested_worker_count = workers
        self._executor: Any = None

    @cached_property
    def worker_count(self) -> int:
        from loky import cpu_count

        return self._requested_worker_count or int(cpu_count())

    def map[T](
        self, function: Callable[..., T], jobs: Iterable[JobArguments]
    ) -> Iterator[tuple[int, T | WorkerFailure]]:
        """Call `function` with each argument tuple in `jobs`, and yield (job index, result) in completion order.

        `function` may receive a `Path` argument as the bytes of that file.
        """
        pending_jobs, interrupted_jobs = enumerate(jobs), []
        running: dict[Any, tuple[int, JobArguments]] = {}
        finished: SimpleQueue[Future[T]] = SimpleQueue()
        while True:
            for index, job in islice(pending_jobs, 4 * self.worker_count - len(running)):
                future = self._submit_job(function, job)
                running[future] = index, job
                future.add_done_callback(finished.put)
            if not running:
                break
            future = self._wait_for_job(finished)
            index, job = running.pop(future)
            try:
                result = self._fetch_result(future)
            except self.worker_failure_errors:
                interrupted_jobs.append((index, job))
            else:
                yield index, result
        # A worker crash also fails unrelated jobs, so retry each interrupted job in isolation.
        for index, job in interrupted_jobs:
            future = self._submit_job(function, job)
            future.add_done_callback(finished.put)
            try:
                yield index, self._fetch_result(self._wait_for_job(finished))
            except self.worker_failure_errors:
                yield index, WorkerFailure(f"its worker crashed, or hung for {limits.JOB_TIMEOUT_SECONDS} s")

    def _wait_for_job[T](self, finished: SimpleQueue[Future[T]]) -> Future[T]:
        return finished.get()

    def _fetch_result[T](self, future: Future[T]) -> T:
        return future.result()

    def _submit_job[T](self, function: Callable[..., T], job: JobArguments) -> Future[T]:
        from loky import get_reusable_executor

        # loky mistakes a loaded model for a memory leak and restarts the worker. No job is lost.
        warnings.filterwarnings("ignore", "A worker was restarted")
        # loky replaces a broken pool, and its idle workers time out if this process is killed.
        self._executor = get_reusable_executor(
            self.worker_count, timeout=20, initializer=configure_gc, env=SINGLE_THREAD_ENVIRONMENT
        )
        try:
            future: Future[T] = self._executor.submit(_call_with_timeout, limits.JOB_TIMEOUT_SECONDS, function, *job)
        except BrokenExecutor:
            return self._submit_job(function, job)
        return future

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)


class DaskWorkerPool(WorkerPool):
    """A Dask cluster without a shared file system. Each file is uploaded once for all the jobs that read it."""

    def __init__(self, address: str) -> None:
        from distributed import CancelledError, Client, KilledWorker

        self.worker_failure_errors = (KilledWorker, CancelledError)
        self._address = address
        try:
            self._client = Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            raise LakeError(f"cannot reach the Dask scheduler at {address!r}: {error}") from None
        try:
            super().__init__(self._wait_for_workers())
            self._check_worker_builds()
        except BaseException:
            self._client.close()
            raise
        # Upload as a task, because scattered data is lost with the worker that holds it.
        self._upload_file = lru_cache(4)(lambda path: self._client.submit(bytes, path.read_bytes(), pure=False))

    def _wait_for_workers(self) -> int:
        """Return the cluster's thread count. Raises `LakeError` if it stays 0 for `DASK_WORKER_TIMEOUT_SECONDS`."""
        deadline = time.monotonic() + DASK_WORKER_TIMEOUT_SECONDS
        while True:
            self._check_connection()
            # The scheduler may be lost during this call; the next `_check_connection` reports that.
            with suppress(OSError, RuntimeError):
                if thread_count := sum(self._client.nthreads().values()):
                    return int(thread_count)
            if time.monotonic() > deadline:
                raise LakeError(
                    f"the Dask scheduler at {self._address!r} has no workers after {DASK_WORKER_TIMEOUT_SECONDS} s. "
                    "Start them and run again: finished work is kept."
                )
            time.sleep(HEALTH_CHECK_INTERVAL_SECONDS)

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise LakeError(f"lost the connection to the Dask scheduler at {self._address!r}")

    def _check_worker_builds(self) -> None:
        # A nested function is pickled by value, so it also runs on a worker that lacks this module.
        def get_worker_build() -> str:
            try:
                from quote_lake.core.worker_pool import describe_build
            except ImportError:
                return "an older Quote Lake or none"
            return describe_build()

        for worker, build in self._client.run(get_worker_build, on_error="ignore").items():
            _check_build(f"the Dask worker {worker}", build, describe_build())

    def _wait_for_job[T](self, finished: SimpleQueue[Future[T]]) -> Future[T]:
        while True:
            with suppress(Empty):
                return finished.get(timeout=HEALTH_CHECK_INTERVAL_SECONDS)
            self._wait_for_workers()

    def _fetch_result[T](self, future: Future[T]) -> T:
        """Download the result of `future`. If it was lost with its worker, Dask computes it again, which may block."""
        timeout_seconds = DASK_WORKER_TIMEOUT_SECONDS
        while True:
            try:
                return future.result(timeout_seconds)
            except TimeoutError:
                if cast(Any, future).status == "error":
                    raise
            self._wait_for_workers()
            timeout_seconds *= 2  # A timeout restarts the download, so a large result needs a longer one.

    def _submit_job[T](self, function: Callable[..., T], job: JobArguments) -> Future[T]:
        self._check_connection()
        arguments = [self._upload_file(argument) if isinstance(argument, Path) else argument for argument in job]
        future: Future[T] = self._client.submit(
            _run_remote_job, describe_build(), limits.JOB_TIMEOUT_SECONDS, function, *arguments, pure=False
        )
        return future

    def __exit__(self, *error: object) -> None:
        self._upload_file.cache_clear()
        self._client.close()


@cache
def describe_build() -> str:
    """Return this installation's version and code hash. Results are cached under the hash of the local code."""
    return f"Quote Lake {version('quote-lake')} (code {hash_source_files('**/*')[:10]})"


def _check_build(worker: str, build: str, expected_build: str) -> None:
    if build != expected_build:
        raise LakeError(f"{worker} has {build}; expected {expected_build}. Install that on it and restart it.")


def _run_remote_job[T](expected_build: str, timeout_seconds: float, function: Callable[..., T], *arguments: Any) -> T:
    """Call `function` unless this worker has another build, as one that joined after the pool was created may."""
    _check_build(f"a Dask worker on {socket.gethostname()}", describe_build(), expected_build)
    return _call_with_timeout(timeout_seconds, function, *arguments)


def _call_with_timeout[T](timeout_seconds: float, function: Callable[..., T], *arguments: Any) -> T:
    """Call `function`, and exit the process after `timeout_seconds`, even if it is blocked in a C library."""
    with Path(os.devnull).open("w") as null_file:
        faulthandler.dump_traceback_later(timeout_seconds, exit=True, file=null_file)
        try:
            return function(*arguments)
        finally:
            faulthandler.cancel_dump_traceback_later()
