"""Recognise the labels on the boxes of a page.

Labels vary in size and colour, so they are normalised to black on white at one height and stacked into a list image.
OCR is also much faster on one image than on many small ones.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from quote_lake.formats.pages.boxes.shape import BoxFill, BoxShape
from quote_lake.formats.pages.ocr import engines
from quote_lake.formats.pages.pixels import PageRaster, Pixels, crop_pixels
from quote_lake.formats.pages.tokens import LINE_HEIGHT_POINTS, PageToken
from quote_lake.schemas.pages import Box

LABEL_HEIGHT_PIXELS, ROW_PITCH_PIXELS, MARGIN_PIXELS = 24, 56, 20
"""The geometry of the list image."""
MAX_LABELS = 200
MAX_NON_TABLE_CELLS = 24
"""A page with more ruled cells than this has a table, whose cells are recognised with the rest of the page."""


class BoxLabel(NamedTuple):
    shape: BoxShape
    text_box: Box

    @property
    def padded_box(self) -> Box:
        return self.text_box.expand_by(1 + self.text_box.height / 10)

    @property
    def is_one_short_line(self) -> bool:
        width, height = self.text_box.width, self.text_box.height
        is_one_line = height < LINE_HEIGHT_POINTS or self.shape.max_component_height > 0.7 * height
        return is_one_line and height < 6 * LINE_HEIGHT_POINTS and height < width < 30 * height


def find_labels(shapes: list[BoxShape]) -> list[BoxLabel]:
    is_table = sum(shape.is_cell and shape.fill is BoxFill.NONE for shape in shapes) > MAX_NON_TABLE_CELLS
    boxes = [shape for shape in shapes if not (is_table and shape.is_plain_cell)]
    labels = [BoxLabel(shape, shape.content_box) for shape in boxes if shape.content_box]
    return [label for label in labels if label.is_one_short_line][:MAX_LABELS]


def recognize_labels(shapes: list[BoxShape], language: str) -> list[PageToken]:
    labels = find_labels(shapes)
    if not labels:
        return []
    list_raster = PageRaster(_stack_crops(list(map(_crop_label, labels))), labels[0].shape.raster.scale)
    rows: list[list[PageToken]] = [[] for _ in labels]
    for word in engines.recognize_words(list_raster, language, is_list=True):
        box = word.box.scale_by(list_raster.scale, list_raster.scale).translate_by(-MARGIN_PIXELS, -MARGIN_PIXELS)
        row = round((box.y0 + box.y1 - LABEL_HEIGHT_PIXELS) / 2 / ROW_PITCH_PIXELS)
        rows[min(max(row, 0), len(rows) - 1)].append(word._replace(box=box))
    return [word for label, row in zip(labels, rows, strict=True) for word in _map_words_to_page(row, label)]


def _crop_label(label: BoxLabel) -> Pixels:
    box, scale = label.shape.box, label.shape.raster.scale
    pixels = crop_pixels(label.shape.content, label.padded_box.translate_by(-box.x0, -box.y0), scale)
    zoom = LABEL_HEIGHT_PIXELS / label.text_box.height / scale
    interpolation = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA
    return cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=interpolation)[:ROW_PITCH_PIXELS]


def _stack_crops(crops: list[Pixels]) -> Pixels:
    list_raster = np.full((ROW_PITCH_PIXELS * len(crops), max(crop.shape[1] for crop in crops)), 255, np.uint8)
    for row, crop in enumerate(crops):
        list_raster[row * ROW_PITCH_PIXELS : row * ROW_PITCH_PIXELS + len(crop), : crop.shape[1]] = crop
    return np.pad(list_raster, MARGIN_PIXELS, constant_values=255)


def _map_words_to_page(row: list[PageToken], label: BoxLabel) -> Iterator[PageToken]:
    """Map the words in `row` of the list image back to the page coordinates of `label`."""
    padded_box, zoom = label.padded_box, LABEL_HEIGHT_PIXELS / label.text_box.height
    for word in row:
        x0, x1 = padded_box.x0 + max(word.box.x0, 0) / zoom, min(padded_box.x0 + word.box.x1 / zoom, padded_box.x1)
        yield word._replace(box=padded_box._replace(x0=x0, x1=x1), size=padded_box.height)
