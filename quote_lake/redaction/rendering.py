"""Render document pages as images."""

from collections.abc import Iterable

import numpy as np
from PIL.Image import Image, fromarray

from quote_lake.core.errors import LakeError
from quote_lake.formats.colours import MAX_INVISIBLE_CONTRAST
from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import render_page
from quote_lake.redaction.dossier import DossierDocument
from quote_lake.redaction.repository import get_dossier_directory
from quote_lake.schemas.pages import REDACTION_MARKER, Box
from quote_lake.storage.lake import Lake
from quote_lake.storage.raw import get_verified_raw_path


def render_file_page(file: File, page: int, scale: float, redacted_boxes: Iterable[Box]) -> Image:
    """Render `page` of `file`, flattening near-uniform pixels in each of `redacted_boxes` to their median colour.

    Otherwise, raising the contrast would reveal black text on a nearly black box.
    """
    pixels = np.array(render_page(file, page, scale).convert("RGB"))
    height, width, _ = pixels.shape
    for redacted in redacted_boxes:
        x0, y0, x1, y1 = (max(round(edge), 0) for edge in redacted.scale_by(width, height).expand_by(scale))
        if (region := pixels[y0:y1, x0:x1]).size:
            median_colour = np.median(region, axis=(0, 1))
            region[np.abs(region - median_colour).max(axis=2) <= MAX_INVISIBLE_CONTRAST] = median_colour
    return fromarray(pixels)


def render_document_page(lake: Lake, document: DossierDocument, page: int, scale: float) -> Image:
    words = [word for word in document.words if word.page == page]
    if document.is_laid_out:
        if not document.layout_file or not (path := get_dossier_directory(lake) / document.layout_file).exists():
            raise LakeError("The pages of this document must be laid out again. Run `quote-lake run`.")
        return render_page(File("wob", ".pdf", path), page, scale).convert("RGB")
    file = File("wob", document.suffix, get_verified_raw_path(lake.review, document.sha256))
    redacted_boxes = [word.box for word in words if REDACTION_MARKER in word.text] + [
        redacted.box for redacted in document.gaps if redacted.page == page
    ]
    return render_file_page(file, page, scale, redacted_boxes)
