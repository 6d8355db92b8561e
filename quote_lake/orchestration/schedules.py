"""The schedule of the nightly job."""

import dagster as dg

from quote_lake.orchestration.jobs import nightly
from quote_lake.settings.schema import ScheduleSettings


def build_nightly_schedule(settings: ScheduleSettings) -> dg.ScheduleDefinition:
    return dg.ScheduleDefinition(
        name="every_night",
        job=nightly,
        cron_schedule=f"{settings.at.minute} {settings.at.hour} * * *",
        execution_timezone=settings.timezone.key,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
