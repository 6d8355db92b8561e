"""Reader for PDFs and page images: one document, or a bundle of a decision, an inventory and many documents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import PAGED_SUFFIXES, format_hidden_text_notice
from quote_lake.schemas.documents import Document, ParseResult
from quote_lake.schemas.sources import InventoryEntry, StampRow
from quote_lake.sources.base import Reader
from quote_lake.sources.wob import layout
from quote_lake.sources.wob.documents import DocumentRows, build_wob_documents
from quote_lake.sources.wob.inventory.entries import build_inventory_entries
from quote_lake.sources.wob.inventory.printed_tables import read_printed_inventory
from quote_lake.sources.wob.segmentation import bundles


def read_paged_dossier(file: File) -> ParseResult:
    layouts = [layout.build_page_layout(page) for page in file.pages]
    inventory_rows = list(read_printed_inventory(file, layouts))
    entries, warning = build_inventory_entries(inventory_rows)
    segments = list(bundles.split_bundle(layouts, {row.page for row in inventory_rows if row.page}))
    documents = build_wob_documents([_build_document_rows(segment) for segment in segments])
    message = "; ".join(filter(None, (format_hidden_text_notice(file.pages), warning)))
    return ParseResult(
        map(partial(_attach_page_facts, entries), segments, documents, strict=False), message=message or None
    )


def _build_document_rows(segment: bundles.BundleSegment) -> DocumentRows:
    running_heads = layout.find_running_heads(segment.layouts)
    rows, margin_rows = [], []
    for page_layout in segment.layouts:
        body = [row for row in page_layout.body if row not in running_heads]
        if body and page_layout.number in segment.attachment_pages:
            body[0] = replace(body[0], starts_attachment=True)
        rows += body
        margin_rows += [
            *(row for row in page_layout.body if row in running_heads),
            *page_layout.sidebar,
            *page_layout.marks.rows,
        ]
    return DocumentRows(rows, segment.kind, margin_rows, [page_layout.page for page_layout in segment.layouts])


def _attach_page_facts(
    entries: Sequence[InventoryEntry], segment: bundles.BundleSegment, document: Document
) -> Document:
    """Return `document` with the page range, stamps, inventory entries and redactions of `segment`."""
    first_page, last_page = segment.layouts[0].number, segment.layouts[-1].number
    facts = [
        *document.facts,
        *map(StampRow, segment.stamps),
        *(entry for entry in entries if entry.page and first_page <= entry.page <= last_page),
        *(redaction for page_layout in segment.layouts for redaction in page_layout.page.redactions),
    ]
    return replace(document, first_page=first_page, last_page=last_page, facts=facts)


READER = Reader(PAGED_SUFFIXES, read_paged_dossier)
