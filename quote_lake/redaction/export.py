"""Export a dossier for release as a redacted PDF and an inventory.

No content of the original files is copied. Each page is rendered, blacked out and saved as an image, and only the
visible words are added as a text layer, so neither redacted text nor metadata can leak.
"""

import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import PurePosixPath

from PIL import ImageDraw
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from xlsxwriter import Workbook

from quote_lake.core.errors import LakeError
from quote_lake.redaction.annotations import DocumentReview, RedactedArea
from quote_lake.redaction.dossier import Dossier, DossierDocument, DossierWord
from quote_lake.redaction.layout.printing import FONT_DIRECTORY
from quote_lake.redaction.matching import WordSpan, is_ideograph
from quote_lake.redaction.rendering import render_document_page
from quote_lake.redaction.state import DossierReview
from quote_lake.schemas.pages import REDACTION_MARKER, Box
from quote_lake.sources.wob.messages import fields
from quote_lake.storage.lake import Lake

PIXELS_PER_POINT = 2.5
"""Equals 180 dpi."""
BOX_PADDING_POINTS = 1.5
"""Padding around redacted words, to cover accents and imprecise OCR boxes."""
INVISIBLE_RENDER_MODE = 3
INVENTORY_HEADINGS = ("Nr.", "Document", "Datum", "Beoordeling", "Grond", "Pagina's in de PDF", "Opmerking")
CID_FONT_PATTERNS = {
    "HYGothic-Medium": re.compile("[\uac00-\ud7af]"),
    "STSong-Light": re.compile("[\u3000-\u9fff\uff00-\uffef]"),
}
"""The standard PDF fonts for the characters that DejaVu lacks. The text is invisible, so they need no glyphs."""


def export_redacted_pdf(lake: Lake, review: DossierReview) -> bytes:
    _require_all_decided(review)
    released = [
        document_review
        for document_review in review.document_reviews.values()
        if not document_review.withholding_ground
    ]
    if not released:
        raise LakeError("Every document is withheld, so there is only an inventory to export.")
    _configure_reportlab()
    output = BytesIO()
    canvas = Canvas(output, invariant=True)
    for set_metadata in (canvas.setAuthor, canvas.setTitle, canvas.setSubject, canvas.setCreator):
        set_metadata("")
    for document_review in released:
        redacted_areas = document_review.list_redacted_areas()
        for page in document_review.document.pages:
            _add_page(
                canvas,
                lake,
                document_review,
                page,
                [redacted for redacted in redacted_areas if redacted.area.page == page],
            )
    canvas.save()
    return output.getvalue()


