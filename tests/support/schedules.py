"""Make the nightly schedule due, so that a test need not wait for its time of day."""

import time

import dagster as dg
from dagster._core.definitions.run_request import InstigatorType
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteInstigatorOrigin, RemoteRepositoryOrigin
from dagster._core.scheduler.instigation import InstigatorState, InstigatorStatus, ScheduleInstigatorData

from quote_lake.orchestration.schedules import build_nightly_schedule
from quote_lake.settings.schema import Settings

DAY_SECONDS = 24 * 60 * 60


def backdate_schedule(lake):
    """Store the state that a daemon would have left two days ago. The next daemon then fires the missed tick."""
    schedule = build_nightly_schedule(Settings.from_lake(lake).schedule)
    repository = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin("quote_lake.definitions"), "__repository__")
    state = InstigatorState(
        RemoteInstigatorOrigin(repository, schedule.name),
        InstigatorType.SCHEDULE,
        InstigatorStatus.DECLARED_IN_CODE,
        ScheduleInstigatorData(schedule.cron_schedule, start_timestamp=time.time() - 2 * DAY_SECONDS),
    )
    with dg.DagsterInstance.from_config(str(lake.dagster_home)) as instance:
        instance.add_instigator_state(state)
