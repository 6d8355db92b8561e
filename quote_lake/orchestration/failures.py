"""Format the failure message of a Dagster run."""

from collections.abc import Iterable
from typing import Any, cast

import dagster as dg

from quote_lake.core.errors import LakeError
from quote_lake.core.integrity import DamagedFileError
from quote_lake.storage.lake import Lake
from quote_lake.verification import find_tracking_faults
from quote_lake.warehouse.publishing import format_check_failures

INTERRUPTED_MESSAGE = "The run was interrupted. The next run resumes its work."


def format_failure_message(lake: Lake, events: Iterable[dg.DagsterEvent]) -> str:
    """Return the failed blocking checks in `events`, or else the root cause of each error."""
    offenders, causes = {}, []
    for event in events:
        data = event.event_specific_data
        if isinstance(data, dg.AssetCheckEvaluation) and data.blocking and not data.passed:
            offenders[data.check_name] = cast(list[str], data.metadata["offenders"].value)
        elif error := getattr(data, "error", None):
            causes.append(_format_root_cause(lake, error))
    if offenders:
        return format_check_failures(offenders)
    return "\n".join(dict.fromkeys(causes)) or INTERRUPTED_MESSAGE


def describe_tracking_faults(lake: Lake) -> str:
    """Return one line for each damaged file of Dagster and MLflow, or an empty string."""
    return "\n".join(map(str, find_tracking_faults(lake)))


def _format_root_cause(lake: Lake, error: Any) -> str:
    """Format the innermost cause of `error`, without a traceback for an interrupt, a `LakeError` or damage."""
    while error.cause:
        error = error.cause
    if error.cls_name == dg.DagsterExecutionInterruptedError.__name__:
        return INTERRUPTED_MESSAGE
    if error.cls_name in (LakeError.__name__, DamagedFileError.__name__):
        return str(error.message).partition(": ")[2].strip()
    return describe_tracking_faults(lake) or str(error.to_string())
