"""Read one PDF page: its text layer, if any, and OCR of the text in its images."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from quote_lake.formats.pages import compose
from quote_lake.formats.pages.boxes.detection import find_shapes
from quote_lake.formats.pages.ocr import labels, layers, scans
from quote_lake.formats.pages.ocr.scans import PageScan
from quote_lake.formats.pages.pixels import SCAN_SCALE, PageRaster
from quote_lake.formats.pages.redactions import bars
from quote_lake.formats.pages.text_layer import overflow, visibility
from quote_lake.formats.pages.text_layer.characters import PdfCharacters
from quote_lake.formats.pages.tokens import PageToken, create_gap_token, select_words_inside, select_words_outside
from quote_lake.schemas.pages import UNKNOWN_GLYPH, Box, Line, Page

MAX_STAMP_LETTERS = 200
"""A page with at most this many letters in its text layer may be a scan with a stamp."""
MAX_NOISE_GLYPHS, MAX_LOGO_GLYPHS = 3, 90
"""The maximum number of glyph-sized components in the raster of a blank page, and of a letterhead."""
MAX_STRAY_LETTERS = 1
"""The visibility test may miss one tiny letter in a visible word."""
MAX_UNDECODABLE_SHARE = 0.2


class PdfPageReader:
    """Reads one page. Word boxes are in display coordinates until `_rotate_words` rotates them upright."""

    def __init__(self, characters: PdfCharacters, is_record: bool) -> None:
        self._characters, self._canvas, self._is_record = characters, characters.canvas, is_record
        self._size = self._canvas.width, self._canvas.height
        self._background = self._render_without_text(1, is_grey=True) if self._canvas.has_graphics else None
        is_visible, is_slanted = visibility.compute_visibility(characters, self._background), characters.is_slanted
        # Exclude slanted text: a diagonal watermark would be interleaved with the sentences.
        self._is_kept = is_visible if _is_majority(is_slanted) else is_visible & ~is_slanted
        self._letter_count = int(self._is_kept.sum())
        self._turns = characters.get_dominant_turns(self._is_kept if _is_majority(self._is_kept) else ~self._is_kept)
        self._invisible_words = characters.build_tokens(~is_visible & ~is_slanted, by_word=True)

    def read_page(self, number: int) -> Page:
        if self._is_undecodable():
            scale = self._canvas.limit_scale(SCAN_SCALE)
            scan = scans.scan_page(PageRaster(self._canvas.render(scale), scale), self._is_record, self._turns)
        elif self._may_have_text_in_images():
            return self._read_with_images(number)
        elif self._invisible_words or self._is_record:
            shapes = find_shapes(self._background.rotate(self._turns)) if self._background else []
            scan = PageScan(self._rotate_words(self._text_layer_words, self._turns), shapes, self._turns, "pdfium")
        else:
            return self._read_in_content_order(number)
        return self._build_page_with_gaps(number, scan, self._rotate_words(self._invisible_words, scan.turns))

    def _read_in_content_order(self, number: int) -> Page:
        """Read a news page without hidden text.

        It needs no word boxes or shapes, and its content order follows its columns.
        """
        width, height = self._size[::-1] if self._turns % 2 else self._size
        run_tokens = self._rotate_words(self._characters.build_tokens(self._is_kept, by_word=False), self._turns)
        if self._background:
            run_tokens = bars.insert_bar_gaps(run_tokens, self._background.rotate(self._turns))
        lines = [
            Line(run.text, compose.normalize_box(run.box, width, height), run.size, run.is_bold) for run in run_tokens
        ]
        return Page(number, tuple(lines), width=width, height=height, turns=self._turns)

    def _read_with_images(self, number: int) -> Page:
        displayed_raster = self._render_without_text(SCAN_SCALE)
        scan = self._scan_without_ocr(displayed_raster.rotate(self._turns)) or self._scan_with_ocr(displayed_raster)
        hidden_words = layers.find_hidden_words(
            self._rotate_words(self._invisible_words, scan.turns), displayed_raster.rotate(scan.turns), scan
        )
        return self._build_page_with_gaps(number, scan, hidden_words)

    def _scan_without_ocr(self, raster: PageRaster) -> PageScan | None:
        """Return the text layer and the box labels, or None if the upright `raster` contains other text."""
        is_scan = self._has_only_stamp_text and not self._invisible_words
        has_layer = layers.has_ocr_layer(raster, self._rotate_words(self._invisible_words, self._turns))
        if is_scan or has_layer or self._canvas.has_text_annotations:
            return None
        text_words, shapes = self._rotate_words(self._text_layer_words, self._turns), find_shapes(raster)
        explained_boxes = [word.box for word in text_words] + [shape.box for shape in shapes if not shape.is_cell]
        if raster.count_glyphs_outside(explained_boxes) > max(
            self._max_negligible_glyphs, len(raster.glyph_boxes) / 10
        ):
            return None
        label_words = labels.recognize_labels(shapes, scans.get_default_language(self._is_record))
        return PageScan(text_words + label_words, shapes, self._turns, "pdfium")

    def _scan_with_ocr(self, displayed_raster: PageRaster) -> PageScan:
        # The orientation of a stamp may differ from that of the scan under it.
        scan = scans.scan_page(displayed_raster, self._is_record, None if self._has_only_stamp_text else self._turns)
        return replace(scan, words=self._rotate_words(self._text_layer_words, scan.turns) + scan.words)

    def _build_page_with_gaps(self, number: int, scan: PageScan, hidden_words: list[PageToken]) -> Page:
        """Build the page with a redaction marker for each of `hidden_words` that no visible word overlaps."""
        [words_on_page] = select_words_inside(hidden_words, [Box(0, 0, *self._size).rotate_by(scan.turns, *self._size)])
        gaps = select_words_outside(
            [create_gap_token(word.box) for word in words_on_page], [word.box for word in scan.words], min_share=0.2
        )
        has_hidden_text = bool(hidden_words) and self._is_reportable(hidden_words, scan.turns)
        return compose.build_page(number, self._size, replace(scan, words=scan.words + gaps), has_hidden_text)

    def _is_reportable(self, hidden_words: list[PageToken], turns: int) -> bool:
        """Return True if `hidden_words` has a whole word or more than `MAX_STRAY_LETTERS` characters, not counting text
        clipped by a table cell.
        """
        clipped_words = self._characters.build_tokens(
            overflow.find_clipped_characters(self._characters, self._is_kept), by_word=True
        )
        unclipped_words = select_words_outside(
            hidden_words, [word.box for word in self._rotate_words(clipped_words, turns)]
        )
        letter_count = sum(char.isalnum() for word in unclipped_words for char in word.text)
        if not 0 < letter_count <= MAX_STRAY_LETTERS:
            return bool(letter_count)
        whole_words = self._rotate_words(
            self._characters.build_tokens(np.ones_like(self._is_kept), by_word=True), turns
        )
        return any(word in whole_words for word in unclipped_words if any(map(str.isalnum, word.text)))

    def _is_undecodable(self) -> bool:
        """Return True if so many glyphs have no Unicode mapping that OCR is more accurate than the text layer."""
        max_count = MAX_UNDECODABLE_SHARE * self._letter_count
        unmapped_count = int((self._characters.is_unmapped & self._is_kept).sum())
        return (
            unmapped_count > max_count
            and sum(word.text.count(UNKNOWN_GLYPH) for word in self._text_layer_words) > max_count
        )

    def _may_have_text_in_images(self) -> bool:
        if not self._background:
            return False
        # At this resolution, two or three letters merge into one component.
        max_glyph_count = 0 if self._invisible_words else self._max_negligible_glyphs / 3
        return self._canvas.has_text_annotations or len(self._background.glyph_boxes) > max_glyph_count

    @property
    def _max_negligible_glyphs(self) -> int:
        """The maximum number of glyphs in the page's images for which OCR is skipped."""
        if self._has_only_stamp_text:
            return MAX_NOISE_GLYPHS
        return MAX_LOGO_GLYPHS if self._is_record else self._letter_count

    @property
    def _has_only_stamp_text(self) -> bool:
        return self._letter_count <= MAX_STAMP_LETTERS

    @cached_property
    def _text_layer_words(self) -> list[PageToken]:
        return self._characters.build_tokens(self._is_kept, by_word=True)

    def _render_without_text(self, scale: float, is_grey: bool = False) -> PageRaster:
        scale = self._canvas.limit_scale(scale)
        return PageRaster(
            self._canvas.render(scale, excluded_objects=self._canvas.text_objects, is_grey=is_grey), scale
        )

    def _rotate_words(self, words: list[PageToken], turns: int) -> list[PageToken]:
        return [word._replace(box=word.box.rotate_by(turns, *self._size)) for word in words] if turns else words


def _is_majority(flags: np.ndarray) -> bool:
    return int(np.count_nonzero(flags)) > len(flags) / 2
