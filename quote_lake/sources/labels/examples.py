"""Convert the rows of a label file to documents with one quote each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.core.hashing import compute_content_id
from quote_lake.languages.loader import detect_any_language
from quote_lake.schemas.documents import Document, LabelRow, ParseResult, Quote, QuoteLabel


@dataclass(frozen=True)
class LabelFileExample:
    """A row of a label file in any layout. An empty string represents an empty cell."""

    row_number: int
    text: str
    labels: Sequence[QuoteLabel]
    id: str = ""
    language: str = ""
    country: str = ""
    speaker: str = ""
    speaker_scope: str = ""
    party: str = ""
    said_on: date | None = None
    group: str = ""
    topic: str = ""


def create_imported_label(task: str, label: str | None, target: str | None = None) -> QuoteLabel:
    """Return a label with the origin `imported`. An empty `label` or `target` becomes None."""
    return QuoteLabel(task, label or None, "imported", target or None)


def build_label_result(examples: Iterable[LabelFileExample], message: str | None = None) -> ParseResult:
    """Return a parse result with one single-quote document for each of `examples`."""
    if documents := list(_iter_documents(list(examples))):
        return ParseResult(documents, message=message)
    raise NoContentError("a header without rows")


def _iter_documents(examples: Sequence[LabelFileExample]) -> Iterator[Document]:
    # Language detection is unreliable on short texts, so those get the language of the file.
    file_language = detect_any_language(" ".join(example.text[:100] for example in examples[:10]))
    occurrence_counts: Counter[tuple[object, ...]] = Counter()
    for example in examples:
        if not example.text:
            raise UnreadableFileError(f"row {example.row_number} has no text")
        # Rows that label one text for different tasks share a quote; a repeated row creates another.
        identity = (example.id, example.text, example.speaker, example.said_on)
        occurrence_key = (*identity, *((label.task, label.target) for label in example.labels))
        occurrence_counts[occurrence_key] += 1
        quote = Quote(
            example.text,
            0,
            len(example.text),
            speaker_name=example.speaker or None,
            speaker_scope=example.speaker_scope or None,
            party=example.party or None,
            attribution="label_file" if example.speaker else None,
            external_id=example.id or None,
            facts=example.labels,
        )
        yield Document(
            example.text,
            "label_row",
            published_on=example.said_on,
            language=example.language
            or (detect_any_language(example.text) if len(example.text) > 60 else file_language),
            country=example.country or None,
            key=compute_content_id(*identity, occurrence_counts[occurrence_key]),
            quotes=[quote],
            facts=[LabelRow(example.group or None, example.topic or None)],
        )
