"""The characters of a PDF page's text layer, visible or not, with their boxes and runs."""

import ctypes
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pypdfium2.raw as pdfium

from quote_lake.formats.pages.pixels import merge_box_groups
from quote_lake.formats.pages.text_layer import native
from quote_lake.formats.pages.text_layer.canvas import PdfCanvas
from quote_lake.formats.pages.tokens import PageToken
from quote_lake.schemas.pages import Box

type GlyphDecoder = Callable[[PdfCharacters, np.ndarray], Iterable[str]]
LINE_END_HYPHEN_CODE, MISSING_CODE = 2, 0xFFFE
"""Sentinel character codes of PDFium."""
MAX_KERNING_RATIO, MIN_WORD_SPACE_RATIO, MIN_RUN_BREAK_RATIO = 0.07, 0.3, 1.5
"""Distances between two characters, as multiples of their height."""
MAX_SLANT_TURNS = 0.15
"""The maximum deviation from a right angle, in quarter turns."""
SPACE_CODE_POINTS = np.array([0x09, 0x0A, 0x0D, 0x20, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF])
_SURROGATE_OR_LIGATURE_PATTERN = re.compile("[\ud800-\udfff\ufb00-\ufb06]")
LIGATURE_EXPANSIONS = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
BOLD_FONT_PATTERN = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)


