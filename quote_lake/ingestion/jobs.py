"""The parse jobs. They run in a worker, and return every error as a `ParseFailure`."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Self

from quote_lake.core.errors import LakeError, NoContentError
from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import PAGED_SUFFIXES, count_pages, read_pages
from quote_lake.formats.pages.serialization import PageChunk, decode_pages, encode_pages, load_cached_pages
from quote_lake.ingestion.tables import ArrowTables, build_arrow_tables
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.pages import Page, PageRow
from quote_lake.sources.registry import SOURCES, parse_file


@dataclass(frozen=True)
class ParseFailure:
    status: str
    message: str
    is_transient: bool = False

    @classmethod
    def from_error(cls, error: Exception) -> Self:
        if isinstance(error, LakeError):
            return cls("skipped" if isinstance(error, NoContentError) else "failed", str(error))
        is_transient = isinstance(error, MemoryError | ImportError) or getattr(error, "errno", None) is not None
        return cls("failed", f"{type(error).__name__}: {str(error)[:200]}", is_transient)

    @property
    def parse_result(self) -> ParseResult:
        message = f"{self.message}; the next run tries again" if self.is_transient else self.message
        return ParseResult(status=self.status, message=message)


@dataclass(frozen=True)
class PagedOutcome:
    """The outcome of a file whose pages were read by the same job, with those pages for the page cache."""

    chunk: PageChunk
    outcome: ArrowTables | ParseFailure


def _capture_failures[**P, T](job: Callable[P, T]) -> Callable[P, T | ParseFailure]:
    @wraps(job)
    def run_job(*args: P.args, **kwargs: P.kwargs) -> T | ParseFailure:
        # Library logs and warnings may quote the file, including hidden text.
        logging.disable(logging.ERROR)
        try:
            with warnings.catch_warnings(action="ignore"):
                return job(*args, **kwargs)
        except Exception as error:
            return ParseFailure.from_error(error)
        finally:
            logging.disable(logging.NOTSET)

    return run_job


@_capture_failures
def run_parse_job(
    reading_id: str, source: str, suffix: str, content: Path | bytes, cached_pages: Path | bytes | None
) -> ArrowTables | ParseFailure | PagedOutcome | int:
    """Parse a file, from its page cache entry `cached_pages` if that is valid.

    Return its page count instead if its pages must be read and it is long enough to be split among several workers.
    """
    file = File(source, suffix, content)
    if not (suffix in PAGED_SUFFIXES and any(suffix in reader.suffixes for reader in SOURCES[source].readers)):
        return build_arrow_tables(reading_id, parse_file(file))
    if cached_pages and (pages := load_cached_pages(cached_pages)):
        return _parse_pages(reading_id, file, pages)
    if (page_count := count_pages(file)) > SOURCES[source].pages_per_job:
        return page_count
    pages = read_pages(file, range(page_count))
    return PagedOutcome(encode_pages(pages), _parse_pages(reading_id, file, pages))


@_capture_failures
def run_page_range_job(source: str, suffix: str, content: Path | bytes, indices: range) -> PageChunk:
    return encode_pages(read_pages(File(source, suffix, content), indices))


@_capture_failures
def run_assembly_job(
    reading_id: str, source: str, suffix: str, content: Path | bytes, chunks: list[PageChunk]
) -> ArrowTables | ParseFailure:
    """Parse a long file from the `chunks` that `run_page_range_job` returned."""
    return _parse_pages(reading_id, File(source, suffix, content), decode_pages(chunks))


def _parse_pages(reading_id: str, file: File, pages: tuple[Page, ...]) -> ArrowTables | ParseFailure:
    """Parse `file` from `pages`. An error is returned, not raised, so that the caller can still cache the pages."""
    try:
        parse_result = parse_file(replace(file, preloaded_pages=pages))
        rows = [PageRow(page.number, page.engine, page.has_hidden_text) for page in pages]
        return build_arrow_tables(reading_id, replace(parse_result, facts=[*parse_result.facts, *rows]))
    except Exception as error:
        return ParseFailure.from_error(error)
