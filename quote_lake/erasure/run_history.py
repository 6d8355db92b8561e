"""Remove what Dagster's run history may hold of an erased file. The runs themselves are kept.

Dagster has no interface for editing events, so their JSON is rewritten in its SQLite files.
"""

import json
from typing import Any

from quote_lake.core.files import open_sqlite
from quote_lake.storage.lake import Lake

EVENT_COLUMNS = {
    "event_logs": "event",
    "asset_keys": "last_materialization",
    "asset_check_executions": "evaluation_event",
}
ERASED_METADATA_LABELS = ("preview", "offenders")
"""Offenders name paths and speakers. The previews that release 0.1.0 stored also hold quote text."""
ERROR_CLASS_NAME = "SerializableErrorInfo"
ERASED_ERROR_MESSAGE = "This message was removed by quote-lake forget.\n"


def erase_run_history(lake: Lake) -> None:
    """Remove the previews, offender lists and exception messages from all events, then vacuum the databases."""
    markers = [json.dumps(marker) for marker in (*ERASED_METADATA_LABELS, ERROR_CLASS_NAME)]
    for path in lake.dagster_directory.rglob("*.db"):
        with open_sqlite(path) as db:
            db.create_function("erase_event_data", 1, _erase_event_data)
            for (table,) in db.execute("select name from sqlite_schema where type = 'table'").fetchall():
                if column := EVENT_COLUMNS.get(table):
                    has_marker = " or ".join(f"instr({column}, ?)" for _ in markers)
                    db.execute(f"update {table} set {column} = erase_event_data({column}) where {has_marker}", markers)
            db.executescript("vacuum; pragma wal_checkpoint(truncate)")


def _erase_event_data(event: str) -> str:
    return json.dumps(json.loads(event, object_hook=_erase_object_data))


def _erase_object_data(node: dict[str, Any]) -> dict[str, Any]:
    if node.get("__class__") == ERROR_CLASS_NAME:
        node["message"] = ERASED_ERROR_MESSAGE
    # A materialisation stores its metadata as a list, and a check evaluation as a mapping.
    if entries := node.get("metadata_entries"):
        node["metadata_entries"] = [entry for entry in entries if entry["label"] not in ERASED_METADATA_LABELS]
    if isinstance(metadata := node.get("metadata"), dict):
        node["metadata"] = {label: value for label, value in metadata.items() if label not in ERASED_METADATA_LABELS}
    return node
