"""The assets that publish the snapshot and the report, and prepare unreleased dossiers."""

import logging
import traceback
from datetime import timedelta

import dagster as dg

from quote_lake.core.hashing import compute_content_id
from quote_lake.orchestration.assets.metadata import build_relation_metadata, get_asset_key
from quote_lake.orchestration.assets.relations import SNAPSHOT_KEY, asset_relations
from quote_lake.orchestration.resources.lake import LakeResource
from quote_lake.orchestration.run_log import suspend_log_forwarding
from quote_lake.reporting.report import refresh_report
from quote_lake.warehouse.database import Warehouse
from quote_lake.warehouse.publishing import publish_snapshot

logger = logging.getLogger(__name__)

PUBLISHED_ASSET_KEYS = sorted(get_asset_key(relation.name) for relation in asset_relations if relation.is_published)
SNAPSHOT_FRESHNESS_POLICY = dg.FreshnessPolicy.time_window(
    fail_window=timedelta(hours=50), warn_window=timedelta(hours=26)
)
"""Warn after one missed nightly run and fail after two, allowing two hours for the run itself."""


@dg.asset(
    key=SNAPSHOT_KEY,
    group_name="publish",
    kinds={"duckdb"},
    deps=PUBLISHED_ASSET_KEYS,
    freshness_policy=SNAPSHOT_FRESHNESS_POLICY,
)
def snapshot(context: dg.AssetExecutionContext, warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult[None]:
    """Copy the tables and views to a read-only snapshot, which becomes lake.duckdb if every blocking check passes."""
    path = publish_snapshot(warehouse, context.run.run_id)
    return dg.MaterializeResult(
        metadata={"snapshot": path.parent.name, **build_relation_metadata(warehouse, "check_results")},
        data_version=dg.DataVersion(path.parent.name),
    )


@dg.asset(group_name="publish", kinds={"matplotlib"}, deps=[SNAPSHOT_KEY])
def report(lake: LakeResource) -> dg.MaterializeResult[None]:
    """Render the published snapshot as report.html, one self-contained page of charts."""
    file, is_new = refresh_report(lake.paths)
    return dg.MaterializeResult(
        metadata={"path": dg.MetadataValue.path(file), "is_new": is_new},
        data_version=dg.DataVersion(compute_content_id(file.read_bytes())),
    )


@dg.asset(group_name="review", kinds={"file"}, deps=[SNAPSHOT_KEY])
def review_dossiers(warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult[None]:
    """Parse and score the unreleased dossiers in inbox/review. Dagster stores none of their names or text."""
    from quote_lake.redaction.build import refresh_dossiers
    from quote_lake.redaction.repository import get_dossier_directory, get_failure_path

    try:
        with suspend_log_forwarding():
            refresh_dossiers(warehouse.lake, warehouse.settings)
    except Exception:
        # An exception can contain a file's name or text, which Dagster would store.
        get_dossier_directory(warehouse.lake).mkdir(exist_ok=True)
        get_failure_path(warehouse.lake).write_text(traceback.format_exc(), encoding="utf-8", errors="replace")
        logger.warning("inbox/review could not be read. The workbench's Review page says why.")
        return dg.MaterializeResult(metadata={"has_failed": True})
    return dg.MaterializeResult(metadata={"has_failed": False})
