"""The sensor that sends a notification when a run fails."""

import logging
import subprocess

import dagster as dg

from quote_lake.core.errors import LakeError
from quote_lake.orchestration.failures import format_failure_message
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake

logger = logging.getLogger(__name__)

NOTIFY_TIMEOUT_SECONDS = 60


def build_failure_sensor(lake: Lake) -> dg.SensorDefinition:
    @dg.run_failure_sensor(default_status=dg.DefaultSensorStatus.RUNNING)
    def notify_of_failure(context: dg.RunFailureSensorContext) -> None:
        """Run the command in schedule.notify."""
        entries = context.instance.all_logs(context.dagster_run.run_id)
        events = (entry.dagster_event for entry in entries if entry.dagster_event)
        send_failure_notification(lake, format_failure_message(lake, events))

    return notify_of_failure


def send_failure_notification(lake: Lake, message: str) -> None:
    """Run the `schedule.notify` command with `message` on standard input.

    No shell is involved, so file names in `message` cannot inject commands.
    """
    try:
        if command := Settings.from_lake(lake).schedule.notify:
            subprocess.run(command, input=message + "\n", text=True, timeout=NOTIFY_TIMEOUT_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError, LakeError) as error:
        logger.warning(f"The command in schedule.notify failed: {error}")
