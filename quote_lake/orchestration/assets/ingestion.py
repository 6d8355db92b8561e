"""The assets that load the inbox, settings, decisions, bundled facts and topics."""

import json

import dagster as dg

from quote_lake.core.labels import LABELS_BY_TASK
from quote_lake.core.worker_pool import WorkerPool
from quote_lake.ingestion.file_names import find_file_name_dates
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.ingestion.parsing import parse_new_files
from quote_lake.ingestion.topics import find_topic_matches
from quote_lake.orchestration.assets.metadata import build_asset_result
from quote_lake.schemas.feeds import FeedStatus, Fetch
from quote_lake.schemas.inputs import (
    AllowedLabel,
    Arrival,
    Decision,
    FileNameDate,
    SettingRow,
    TargetRow,
    TopicMatch,
    TopicRow,
)
from quote_lake.settings.topics import merge_bundled_topics
from quote_lake.sources.reference.bundled import load_bundled_tables
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.feeds import FeedStore
from quote_lake.storage.ledger import Ledger
from quote_lake.warehouse.database import Warehouse


@dg.asset(group_name="feeds", kinds={"file"})
def feed_files(warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult[None]:
    """Fetch the new articles, sittings and rosters of each [[feeds]] entry into raw/."""
    statuses = []
    if warehouse.settings.feeds:
        from quote_lake.ingestion.feeds.pipeline import fetch_feeds

        statuses = fetch_feeds(warehouse.lake, warehouse.settings.feeds)
    warehouse.load_table(FeedStatus, statuses)
    return build_asset_result(warehouse, "input.feeds")


@dg.asset(group_name="intake", kinds={"file"}, deps=[feed_files])
def raw_files(warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult[None]:
    """Copy each new inbox file to raw/ under its hash, and unpack archives."""
    arrivals = ingest_inbox(warehouse.lake)
    warehouse.load_table(Arrival, arrivals)
    warehouse.load_table(FileNameDate, find_file_name_dates(arrivals))
    with Ledger.open(warehouse.lake) as ledger:
        warehouse.load_table(Fetch, FeedStore(ledger).get_fetches())
    return build_asset_result(warehouse, "input.arrivals")


@dg.asset(group_name="intake", kinds={"parquet"}, deps=[raw_files])
def readings(warehouse: dg.ResourceParam[Warehouse], pool: dg.ResourceParam[WorkerPool]) -> dg.MaterializeResult[None]:
    """Parse each new file into documents and quotes in the worker pool, and cache the result by content."""
    with Ledger.open(warehouse.lake) as ledger:
        arrivals = ledger.get_arrivals()
    files_read = parse_new_files(warehouse.lake, arrivals, pool)
    warehouse.attach_parse_cache()
    return build_asset_result(warehouse, "read.readings", files_read=files_read)


@dg.asset(group_name="intake", kinds={"duckdb"})
def settings(warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult[None]:
    """Load the values of quote_lake.toml, including defaults and excluding secrets."""
    sections = warehouse.settings.model_dump(mode="json")
    rows = [
        SettingRow(section, name, json.dumps(value))
        for section, values in sections.items()
        for name, value in values.items()
    ]
    warehouse.load_table(SettingRow, rows)
    warehouse.load_table(
        AllowedLabel, [AllowedLabel(task, label) for task in LABELS_BY_TASK for label in LABELS_BY_TASK[task] or [None]]
    )
    return build_asset_result(warehouse, "input.settings")


@dg.asset(group_name="intake", kinds={"sqlite"})
def decisions(warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult[None]:
    """Load the active workbench decisions. A decision made during a run applies from the next run."""
    warehouse.load_table(Decision, DecisionLog(warehouse.lake).get_active_decisions())
    return build_asset_result(warehouse, "input.decisions")


@dg.asset(group_name="intake", kinds={"duckdb"})
def facts(warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult[None]:
    """Load the bundled rosters, parties, seats, and types of roles and employers."""
    for record, rows in load_bundled_tables().items():
        warehouse.load_table(record, rows)
    return build_asset_result(warehouse, "input.parties")


@dg.asset(group_name="intake", kinds={"polars"}, deps=[readings])
def topic_matches(warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult[None]:
    """Load the topics and their targets, and find the documents and quotes that match each search string."""
    topics = merge_bundled_topics(warehouse.settings.topics)
    targets = [
        TargetRow(target, name, **definition.model_dump())
        for name, topic in topics.items()
        for target, definition in topic.targets.items()
    ]
    warehouse.load_table(TopicRow, [TopicRow(name, topic.search, topic.language) for name, topic in topics.items()])
    warehouse.load_table(TargetRow, targets)
    warehouse.load_table(TopicMatch, find_topic_matches(warehouse.lake, topics))
    return build_asset_result(warehouse, "input.topic_matches")
