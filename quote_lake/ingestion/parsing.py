"""Parse every file that is not in the parse cache."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from quote_lake.core.logging import track_progress
from quote_lake.core.worker_pool import JobArguments, WorkerFailure, WorkerPool
from quote_lake.formats.pages.serialization import PageChunk
from quote_lake.ingestion.cache import ParseCache
from quote_lake.ingestion.intake import restore_raw_files
from quote_lake.ingestion.jobs import (
    PagedOutcome,
    ParseFailure,
    run_assembly_job,
    run_page_range_job,
    run_parse_job,
)
from quote_lake.ingestion.page_cache import PageCache
from quote_lake.ingestion.tables import ArrowTables, build_arrow_tables
from quote_lake.schemas.inputs import Arrival
from quote_lake.sources.registry import SOURCES
from quote_lake.storage.lake import SOURCE_NAMES, Lake
from quote_lake.storage.raw import RAW_FILE_REMEDY

MAX_BATCH_FILES = 2000
MAX_BATCH_SECONDS = 30
MAX_PAGES_IN_MEMORY = 2000
type ParseOutcome = tuple[Arrival, ArrowTables | ParseFailure | WorkerFailure]


def parse_new_files(lake: Lake, arrivals: Sequence[Arrival], pool: WorkerPool) -> int:
    """Parse the `arrivals` that have no cached result, and return their number."""
    cache = ParseCache(lake)
    cache.compact()
    page_cache = PageCache(lake)
    page_cache.compact()
    cached_ids = cache.load_reading_ids()
    new_files = {
        arrival.reading_id: arrival
        for arrival in arrivals
        if arrival.reading_id and arrival.reading_id not in cached_ids
    }
    damaged_hashes = restore_raw_files(lake, (str(file.sha256) for file in new_files.values()))
    for source in SOURCE_NAMES:
        files = sorted(
            (arrival for arrival in new_files.values() if arrival.source == source), key=lambda arrival: -arrival.size
        )
        outcomes = chain(
            [(file, _build_damage_failure(lake, file)) for file in files if file.sha256 in damaged_hashes],
            _parse_files(lake, page_cache, [file for file in files if file.sha256 not in damaged_hashes], pool),
        )
        _save_outcomes(cache, source, track_progress(outcomes, f"Reading {source}", len(files)))
    return len(new_files)


def _build_damage_failure(lake: Lake, file: Arrival) -> ParseFailure:
    raw_path = lake.get_raw_path(str(file.sha256)).relative_to(lake.home)
    message = f"its copy {raw_path} is missing or does not match its hash. {RAW_FILE_REMEDY}"
    return ParseFailure("failed", message.removesuffix("."), is_transient=True)


def _save_outcomes(cache: ParseCache, source: str, outcomes: Iterable[ParseOutcome]) -> None:
    """Write `outcomes` to `cache` in batches, so that a killed run loses at most one batch."""
    batch: list[ArrowTables] = []
    retry_batch: list[ArrowTables] = []
    saved_at = time.monotonic()
    for file, outcome in outcomes:
        if isinstance(outcome, WorkerFailure):
            outcome = ParseFailure("failed", outcome.reason, is_transient=True)
        if isinstance(outcome, ParseFailure):
            (retry_batch if outcome.is_transient else batch).append(
                build_arrow_tables(str(file.reading_id), outcome.parse_result)
            )
        else:
            batch.append(outcome)
        if len(batch) >= MAX_BATCH_FILES or time.monotonic() - saved_at > MAX_BATCH_SECONDS:
            cache.write_batch(source, batch)
            batch, saved_at = [], time.monotonic()
    cache.write_batch(source, batch)
    cache.write_batch(source, retry_batch, is_transient=True)


def _parse_files(lake: Lake, page_cache: PageCache, files: list[Arrival], pool: WorkerPool) -> Iterator[ParseOutcome]:
    groups: list[dict[Arrival, int]] = [{}]
    jobs = ((*_build_job_arguments(lake, file), page_cache.find_entry(str(file.reading_id))) for file in files)
    for index, result in pool.map(run_parse_job, jobs):
        file = files[index]
        if isinstance(result, PagedOutcome):
            page_cache.write_entry(str(file.reading_id), [result.chunk])
            yield file, result.outcome
        elif not isinstance(result, int):
            yield file, result
        elif sum(groups[-1].values()) < MAX_PAGES_IN_MEMORY:
            groups[-1][file] = result
        else:
            groups.append({file: result})
    for page_counts in groups:
        yield from _parse_long_files(lake, page_cache, page_counts, pool)


def _parse_long_files(
    lake: Lake, page_cache: PageCache, page_counts: dict[Arrival, int], pool: WorkerPool
) -> Iterator[ParseOutcome]:
    """Read page ranges on all workers, cache each file's pages once complete, then parse each file on one worker."""
    ranges = [
        (file, range(page_count)[start : start + SOURCES[str(file.source)].pages_per_job])
        for file, page_count in page_counts.items()
        for start in range(0, page_count, SOURCES[str(file.source)].pages_per_job)
    ]
    range_counts = Counter(file for file, _ in ranges)
    pending_chunks: dict[Arrival, dict[int, PageChunk]] = {file: {} for file in page_counts}
    complete_chunks: dict[Arrival, list[PageChunk]] = {}
    range_jobs = ((*_build_job_arguments(lake, file)[1:], indices) for file, indices in ranges)
    for index, result in pool.map(run_page_range_job, range_jobs):
        file = ranges[index][0]
        if file not in pending_chunks:
            continue  # Another of its ranges has failed.
        if isinstance(result, ParseFailure | WorkerFailure):
            del pending_chunks[file]
            yield file, result
            continue
        pending_chunks[file][index] = result
        if len(pending_chunks[file]) == range_counts[file]:
            complete_chunks[file] = [chunk for _, chunk in sorted(pending_chunks.pop(file).items())]
            page_cache.write_entry(str(file.reading_id), complete_chunks[file])
    files = [file for file in page_counts if file in complete_chunks]
    assembly_jobs = ((*_build_job_arguments(lake, file), complete_chunks.pop(file)) for file in files)
    for index, outcome in pool.map(run_assembly_job, assembly_jobs):
        yield files[index], outcome


def _build_job_arguments(lake: Lake, file: Arrival) -> JobArguments:
    return file.reading_id, file.source, file.suffix, lake.get_raw_path(str(file.sha256))
