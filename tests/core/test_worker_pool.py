import os
import time

from quote_lake.core import limits
from quote_lake.core.worker_pool import WorkerFailure, WorkerPool


def test_a_job_that_crashes_or_hangs_does_not_fail_other_jobs(monkeypatch):
    def double_or_fail(number):
        if number == 3:
            os._exit(1)
        time.sleep(600 if number == 7 else 0)
        return number * 2

    monkeypatch.setattr(limits, "JOB_TIMEOUT_SECONDS", 2)
    with WorkerPool(2) as pool:
        results = dict(pool.map(double_or_fail, [(number,) for number in range(12)]))
    assert {number for number, result in results.items() if isinstance(result, WorkerFailure)} == {3, 7}
    assert all(results[number] == number * 2 for number in set(range(12)) - {3, 7})
