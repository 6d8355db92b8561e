"""Erase files and everything derived from them.

The ledger entries are deleted last, so that an interrupted `forget` can be repeated.
"""

import shutil
from collections.abc import Sequence

from quote_lake.core.worker_pool import WorkerPool
from quote_lake.erasure import snapshots
from quote_lake.erasure.run_history import erase_run_history
from quote_lake.erasure.selection import ErasureSelection
from quote_lake.ingestion.cache import ParseCache
from quote_lake.ingestion.page_cache import PageCache
from quote_lake.ingestion.parsing import parse_new_files
from quote_lake.models.annotator.store import ResponseStore
from quote_lake.models.tracking.erasure import erase_quotes_from_models
from quote_lake.redaction.build import refresh_dossiers
from quote_lake.redaction.decision_transfer import transfer_decisions
from quote_lake.redaction.repository import DossierRepository, get_dossier_directory
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.feeds import FeedStore
from quote_lake.storage.lake import Lake
from quote_lake.storage.ledger import Ledger
from quote_lake.warehouse.database import Warehouse

EXCLUSIVE_IDS_SQL = """
with ids as (
    select reading_id, {0} as id from {1}
)
select id from ids where list_contains($1, reading_id)
except select id from ids where not list_contains($1, reading_id)
"""


def erase_files(selection: ErasureSelection) -> None:
    """Erase the files of `selection` and block their hashes. The caller must hold the lake's lock."""
    lake = selection.lake
    with Ledger.open(lake) as ledger:
        ledger.block_hashes(selection.blocked_hashes)
        FeedStore(ledger).forget_files(file.file_id for file in selection.files)
    with WorkerPool() as pool:
        # The quote ids come from the parse cache, which may be stale.
        parse_new_files(lake, selection.all_arrivals, pool)
    with Warehouse.open(lake) as warehouse:
        document_ids = _find_exclusive_ids(warehouse, selection.reading_ids, "document_id", "read.documents")
        quote_ids = _find_exclusive_ids(warehouse, selection.reading_ids, "quote_id", "read.quotes")
        listed_names = _find_exclusive_ids(warehouse, selection.reading_ids, "name", "read.members")
        ids = {*document_ids, *quote_ids, *selection.raw_file_hashes, *(file.file_id for file in selection.files)}
        if not lake.is_review:
            erase_quotes_from_models(warehouse, quote_ids)
    for dossier in DossierRepository(lake).list_dossiers() if lake.is_review else ():
        transfer_decisions(lake, dossier, selection.raw_file_hashes, warehouse.settings.workbench.law)
    DecisionLog(lake).erase_subjects(ids)
    ResponseStore(lake).erase_quotes(ids)
    if lake.is_review:
        shutil.rmtree(get_dossier_directory(lake), ignore_errors=True)
    else:
        DecisionLog(lake).erase_subjects(snapshots.erase_from_snapshots(lake, ids, listed_names))
        erase_run_history(lake)
    ParseCache(lake).remove_readings(set(selection.reading_ids))
    PageCache(lake).remove_entries(selection.reading_ids)
    shutil.rmtree(lake.warehouse_file.parent)  # Deleted rows stay readable in a database's free blocks.
    for sha256 in selection.raw_file_hashes:
        lake.get_raw_path(sha256).unlink(missing_ok=True)
    with Ledger.open(lake.create_directories()) as ledger:
        ledger.remove_arrivals(file.file_id for file in selection.files)
        ledger.invalidate_paths(file.path for file in selection.files)
    if lake.is_review:
        refresh_dossiers(Lake(lake.home))


def _find_exclusive_ids(warehouse: Warehouse, reading_ids: Sequence[str], column: str, table: str) -> list[str]:
    """Return the values of `column` in `table` that occur only in `reading_ids`.

    This excludes ids that another file also produces, such as a later version of the same minutes.
    """
    return [value for (value,) in warehouse.fetch_rows(EXCLUSIVE_IDS_SQL.format(column, table), reading_ids)]
