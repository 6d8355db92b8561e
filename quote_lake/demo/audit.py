"""Generate an audit of the demo's news quotes, without which they would have no stance shares."""

from hashlib import md5, sha256

from quote_lake.core.hashing import compute_content_id
from quote_lake.core.labels import UNRELATED
from quote_lake.demo.phrases import DANISH
from quote_lake.formats.file import File
from quote_lake.ingestion.tables import build_arrow_tables
from quote_lake.schemas.inputs import Decision
from quote_lake.sources.registry import parse_file

MAX_AUDIT_RANK = "8"
"""Half of the values of the SQL macro `audit_rank`, which is hexadecimal, sort before this."""


def generate_audit_labels(archive_export: bytes) -> list[Decision]:
    """Return the audit queue's labels on the quotes in `archive_export`: the stances that they were composed from."""
    reading_id = compute_content_id("news", ".pdf", sha256(archive_export).hexdigest())
    quotes = build_arrow_tables(reading_id, parse_file(File("news", ".pdf", archive_export)))["read.quotes"]
    return [
        Decision("label", row["quote_id"], _find_stance(row["text"], target), "demo", "stance", target, "audit")
        for row in quotes.select(["quote_id", "text"]).to_pylist()
        for target in DANISH["claims"]
        if md5(f"{row['quote_id']}{target}".encode(), usedforsecurity=False).hexdigest() < MAX_AUDIT_RANK
    ]


def _find_stance(text: str, target: str) -> str:
    words = " ".join(text.split())
    stances = (stance for stance, claims in DANISH["claims"][target].items() if any(claim in words for claim in claims))
    return next(stances, UNRELATED)
