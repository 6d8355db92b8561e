"""Build the dossiers from inbox/review with the public ingestion steps, on the local machine and under review/."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from quote_lake.core.hashing import compute_content_id, hash_source_files
from quote_lake.core.worker_pool import WorkerPool
from quote_lake.ingestion.code_hashes import hash_parsing_code
from quote_lake.ingestion.inbox import get_natural_sort_key
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.ingestion.parsing import parse_new_files
from quote_lake.models.context import hash_model_code
from quote_lake.redaction.assembly import DossierFile, build_dossier
from quote_lake.redaction.decision_transfer import record_legacy_contexts, transfer_into_dossier
from quote_lake.redaction.dossier import Dossier
from quote_lake.redaction.layout.cache import LayoutCache
from quote_lake.redaction.lineage import FileVersion, Lineage, LineageTracer
from quote_lake.redaction.opinion_scoring import OpinionScorer
from quote_lake.redaction.repository import get_dossier_directory, is_dossier_complete, load_dossier, save_dossier
from quote_lake.schemas.inputs import Arrival
from quote_lake.settings.schema import Settings
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.lake import Lake
from quote_lake.warehouse.database import Warehouse

# Excludes files removed from inbox/review and former versions of a file or ZIP archive, which must not be exported.
CURRENT_FILES_SQL = """
with recursive current_files as (
    select * from stage.files where is_current and parent_id is null and list_contains(?, path)
    union all
    select f.* from stage.files f join current_files p on f.parent_id = p.file_id
)
select file_id, reading_id, path, sha256, suffix, status, message
from current_files
where reading_id is not null or status <> 'ok'
"""
DEPARTED_FILES_SQL = """
select sha256, path from stage.files
where sha256 is not null and path like '%/%' and file_id not in (select unnest(?::text[]))
order by arrived_at, path
"""
FILE_TEXTS_SQL = """
select sha256, string_agg(text, ' ' order by first_page)
from (select distinct sha256, reading_id from stage.files) join read.documents using (reading_id)
where sha256 in (select unnest(?::text[]))
group by sha256
"""


def hash_dossier_code() -> str:
    """Return the hash of the code and language data that parse a dossier's files and suggest its redactions."""
    dossier_code = hash_source_files("redaction/**/*", "ingestion/*", "storage/*")
    return compute_content_id(dossier_code, hash_parsing_code("wob"), hash_model_code())


def refresh_dossiers(lake: Lake, settings: Settings | None = None) -> None:
    """Rebuild the dossiers whose files or code have changed, and delete those that no longer exist."""
    settings = settings or Settings.from_lake(lake)
    review_lake, current_paths = lake.review, set()
    stored_dossiers = list(filter(None, map(load_dossier, get_dossier_directory(lake).glob("*.json"))))
    for stored_dossier in stored_dossiers:
        record_legacy_contexts(lake, stored_dossier)
    arrivals = ingest_inbox(review_lake)
    paths = [arrival.path for arrival in arrivals if not arrival.parent_id and (lake.inbox / arrival.path).exists()]
    if paths:
        # Use a local pool: the run's own pool may be a remote cluster.
        with WorkerPool(settings.run.workers) as pool:
            parse_new_files(review_lake, arrivals, pool)
            with Warehouse.open(review_lake, settings) as warehouse:
                warehouse.load_table(Arrival, arrivals)
                dossiers = _group_files_by_dossier(warehouse, paths)
                scorer, layouts = OpinionScorer.from_lake(lake, settings), LayoutCache(lake, pool, hash_dossier_code())
                current_paths = set(_save_changed_dossiers(warehouse, dossiers, stored_dossiers, scorer, layouts))
    for stale_path in set(get_dossier_directory(lake).glob("*")) - current_paths:
        stale_path.unlink()


def _group_files_by_dossier(warehouse: Warehouse, paths: list[str]) -> dict[str, list[DossierFile]]:
    """Return the current files under `paths` by dossier name, in natural sort order."""
    current_files = [DossierFile(*row) for row in warehouse.fetch_frame(CURRENT_FILES_SQL, paths).rows()]
    dossiers = defaultdict(list)
    for file in sorted(current_files, key=lambda file: get_natural_sort_key(file.path)):
        dossiers[file.path.split("/")[1]].append(file)
    return dossiers


def _save_changed_dossiers(
    warehouse: Warehouse,
    dossiers: dict[str, list[DossierFile]],
    stored_dossiers: list[Dossier],
    scorer: OpinionScorer,
    layouts: LayoutCache,
) -> Iterator[Path]:
    """Build the dossiers that have changed, and yield the path of every file that the current ones consist of."""
    code_hash = compute_content_id(layouts.code_hash, scorer.version)
    for name, lineage in _trace_lineages(warehouse, dossiers):
        file_statuses = [(file.file_id, file.status) for file in dossiers[name]]
        fingerprint = compute_content_id(code_hash, file_statuses, repr(lineage))
        dossier_path = get_dossier_directory(warehouse.lake) / f"{fingerprint}.json"
        if not is_dossier_complete(dossier_path):
            dossier = lineage.add_to_dossier(build_dossier(warehouse, name, dossiers[name], scorer, layouts))
            # Transfer first, because the workbench can export a dossier as soon as it is saved.
            transfer_into_dossier(warehouse.lake, dossier, stored_dossiers, warehouse.settings.workbench.law)
            save_dossier(dossier_path, dossier)
        yield dossier_path
        yield from (layouts.get_path(file.sha256, file.suffix) for file in dossiers[name])


def _trace_lineages(warehouse: Warehouse, dossiers: dict[str, list[DossierFile]]) -> Iterator[tuple[str, Lineage]]:
    current_files = [file for files in dossiers.values() for file in files]
    current_hashes = {file.sha256 for file in current_files}
    departed_files = warehouse.fetch_rows(DEPARTED_FILES_SQL, [file.file_id for file in current_files])
    # Texts are compared only to find the later versions of a departed file that has decisions.
    decided_hashes = {row.subject_id for row in DecisionLog(warehouse.lake).get_active_decisions()} - current_hashes
    departed_texts = dict(warehouse.fetch_rows(FILE_TEXTS_SQL, list(decided_hashes)))
    current_texts = dict(warehouse.fetch_rows(FILE_TEXTS_SQL, list(current_hashes))) if departed_texts else {}
    tracer = LineageTracer(
        [FileVersion(sha256, path, departed_texts.get(sha256, "")) for sha256, path in departed_files]
    )
    for name, files in dossiers.items():
        versions = [
            FileVersion(file.sha256, file.path, current_texts.get(file.sha256, "")) for file in files if file.sha256
        ]
        yield name, tracer.trace_dossier(name, versions)
