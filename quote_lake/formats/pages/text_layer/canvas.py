"""Render a PDF page, with or without its text objects."""

import ctypes
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import compress

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from quote_lake.formats.pages.pixels import Pixels, crop_pixels, limit_scale, validate_image_size
from quote_lake.formats.pages.text_layer import native
from quote_lake.schemas.pages import Box

TEXT, FORM, IMAGE = pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_FORM, pdfium.FPDF_PAGEOBJ_IMAGE
INVISIBLE_ANNOTATIONS = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP)
TEXT_ANNOTATIONS = (pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_WIDGET)


class PdfCanvas:
    """All sizes and boxes are in points. `user_unit` is the number of points in one unit of the page's user space."""

    def __init__(self, page: pypdfium2.PdfPage, user_unit: float) -> None:
        self.page, self.user_unit = page, user_unit
        self.width, self.height = (length * user_unit for length in page.get_size())
        self.rotation = page.get_rotation()
        self.text_objects: list[int] = []
        self.has_graphics = False
        self.has_text_annotations = False
        self.redaction_marks: list[Box] = []
        """The areas of redaction annotations that were never applied."""
        self._collect_objects(native.get_address(page.raw), "FPDFPage")
        for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
            annotation = pdfium.FPDFPage_GetAnnot(page, index)
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            self.has_graphics |= kind not in INVISIBLE_ANNOTATIONS
            self.has_text_annotations |= kind in TEXT_ANNOTATIONS
            if kind == pdfium.FPDF_ANNOT_REDACT:
                self.redaction_marks += map(
                    Box._make, self.to_display_boxes(np.array(list(_iter_annotation_areas(annotation)))).tolist()
                )
            pdfium.FPDFPage_CloseAnnot(annotation)

    def render(
        self, scale: float, excluded_objects: Collection[int] = (), is_grey: bool = False, region: Box | None = None
    ) -> Pixels:
        """Render the page, or only `region`, without the text objects in `excluded_objects`."""
        x0, y0, x1, y1 = region or (0, 0, self.width, self.height)
        margins = tuple(margin / self.user_unit for margin in (x0, self.height - y1, self.width - x1, y0))
        native.call_for_each("FPDFPageObj_SetIsActive", excluded_objects, False)
        bitmap = self.page.render(scale * self.user_unit, crop=margins, grayscale=is_grey, rev_byteorder=not is_grey)
        native.call_for_each("FPDFPageObj_SetIsActive", excluded_objects, True)
        pixels: Pixels = bitmap.to_numpy()
        for mark in self.redaction_marks:
            crop_pixels(pixels, mark.translate_by(-x0, -y0), scale)[:] = 0
        return pixels

    def limit_scale(self, scale: float) -> float:
        return limit_scale(scale, self.width, self.height)

    def to_display_boxes(self, rectangles: np.ndarray) -> np.ndarray:
        """Convert `rectangles`, rows of two opposite corners in PDF user space, to boxes in display coordinates."""
        matrix, offset = self.display_transform
        first_corners, second_corners = rectangles[:, :2] @ matrix + offset, rectangles[:, 2:] @ matrix + offset
        return np.hstack([np.minimum(first_corners, second_corners), np.maximum(first_corners, second_corners)])

    @cached_property
    def display_transform(self) -> tuple[np.ndarray, np.ndarray]:
        left, bottom, right, top = self.page.get_bbox()
        matrix, offset = {
            0: ([[1, 0], [0, -1]], [-left, top]),
            90: ([[0, 1], [1, 0]], [-bottom, -left]),
            180: ([[-1, 0], [0, 1]], [right, -bottom]),
            270: ([[0, -1], [-1, 0]], [top, right]),
        }[self.rotation]
        return np.array(matrix, float) * self.user_unit, np.array(offset, float) * self.user_unit

    def _collect_objects(self, parent: int, function_prefix: str) -> None:
        [count] = native.call_for_each(f"{function_prefix}_CountObjects", [parent])
        objects = native.call_by_index(f"{function_prefix}_GetObject", parent, range(count), ctypes.c_size_t)
        kinds = native.call_for_each("FPDFPageObj_GetType", objects)
        self.has_graphics |= not set(kinds) <= {TEXT, FORM}
        self.text_objects += _filter_by_kind(TEXT, objects, kinds)
        for form in _filter_by_kind(FORM, objects, kinds):
            self._collect_objects(form, "FPDFFormObj")
        for image in _filter_by_kind(IMAGE, objects, kinds):
            width, height = ctypes.c_uint(), ctypes.c_uint()
            pdfium.FPDFImageObj_GetImagePixelSize(ctypes.cast(image, pdfium.FPDF_PAGEOBJECT), width, height)
            validate_image_size(width.value, height.value)


def _filter_by_kind(kind: int, objects: list[int], kinds: list[int]) -> Iterable[int]:
    return compress(objects, map(kind.__eq__, kinds)) if kind in kinds else ()


def _iter_annotation_areas(annotation: pdfium.FPDF_ANNOTATION) -> Iterator[tuple[float, float, float, float]]:
    """Yield the bounds of each quadrilateral of `annotation`, or its rectangle if it has none."""
    quad, index = pdfium.FS_QUADPOINTSF(), 0
    while pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad):
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield min(xs), min(ys), max(xs), max(ys)
        index += 1
    if not index:
        rectangle = pdfium.FS_RECTF()
        pdfium.FPDFAnnot_GetRect(annotation, rectangle)
        yield rectangle.left, rectangle.bottom, rectangle.right, rectangle.top
