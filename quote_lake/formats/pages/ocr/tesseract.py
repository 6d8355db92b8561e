"""OCR with Tesseract.

The C library is called directly, because starting the executable takes a tenth of the time of recognising a page.
"""

import ctypes
import ctypes.util
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np

from quote_lake.formats.pages.pixels import PageRaster
from quote_lake.formats.pages.tokens import MAX_OCR_CONFIDENCE, PageToken
from quote_lake.schemas.pages import Box

TESSERACT_LANGUAGES = {"da": "dan", "en": "eng", "nl": "nld"}
PSM_AUTO, PSM_SINGLE_BLOCK = 3, 6
TARGET_GLYPH_ASPECT_RATIO, MIN_HORIZONTAL_SCALE = 0.6, 0.65
"""The width-to-height ratio to which glyphs are condensed, and the minimum horizontal scale of a page."""
FONT_SIZE_PER_BODY_HEIGHT, LINE_HEIGHT_PER_BODY_HEIGHT = 1.03, 1.15
"""The font size and the line height, as multiples of the distance from ascender to descender."""


def supports_language(language: str) -> bool:
    return TESSERACT_LANGUAGES.get(language) in _list_installed_languages()


def describe_installation() -> str:
    """Return Tesseract's version and the supported languages for which it has data."""
    if not (languages := [language for language in TESSERACT_LANGUAGES if supports_language(language)]):
        return "no Tesseract"
    process = subprocess.run(["tesseract", "--version"], capture_output=True, text=True)
    version = (process.stdout or process.stderr).partition("\n")[0]
    return f"{version} ({', '.join(languages)})"


def run_tesseract(raster: PageRaster, language: str, is_list: bool) -> list[PageToken]:
    """Recognise the words of `raster`.

    `is_list` means one column of short lines, which Tesseract's layout analysis would discard as noise.
    """
    horizontal_scale = 1.0 if is_list else _compute_horizontal_scale(raster)
    narrowed = cv2.resize(raster.grey, None, fx=horizontal_scale, fy=1, interpolation=cv2.INTER_AREA)
    height, width = narrowed.shape
    library, engine = _load_library(), _load_engine(language)
    library.TessBaseAPISetPageSegMode(engine, PSM_SINGLE_BLOCK if is_list else PSM_AUTO)
    library.TessBaseAPISetImage(engine, narrowed.tobytes(), width, height, 1, width)
    library.TessBaseAPISetSourceResolution(engine, round(72 * raster.scale))
    output = ctypes.c_char_p(library.TessBaseAPIGetHOCRText(engine, 0))
    hocr = ElementTree.fromstring(output.value or b"<div/>")
    library.TessDeleteText(output)
    lines = (span for span in hocr.iter() if "x_size" in span.get("title", ""))
    return [word for line in lines for word in _parse_hocr_line(line, raster.scale, horizontal_scale)]


def _compute_horizontal_scale(raster: PageRaster) -> float:
    """Return the factor by which to narrow `raster`.

    Tesseract's run time is proportional to line length, and condensed type does not reduce its accuracy.
    """
    x0, y0, x1, y1 = raster.glyph_boxes.T
    return float(np.clip(TARGET_GLYPH_ASPECT_RATIO / np.median((x1 - x0) / (y1 - y0)), MIN_HORIZONTAL_SCALE, 1))


def _parse_hocr_line(line: ElementTree.Element, scale: float, horizontal_scale: float) -> list[PageToken]:
    """Return the words of an hOCR `line`.

    Tesseract's tight boxes are replaced by line-height boxes on the baseline, as in a PDF text layer.
    """
    line_properties, words = _parse_hocr_properties(line), []
    [body], [descent] = line_properties["x_size"], line_properties["x_descenders"]
    for span in line:
        word_properties, text = _parse_hocr_properties(span), "".join(span.itertext()).strip()
        x0, y0, x1, y1 = word_properties["bbox"]
        if "baseline" in line_properties:
            slope, offset = line_properties["baseline"]
            y1 = line_properties["bbox"][3] + offset + slope * (x0 - line_properties["bbox"][0]) + descent
            y0 = y1 - LINE_HEIGHT_PER_BODY_HEIGHT * body
        if text:
            box = Box(x0, y0, x1, y1).scale_by(1 / scale / horizontal_scale, 1 / scale)
            # Vertical text is recognised too, but its confidence is no evidence of the page orientation.
            confidence = word_properties["x_wconf"][0] / 100 if "baseline" in line_properties else 0.3
            words.append(
                PageToken(
                    text, box, FONT_SIZE_PER_BODY_HEIGHT * body / scale, confidence=min(confidence, MAX_OCR_CONFIDENCE)
                )
            )
    return words


def _parse_hocr_properties(span: ElementTree.Element) -> dict[str, list[float]]:
    matches = re.findall(r"(\w+) ([-\d.e+ ]+)(?:;|$)", span.get("title", ""))
    return {name: [float(value) for value in values.split()] for name, values in matches}


@cache
def _load_engine(language: str) -> ctypes.c_void_p:
    library = _load_library()
    engine = ctypes.c_void_p(library.TessBaseAPICreate())
    if library.TessBaseAPIInit3(engine, None, TESSERACT_LANGUAGES[language].encode()):
        raise ImportError(f"Tesseract cannot load its {TESSERACT_LANGUAGES[language]} data")
    library.TessBaseAPISetVariable(engine, b"tessedit_do_invert", b"0")
    library.TessBaseAPISetVariable(engine, b"debug_file", os.devnull.encode())
    return engine


@cache
def _load_library() -> ctypes.CDLL:
    # OpenMP threads slow Tesseract down, and pages are already processed in parallel. OMP_THREAD_LIMIT applies to the
    # whole process, and torch returns wrong results if it gets fewer threads than it requests, so both variables are
    # set together.
    if os.environ.setdefault("OMP_NUM_THREADS", "1") == "1":
        os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    library = ctypes.CDLL(_find_library_file())
    library.TessBaseAPICreate.restype = library.TessBaseAPIGetHOCRText.restype = ctypes.c_void_p
    return library


def _find_library_file() -> str | None:
    """Return the path of libtesseract.

    Homebrew and conda install it next to the executable, outside the system search path.
    """
    program = shutil.which("tesseract")
    library_paths = sorted(Path(program).resolve().parents[1].glob("lib/libtesseract.[sd]*")) if program else []
    return str(library_paths[0]) if library_paths else program and ctypes.util.find_library("tesseract")


@cache
def _list_installed_languages() -> list[str]:
    if not _find_library_file():
        return []
    return subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True).stdout.split()
