"""Build the SVG overlay of each page of a document under review."""

from dataclasses import dataclass, field
from itertools import groupby

from quote_lake.redaction.annotations import Annotation, BoxAnnotation, DocumentReview, RedactedArea
from quote_lake.schemas.pages import Box


@dataclass(frozen=True)
class OverlayShape:
    """A clickable annotation or drawn box."""

    key: str
    layer: str
    state: str
    caption: str
    boxes: list[Box]


@dataclass(frozen=True)
class PageOverlay:
    page: int
    redacted_areas: list[RedactedArea] = field(default_factory=list)
    shapes: list[OverlayShape] = field(default_factory=list)

    @property
    def margin_notes(self) -> dict[float, set[str]]:
        """The legal grounds to print in the margin, by vertical position (0 to 1)."""
        notes: dict[float, set[str]] = {}
        for redacted in self.redacted_areas:
            notes.setdefault(round(redacted.area.box.y1, 2), set()).add(redacted.ground)
        return notes


def build_page_overlays(document_review: DocumentReview) -> list[PageOverlay]:
    document = document_review.document
    overlays_by_page = {page: PageOverlay(page) for page in document.pages}
    for redacted in document_review.list_redacted_areas():
        overlays_by_page[redacted.area.page].redacted_areas.append(redacted)
    for annotation in document_review.list_annotations():
        caption = _format_caption(document_review, annotation)
        for page, areas in groupby(document.get_line_areas(annotation.span), lambda area: area.page):
            shape = OverlayShape(
                annotation.key, annotation.layer, annotation.state, caption, [area.box for area in areas]
            )
            overlays_by_page[page].shapes.append(shape)
    for box in document_review.list_box_annotations():
        shape = OverlayShape(box.key, "box", box.state, _format_caption(document_review, box), [box.area.box])
        overlays_by_page[box.area.page].shapes.append(shape)
    return list(overlays_by_page.values())


def _format_caption(document_review: DocumentReview, annotation: Annotation | BoxAnnotation) -> str:
    caption = document_review.describe_annotation(annotation)
    if not annotation.decision:
        return caption
    row = annotation.decision.row
    return f"{caption} ({row.value}: {row.author}, {row.made_at:%Y-%m-%d %H:%M} UTC)"
