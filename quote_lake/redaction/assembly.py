"""Build a `Dossier` from the parse results of its files."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from quote_lake.core.hashing import compute_content_id
from quote_lake.formats.pages.loader import PAGED_SUFFIXES
from quote_lake.formats.tabular import sheets
from quote_lake.redaction.dossier import (
    Dossier,
    DossierDocument,
    DossierMessage,
    DossierSentence,
    DossierWord,
    PageArea,
    UnreadFile,
)
from quote_lake.redaction.layout.cache import LayoutCache
from quote_lake.redaction.layout.printing import read_printed_pages
from quote_lake.redaction.matching import WORD_PATTERN, WordSpan, align_words, get_enclosing_span
from quote_lake.redaction.opinion_scoring import OpinionScorer
from quote_lake.redaction.personal_data import annotate_personal_data
from quote_lake.schemas.base import TABLES_BY_RECORD
from quote_lake.schemas.documents import Document, Quote
from quote_lake.schemas.pages import Box, Redaction
from quote_lake.schemas.sources import MessageRow, WordBoxRow
from quote_lake.warehouse.database import Warehouse


@dataclass(frozen=True)
class DossierFile:
    """One row of `build.CURRENT_FILES_SQL`: a file that currently belongs to a dossier."""

    file_id: str
    reading_id: str
    path: str
    sha256: str
    suffix: str
    status: str
    message: str | None


def build_dossier(
    warehouse: Warehouse, name: str, files: Sequence[DossierFile], scorer: OpinionScorer, layouts: LayoutCache
) -> Dossier:
    records = _ParsedRecords(warehouse, [file.reading_id for file in files])
    for file in files:
        # The readers take a spreadsheet for an inventory or skip it, but any spreadsheet can be released.
        if file.suffix in sheets.SUFFIXES and file.reading_id and not records.document_ids[file.reading_id]:
            records.add_document(file.reading_id, Document("", "spreadsheet"))
    pageless = (file for file in files if file.suffix not in PAGED_SUFFIXES and records.document_ids[file.reading_id])
    errors = layouts.print_files({(file.sha256, file.suffix) for file in pageless})
    documents: dict[str, DossierDocument] = {}
    unread = []
    for file in files:
        if file.sha256 in errors or not records.document_ids[file.reading_id]:
            unread.append(UnreadFile(file.path, errors.get(file.sha256) or file.message or "it contains no document"))
            continue
        for document_id in records.document_ids[file.reading_id]:
            if first := documents.get(document_id):
                documents[document_id] = replace(first, other_paths=(*first.other_paths, file.path))
            else:
                documents[document_id] = _build_document(records, file, document_id, scorer, layouts)
    annotated = tuple(annotate_personal_data(list(documents.values())))
    return Dossier(compute_content_id(name), name, annotated, tuple(unread))


class _ParsedRecords:
    """The parsed records of `reading_ids`, grouped by document id."""

    def __init__(self, warehouse: Warehouse, reading_ids: list[str]) -> None:
        self._warehouse, self._reading_ids = warehouse, reading_ids
        self.document_ids = defaultdict(list)
        for reading_id, document_id in self._select_rows("reading_id, document_id", "read.documents", "first_page, 2"):
            self.document_ids[reading_id].append(document_id)
        self.documents = self._load_records(Document, "first_page")
        self.words = self._load_records(WordBoxRow, "char_start")
        self.quotes = self._load_records(Quote, "char_start")
        self.messages = self._load_records(MessageRow, "position")
        self.redactions = self._load_records(Redaction, "page, y0, x0")

    def add_document(self, reading_id: str, document: Document) -> None:
        self.document_ids[reading_id].append(document_id := compute_content_id(reading_id, 0))
        self.documents[document_id].append(document)

    def _load_records[T](self, record_type: type[T], order: str) -> defaultdict[str, list[T]]:
        table, records_by_document = TABLES_BY_RECORD[record_type], defaultdict(list)
        for document_id, *values in self._select_rows(
            ", ".join(["document_id", *table.field_types]), table.name, order
        ):
            records_by_document[document_id].append(record_type(*values))
        return records_by_document

    def _select_rows(self, columns: str, table: str, order: str) -> list[tuple[str, ...]]:
        sql = f"select {columns} from {table} where reading_id in (select unnest(?::text[])) order by {order}"
        return self._warehouse.fetch_rows(sql, self._reading_ids)


def _build_document(
    records: _ParsedRecords, file: DossierFile, document_id: str, scorer: OpinionScorer, layouts: LayoutCache
) -> DossierDocument:
    (document,), quotes, messages = (
        records.documents[document_id],
        records.quotes[document_id],
        records.messages[document_id],
    )
    is_laid_out = file.suffix not in PAGED_SUFFIXES
    layout_path = layouts.get_path(file.sha256, file.suffix)
    if printed := read_printed_pages(layout_path) if is_laid_out else None:
        matches = list(WORD_PATTERN.finditer(document.text))
        word_offsets, words = [match.start() for match in matches], list(printed.words)
        # The pages also have words that the parsed text lacks, such as page headers and list numbers.
        alignment = align_words(tuple(match[0] for match in matches), tuple(word.text for word in words))
        pages = range(1, printed.page_count + 1)
    else:
        word_offsets = [word_box.char_start for word_box in records.words[document_id]]
        words = [
            DossierWord(document.text[word_box.char_start : word_box.char_end], word_box.page, _get_box(word_box))
            for word_box in records.words[document_id]
        ]
        pages = range(document.first_page or 1, (document.last_page or (words[-1].page if words else 1)) + 1)

    def get_word_span(record: Quote | MessageRow) -> WordSpan:
        start, end = bisect_right(word_offsets, record.char_start) - 1, bisect_left(word_offsets, record.char_end)
        return (get_enclosing_span(alignment[start:end]) or WordSpan(0, 0)) if printed else WordSpan(start, end)

    quotes = [quote for quote in quotes if get_word_span(quote).indexes]
    scores = scorer.score_sentences([quote.text for quote in quotes], document.kind, document.text)
    scored_quotes = zip(quotes, scores, strict=True)
    return DossierDocument(
        document_id,
        file.path,
        file.sha256,
        file.suffix,
        document.kind,
        document.title,
        document.published_on,
        pages=tuple(pages),
        is_laid_out=is_laid_out,
        words=tuple(words),
        sentences=tuple(
            DossierSentence(get_word_span(quote), quote.passage or 0, *score, _is_quoted(quote, messages))
            for quote, score in scored_quotes
        ),
        messages=tuple(
            DossierMessage(get_word_span(message), message.repeat_key, message.is_own) for message in messages
        ),
        gaps=tuple(PageArea(redaction.page, _get_box(redaction)) for redaction in records.redactions[document_id]),
        layout_file=layout_path.name if printed else None,
        layout_fingerprint=printed.fingerprint if printed else None,
    )


def _is_quoted(sentence: Quote, messages: Sequence[MessageRow]) -> bool:
    return any(
        message.char_start <= sentence.char_start < message.char_end and not message.is_own for message in messages
    )


def _get_box(record: WordBoxRow | Redaction) -> Box:
    return Box(record.x0, record.y0, record.x1, record.y1)