def export_inventory(review: DossierReview) -> bytes:
    """Return the inventory of `review` as an Excel workbook, in Dutch like the dossier."""
    _require_all_decided(review)
    output = BytesIO()
    with Workbook(output, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet("Inventaris")
        sheet.write_row(0, 0, INVENTORY_HEADINGS, workbook.add_format({"bold": True}))
        for row, cells in enumerate(_build_inventory_rows(review), 1):
            sheet.write_row(row, 0, cells)
        sheet.autofit()
    return output.getvalue()


def _require_all_decided(review: DossierReview) -> None:
    if review.undecided_count:
        raise LakeError(f"Not exported: {review.undecided_count} still to decide in this dossier.")


@cache
def _configure_reportlab() -> None:
    rl_config.useA85 = False  # Encoding the images as ASCII is slow, and makes the PDF a quarter larger.
    pdfmetrics.registerFont(TTFont("DejaVu", FONT_DIRECTORY / "DejaVuSans.ttf"))
    for font in CID_FONT_PATTERNS:
        pdfmetrics.registerFont(UnicodeCIDFont(font))


def _add_page(
    canvas: Canvas, lake: Lake, document_review: DocumentReview, page: int, redacted_areas: list[RedactedArea]
) -> None:
    image = render_document_page(lake, document_review.document, page, PIXELS_PER_POINT)
    width, height = image.width / PIXELS_PER_POINT, image.height / PIXELS_PER_POINT

    drawer, jpeg = ImageDraw.Draw(image), BytesIO()
    boxes = [redacted.area.box.scale_by(width, height).expand_by(BOX_PADDING_POINTS) for redacted in redacted_areas]
    for box in boxes:
        drawer.rectangle(box.scale_by(PIXELS_PER_POINT, PIXELS_PER_POINT), "black")
    image.save(jpeg, "JPEG", quality=80)
    canvas.setPageSize((width, height))
    canvas.drawImage(ImageReader(BytesIO(jpeg.getvalue())), 0, 0, width, height)
    for word in _iter_visible_words(document_review, page, redacted_areas):
        _write_invisible_word(canvas, word.text, word.box.scale_by(width, height), height)
    for redacted, box in zip(redacted_areas, boxes, strict=True):
        _write_ground(canvas, redacted.ground, box, height)
    canvas.showPage()


def _write_invisible_word(canvas: Canvas, word: str, box: Box, page_height: float) -> None:
    """Write `word` as invisible text over its image, so that the page is searchable."""
    size = max(box.height, 1) / 1.2
    text = canvas.beginText(box.x0, page_height - box.y0 - 0.93 * size)
    text.setTextRenderMode(INVISIBLE_RENDER_MODE)
    font = next((font for font, pattern in CID_FONT_PATTERNS.items() if pattern.search(word)), "DejaVu")
    text.setFont(font, size)
    text.setHorizScale(100 * box.width / max(canvas.stringWidth(word, font, size), 0.1))
    text.textOut(word if is_ideograph(word) else f"{word} ")
    canvas.saveState()
    canvas.drawText(text)
    canvas.restoreState()


def _write_ground(canvas: Canvas, ground: str, box: Box, page_height: float) -> None:
    size = min(8, box.height, box.width / canvas.stringWidth(ground, "Helvetica-Bold", 1))
    canvas.setFillColor("white")
    canvas.setFont("Helvetica-Bold", size)
    canvas.drawCentredString((box.x0 + box.x1) / 2, page_height - (box.y0 + box.y1) / 2 - 0.35 * size, ground)


def _iter_visible_words(
    document_review: DocumentReview, page: int, redacted_areas: list[RedactedArea]
) -> Iterator[DossierWord]:
    for word_index, word in enumerate(document_review.document.words):
        # Tightly set lines overlap slightly, but a word that is half under a box is a duplicate of the redacted text.
        if (
            word.page == page
            and not document_review.is_word_covered(word_index)
            and all(word.box.compute_overlap_share(redacted.area.box) < 0.5 for redacted in redacted_areas)
        ):
            yield word


def _build_inventory_rows(review: DossierReview) -> Iterator[tuple[str, ...]]:
    next_page, numbers_by_path = 1, _number_documents(review.dossier)
    for document_number, document_review in enumerate(review.document_reviews.values(), 1):
        document = document_review.document
        number, visible_date = str(document_number), _get_visible_date(document_review)
        remark = _format_remark(document, numbers_by_path)
        if document_review.withholding_ground:
            yield number, document.kind, visible_date, "Niet openbaar", document_review.withholding_ground, "", remark
            continue
        grounds = "; ".join(sorted({redacted.ground for redacted in document_review.list_redacted_areas()}))
        first_page, next_page = next_page, next_page + len(document.pages)
        pages = f"{first_page}-{next_page - 1}" if len(document.pages) > 1 else str(first_page)
        yield (
            number,
            _get_visible_title(document_review),
            visible_date,
            "Deels openbaar" if grounds else "Openbaar",
            grounds,
            pages,
            remark,
        )
    for _ in review.dossier.unread:
        yield "", "bestand", "", "Niet beoordeeld: onleesbaar", "", "", ""


def _number_documents(dossier: Dossier) -> dict[str, int]:
    """Return the inventory number of the first document at each path."""
    numbered = reversed(list(enumerate(dossier.documents, 1)))
    return {path: number for number, document in numbered for path in (document.path, *document.other_paths)}


def _format_remark(document: DossierDocument, numbers_by_path: dict[str, int]) -> str:
    """Return which e-mails `document` is attached to, and how often the dossier has it."""
    paths = (document.path, *document.other_paths)
    parents = (str(parent) for path in paths for parent in PurePosixPath(path).parents)
    numbers = sorted({numbers_by_path[parent] for parent in parents if parent in numbers_by_path})
    remarks = [f"Bijlage bij nr. {', '.join(map(str, numbers))}"] if numbers else []
    remarks += [f"{len(paths)} keer in het dossier, één keer opgenomen"] if document.other_paths else []
    return "; ".join(remarks)


def _get_visible_date(document_review: DocumentReview) -> str:
    """Return the document's date, or "" if it has redactions and no visible line shows that date."""
    document = document_review.document
    lines = (
        _get_visible_text(document_review, line) for line in document.split_lines(WordSpan(0, len(document.words)))
    )
    is_visible = not document_review.list_redacted_areas() or document.published_on in map(
        fields.parse_sent_date, lines
    )
    return str(document.published_on or "") if is_visible else ""


def _get_visible_title(document_review: DocumentReview) -> str:
    """Return the title as the exported pages show it, or else the document's kind.

    A title from the file name or metadata has not been reviewed, so it is not exported.
    """
    document = document_review.document
    visible_titles = [
        _get_visible_text(document_review, span) for span in document.phrase_index.find_phrase(document.title or "")
    ]
    return max(visible_titles, key=lambda title: title.count(REDACTION_MARKER), default=document.kind)


def _get_visible_text(document_review: DocumentReview, span: WordSpan) -> str:
    return " ".join(
        REDACTION_MARKER
        if document_review.is_word_covered(word_index)
        else document_review.document.words[word_index].text
        for word_index in span.indexes
    )
