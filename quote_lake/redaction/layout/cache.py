"""Store the generated pages of each file as a PDF beside the dossiers. They can be rebuilt from the inbox."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from quote_lake.core.files import write_atomically
from quote_lake.core.hashing import compute_content_id
from quote_lake.core.worker_pool import WorkerFailure, WorkerPool
from quote_lake.ingestion.intake import restore_raw_files
from quote_lake.redaction.layout.printing import print_to_pdf
from quote_lake.redaction.repository import get_dossier_directory
from quote_lake.storage.lake import Lake
from quote_lake.storage.raw import RAW_FILE_REMEDY


@dataclass(frozen=True)
class LayoutCache:
    lake: Lake
    pool: WorkerPool
    code_hash: str

    def get_path(self, sha256: str, suffix: str) -> Path:
        return get_dossier_directory(self.lake) / f"{compute_content_id(self.code_hash, sha256, suffix)}.pdf"

    def print_files(self, files: set[tuple[str, str]]) -> Mapping[str, str]:
        """Print those of `files`, pairs of hash and suffix, that have no PDF. Return the failures' causes by hash."""
        missing = [file for file in sorted(files) if not self.get_path(*file).exists()]
        errors = dict.fromkeys(
            restore_raw_files(self.lake.review, (sha256 for sha256, _ in missing)),
            f"its raw copy is missing or does not match its hash. {RAW_FILE_REMEDY}",
        )
        missing = [(sha256, suffix) for sha256, suffix in missing if sha256 not in errors]
        jobs = ((suffix, self.lake.review.get_raw_path(sha256)) for sha256, suffix in missing)
        get_dossier_directory(self.lake).mkdir(exist_ok=True)
        for index, result in self.pool.map(print_to_pdf, jobs):
            if isinstance(result, bytes):
                write_atomically(self.get_path(*missing[index]), result)
            else:
                errors[missing[index][0]] = result.reason if isinstance(result, WorkerFailure) else str(result)
        return errors