class PdfCharacters:
    """Parallel arrays with one row per non-space character."""

    def __init__(self, canvas: PdfCanvas, decode_glyphs: GlyphDecoder) -> None:
        self.canvas = canvas
        self.textpage = canvas.page.get_textpage()
        self._handle = native.get_address(self.textpage.raw)
        codes = self._read_codes()
        self.indices = np.flatnonzero(~np.isin(codes, SPACE_CODE_POINTS, kind="table"))
        self.codes, indices = codes[self.indices], self.indices.tolist()
        self.boxes = canvas.to_display_boxes(
            native.read_float_structs("FPDFText_GetLooseCharBox", self._handle, indices, 4)
        )
        self.starts_run, self.starts_word = self._find_breaks(codes)
        self.run_numbers = np.cumsum(self.starts_run) - 1
        self._sizes, self._bold_flags, angles = self._read_styles()
        self.directions = np.rint(angles).astype(int) % 4
        self.is_slanted = abs(angles - np.rint(angles)) > MAX_SLANT_TURNS
        self._decode_glyphs = decode_glyphs
        has_no_unicode = np.array(native.call_by_index("FPDFText_HasUnicodeMapError", self._handle, indices), bool)
        self.is_unmapped = has_no_unicode | (self.codes < ord(" "))

    def __len__(self) -> int:
        return len(self.indices)

    def _find_breaks(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return flags for the characters that start a run, and for those that start a word.

        A run is a part of one line without a forward or backward jump.
        """
        x0, y0, x1, y1 = self.boxes.T
        width, height = np.minimum((x1 - x0)[1:], (x1 - x0)[:-1]), np.minimum((y1 - y0)[1:], (y1 - y0)[:-1])
        overlap_x = np.minimum(x1[1:], x1[:-1]) - np.maximum(x0[1:], x0[:-1])
        overlap_y = np.minimum(y1[1:], y1[:-1]) - np.maximum(y0[1:], y0[:-1])
        is_ligature = (x0[1:] == x0[:-1]) & (y0[1:] == y0[:-1])
        is_overlapping = (overlap_x > 0.7 * width) & (overlap_y > 0.7 * height) & ~is_ligature
        is_off_line = (overlap_x < 0.4 * width) & (overlap_y < 0.4 * height)
        space = -np.minimum(overlap_x, overlap_y) / np.maximum(np.maximum(width, height), 0.01)
        has_newline = np.diff(np.cumsum(codes == ord("\n"))[self.indices]) > 0
        starts_run = (
            is_overlapping | is_off_line | (space > MIN_RUN_BREAK_RATIO) | (has_newline & (overlap_y < 0.4 * height))
        )
        is_spaced = np.diff(self.indices) > 1
        # PDFium inserts a space between two text-showing operators, even inside a word.
        tight_indices = np.flatnonzero(is_spaced & (space < MAX_KERNING_RATIO))
        generated_flags = native.call_for_each(
            "FPDFText_IsGenerated", self._handle, (self.indices[tight_indices] + 1).tolist()
        )
        is_spaced[tight_indices] = np.array(generated_flags) != 1
        starts_word = starts_run | is_spaced | (space > MIN_WORD_SPACE_RATIO)
        return np.r_[True, starts_run][: len(self)], np.r_[True, starts_word][: len(self)]

    def get_dominant_turns(self, is_selected: np.ndarray) -> int:
        """Return the number of quarter turns that makes most of the selected characters upright."""
        return int(np.bincount(self.directions[is_selected], minlength=1).argmax())

    def build_tokens(self, is_selected: np.ndarray, by_word: bool) -> list[PageToken]:
        """Return the selected characters as words if `by_word`, else as whole runs."""
        rows = np.flatnonzero(is_selected)
        if not len(rows):
            return []
        is_break = (np.diff(rows) > 1) | (self.starts_word if by_word else self.starts_run)[rows[1:]]
        starts = np.flatnonzero(np.r_[True, is_break])
        first_rows, last_rows = rows[starts], rows[np.r_[starts[1:], len(rows)] - 1]
        boxes = merge_box_groups(self.boxes[rows], starts)
        texts = self._decode_spans(first_rows, last_rows, is_selected)
        return [
            PageToken(text, Box._make(box), self._sizes[run], self._bold_flags[run])
            for text, box, run in zip(texts, boxes.tolist(), self.run_numbers[first_rows].tolist(), strict=True)
            if text
        ]

    def get_tight_boxes(self, rows: np.ndarray) -> np.ndarray:
        """Return the glyph bounding boxes of `rows`. In contrast, `boxes` have the height of the line."""
        edges = native.read_doubles("FPDFText_GetCharBox", self._handle, self.indices[rows].tolist(), 4)
        return self.canvas.to_display_boxes(edges[:, [0, 2, 1, 3]])

    def get_text_objects(self, rows: np.ndarray) -> list[int]:
        return native.call_for_each(
            "FPDFText_GetTextObject", self._handle, self.indices[rows].tolist(), return_type=ctypes.c_size_t
        )

    def get_fonts(self, rows: np.ndarray) -> list[int]:
        return native.call_for_each("FPDFTextObj_GetFont", self.get_text_objects(rows), return_type=ctypes.c_size_t)

    def _read_codes(self) -> np.ndarray:
        count = self.textpage.count_chars()
        text = self.textpage.get_text_range(errors="replace")
        # `get_text_range` is fast, but it omits some characters and returns U+FFFE for others.
        is_aligned = len(text) == count
        codes = (
            np.frombuffer(text.encode("utf-32-le"), np.uint32).copy() if is_aligned else np.full(count, MISSING_CODE)
        )
        missing_indices = np.flatnonzero(codes == MISSING_CODE)
        codes[missing_indices] = native.call_for_each(
            "FPDFText_GetUnicode", self._handle, missing_indices.tolist(), return_type=ctypes.c_uint
        )
        codes[codes == LINE_END_HYPHEN_CODE] = ord("-")
        codes[codes > sys.maxunicode] = 0
        return codes.astype(np.uint32)

    def _decode_spans(self, first_rows: np.ndarray, last_rows: np.ndarray, is_selected: np.ndarray) -> list[str]:
        offsets = np.arange(len(self)) + np.cumsum(self.starts_word)
        spaced = np.full(offsets[-1] + 1, ord(" "), np.uint32)
        spaced[offsets] = self.codes
        letters = spaced.tobytes().decode("utf-32-le", "surrogatepass")
        spans = list(map(slice, offsets[first_rows].tolist(), (offsets[last_rows] + 1).tolist(), strict=False))
        rows = np.flatnonzero(self.is_unmapped & is_selected)
        if not len(rows):
            texts = [letters[span] for span in spans]
            return texts if _normalize_text(letters) == letters else list(map(_normalize_text, texts))
        decoded = list(letters)
        for row, glyph_text in zip(rows, self._decode_glyphs(self, rows), strict=True):
            decoded[offsets[row]] = glyph_text
        return [_normalize_text("".join(decoded[span])) for span in spans]

    def _read_styles(self) -> tuple[list[float], list[bool], np.ndarray]:
        """Return each run's font size and bold flag, from its middle character, and each character's quarter turns."""
        starts = np.flatnonzero(self.starts_run)
        middle_rows = (starts + np.append(starts[1:], len(self))) // 2
        indices = self.indices[middle_rows].tolist()
        a, b, c, d, _, _ = native.read_float_structs("FPDFText_GetMatrix", self._handle, indices, 6).T
        sizes = np.hypot(c, d) * native.call_by_index("FPDFText_GetFontSize", self._handle, indices, ctypes.c_double)
        turns = (self.canvas.rotation - np.degrees(np.arctan2(b, a))) / 90
        fonts = self.get_fonts(middle_rows)
        is_bold = {font: _is_bold(font) for font in set(fonts)}
        return (
            abs(sizes * self.canvas.user_unit).round(1).tolist(),
            [is_bold[font] for font in fonts],
            turns[self.run_numbers],
        )


def _is_bold(font: int) -> bool:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFFont_GetBaseFontName(ctypes.cast(font, pdfium.FPDF_FONT), name, len(name))
    return bool(BOLD_FONT_PATTERN.search(name.value))


def _normalize_text(text: str) -> str:
    if _SURROGATE_OR_LIGATURE_PATTERN.search(text):
        # PDFium returns a character above U+FFFF as a surrogate pair.
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        for ligature, letters in LIGATURE_EXPANSIONS.items():
            text = text.replace(ligature, letters)
    return unicodedata.normalize("NFC", text)
