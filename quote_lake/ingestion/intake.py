"""Copy new inbox files to raw/, unpack archives, and record every file in the ledger."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from quote_lake.core import limits
from quote_lake.core.errors import UnreadableFileError
from quote_lake.core.hashing import compute_content_id
from quote_lake.core.integrity import get_stat_signature
from quote_lake.core.logging import track_progress
from quote_lake.formats.archives import ARCHIVE_EXTRACTORS, ARCHIVE_TOO_LARGE_MESSAGE, ATTACHMENT_EXTRACTORS, read_block
from quote_lake.ingestion.inbox import (
    InboxFile,
    is_ignored_name,
    list_inbox_files,
    normalize_path_name,
    sort_by_arrival,
)
from quote_lake.schemas.inputs import Arrival
from quote_lake.storage.lake import SOURCE_NAMES, Lake
from quote_lake.storage.ledger import Ledger
from quote_lake.storage.raw import is_raw_file_intact

FORGOTTEN_MESSAGE = "forgotten: this content is blocked"
TOO_LARGE_MESSAGE = f"larger than the limit of {limits.MAX_FILE_BYTES / 2**30:g} GiB"


def ingest_inbox(lake: Lake) -> list[Arrival]:
    """Ingest the new and changed inbox files, and return every arrival in the ledger."""
    inbox = list_inbox_files(lake)
    with Ledger.open(lake) as ledger:
        ledger.invalidate_paths(
            arrival.path for arrival in ledger.get_arrivals() if _is_raw_file_damaged(lake, arrival)
        )
        signatures, forgotten_hashes = ledger.get_stat_signatures(), ledger.get_blocked_hashes()
        changed_files = {
            name: file
            for name, file in inbox.items()
            if file.rejection or signatures.get(name, "") != get_stat_signature(file.path)
        }
        for name in track_progress(sort_by_arrival(changed_files), "Taking in files", len(changed_files)):
            ledger.record_arrivals(name, *_FileIngestor(lake, forgotten_hashes).ingest_file(name, inbox[name]))
        # A rejected file has no data in the lake, so its row is deleted once it leaves the inbox.
        ledger.remove_arrivals(file_id for file_id, path in ledger.get_rejected_paths().items() if path not in inbox)
        return ledger.get_arrivals()


def ingest_content(lake: Lake, ledger: Ledger, name: str, content: bytes) -> str | None:
    """Ingest `content` as if it were the inbox file `name`. Return its file id, or None if its hash is blocked."""
    ingestor = _FileIngestor(lake, ledger.get_blocked_hashes())
    arrivals = ingestor.ingest_stream(ingestor.create_arrival(name), BytesIO(content), depth=0)
    if arrivals[0].sha256 is None:
        return None
    ledger.record_arrivals(name, None, arrivals)
    return arrivals[0].file_id


def restore_raw_files(lake: Lake, hashes: Iterable[str]) -> set[str]:
    """Verify the raw files `hashes`, copy the damaged ones from the inbox again, and return those still damaged."""
    damaged_hashes = {sha256 for sha256 in hashes if not is_raw_file_intact(lake, sha256)}
    if damaged_hashes:
        with Ledger.open(lake) as ledger:
            ledger.invalidate_paths(
                arrival.path for arrival in ledger.get_arrivals() if arrival.sha256 in damaged_hashes
            )
        ingest_inbox(lake)
    return {sha256 for sha256 in damaged_hashes if not is_raw_file_intact(lake, sha256)}


def _is_raw_file_damaged(lake: Lake, arrival: Arrival) -> bool:
    """Return True if the raw file of `arrival` is missing or has the wrong size.

    This follows a power failure or a partial restore. The file is copied again if it is still in the inbox.
    """
    if not (arrival.reading_id and arrival.sha256):
        return False
    try:
        return lake.get_raw_path(arrival.sha256).stat().st_size != arrival.size
    except OSError:
        return True


@dataclass
class _FileIngestor:
    """Ingests one inbox file and its archive members or attachments."""

    lake: Lake
    forgotten_hashes: set[str]
    stored_hashes: set[str] = field(default_factory=set)
    unpacked_bytes: int = 0
    unpacked_file_count: int = 0

    def ingest_file(self, name: str, file: InboxFile) -> tuple[str | None, list[Arrival]]:
        """Return the stat signature to store and the arrivals of `file`.

        With a signature of None, the next run retries.
        """
        path = Path(file.path)
        signature, base_arrival = get_stat_signature(path), self.create_arrival(name)
        if base_arrival.source is None:
            directories = ", ".join(f"inbox/{source}" for source in SOURCE_NAMES)
            return signature, [replace(base_arrival, status="skipped", message=f"not in one of {directories}")]
        try:
            if file.rejection:
                raise UnreadableFileError(file.rejection)
            if not path.is_file():
                raise UnreadableFileError("not a regular file, or a link that leads nowhere")
            if path.stat().st_size > limits.MAX_FILE_BYTES:
                raise UnreadableFileError(TOO_LARGE_MESSAGE)
            with path.open("rb") as stream:
                arrivals = self.ingest_stream(base_arrival, stream, depth=0)
            if get_stat_signature(path) != signature:
                raise UnreadableFileError("changed while it was being copied; the next run tries again")
        except (UnreadableFileError, PermissionError, FileNotFoundError) as error:
            message = getattr(error, "strerror", None) or str(error)
            signature, arrivals = None, [replace(base_arrival, status="failed", message=message)]
        # Delete the members of a rejected archive, and the partial copy of a file that was still being written.
        for sha256 in self.stored_hashes - {arrival.sha256 for arrival in arrivals}:
            self.lake.get_raw_path(sha256).unlink()
        return signature, arrivals

    def ingest_stream(self, base_arrival: Arrival, stream: IO[bytes], depth: int) -> list[Arrival]:
        sha256, size = self._store_raw_file(stream)
        if sha256 in self.forgotten_hashes:
            return [replace(base_arrival, status="skipped", message=FORGOTTEN_MESSAGE)]
        arrival = replace(base_arrival, file_id=compute_content_id(base_arrival.path, sha256), sha256=sha256, size=size)
        if size == 0:
            return [replace(arrival, status="failed", message="the file is empty")]
        if arrival.suffix in ARCHIVE_EXTRACTORS:
            arrival = replace(arrival, status="ok")
        else:
            arrival = replace(arrival, reading_id=compute_content_id(arrival.source, arrival.suffix, sha256))
        try:
            members = list(self._ingest_members(arrival, self.lake.get_raw_path(sha256), depth + 1))
        except UnreadableFileError as error:
            if depth and self._exceeds_archive_limits:
                raise
            return [replace(arrival, reading_id=None, status="failed", message=str(error))]
        if arrival.reading_id is None and any(member.message == FORGOTTEN_MESSAGE for member in members):
            # The archive contains blocked content. Its other members have their own raw files.
            self.lake.get_raw_path(sha256).unlink()
        return [arrival, *members]

    def _ingest_members(self, parent: Arrival, raw_path: Path, depth: int) -> Iterator[Arrival]:
        members = (ARCHIVE_EXTRACTORS | ATTACHMENT_EXTRACTORS).get(parent.suffix)
        for name, stream in members(raw_path) if members else ():
            if depth > limits.MAX_ARCHIVE_DEPTH:
                raise UnreadableFileError(f"nested deeper than the limit of {limits.MAX_ARCHIVE_DEPTH} archives")
            if not any(map(is_ignored_name, PurePosixPath(name).parts)):
                base_arrival = replace(
                    self.create_arrival(f"{parent.path}/{normalize_path_name(name)}"), parent_id=parent.file_id
                )
                yield from self.ingest_stream(base_arrival, stream, depth)

    def _store_raw_file(self, stream: IO[bytes]) -> tuple[str, int]:
        """Copy `stream` to raw/ and return its SHA-256 and size.

        The copied bytes are hashed, so a raw file always matches its name.
        """
        digest, size, temporary_path = hashlib.sha256(), 0, self.lake.raw_directory / "partial"
        self.unpacked_file_count += 1
        with temporary_path.open("wb") as output:
            while block := read_block(stream):
                size, self.unpacked_bytes = size + len(block), self.unpacked_bytes + len(block)
                if size > limits.MAX_FILE_BYTES or self._exceeds_archive_limits:
                    temporary_path.unlink()
                    raise UnreadableFileError(
                        ARCHIVE_TOO_LARGE_MESSAGE
                        if self._exceeds_archive_limits
                        else f"holds a file {TOO_LARGE_MESSAGE}"
                    )
                digest.update(block)
                output.write(block)
        raw_path = self.lake.get_raw_path(digest.hexdigest())
        if raw_path.name in self.forgotten_hashes:
            temporary_path.unlink()
        else:
            if not raw_path.exists():
                self.stored_hashes.add(raw_path.name)
            raw_path.parent.mkdir(exist_ok=True)
            temporary_path.replace(raw_path)  # Overwriting an existing copy repairs a damaged one.
        return raw_path.name, size

    @property
    def _exceeds_archive_limits(self) -> bool:
        return self.unpacked_bytes > limits.MAX_ARCHIVE_BYTES or self.unpacked_file_count > limits.MAX_ARCHIVE_MEMBERS

    def create_arrival(self, name: str) -> Arrival:
        source = self.lake.sources.get(name.partition("/")[0].casefold())
        suffix, now = PurePosixPath(name).suffix.lower(), datetime.now(UTC).replace(tzinfo=None)
        return Arrival(compute_content_id(name), name, source, suffix, None, 0, None, None, 0, None, None, now)
