"""Read page images: PNG, JPEG and multi-page TIFF."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from quote_lake.core import limits
from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.pages import compose
from quote_lake.formats.pages.ocr import scans
from quote_lake.formats.pages.pixels import SCAN_SCALE, PageRaster, limit_scale, validate_image_size
from quote_lake.schemas.pages import Page

A4_WIDTH_POINTS = 595
FAX_DPI, SCREEN_DPI, SCANNER_DPI = 90, 96, 150


class PageImageFile:
    def __init__(self, file: File) -> None:
        with _translate_image_errors():
            self._image = Image.open(BytesIO(file.data), formats=("PNG", "JPEG", "TIFF"))

    def __len__(self) -> int:
        with _translate_image_errors():
            # In other formats, additional frames are previews, not pages.
            return getattr(self._image, "n_frames", 1) if self._image.format == "TIFF" else 1

    def close(self) -> None:
        self._image.close()

    def read_page(self, index: int, is_record: bool) -> Page:
        raster = self._load_raster(index, SCAN_SCALE)
        return compose.build_page(index + 1, raster.size, scans.scan_page(raster, is_record))

    def render_page(self, index: int, scale: float) -> Image.Image:
        return Image.fromarray(self._load_raster(index, scale).pixels)

    def _load_raster(self, index: int, scale: float) -> PageRaster:
        with _translate_image_errors():
            self._image.seek(index)
            validate_image_size(*self._image.size)
            image = _flatten_image(ImageOps.exif_transpose(self._image))
        width, height = _estimate_page_size(image, *map(float, self._image.info.get("dpi", (0, 0))))
        scale = limit_scale(scale, width, height)
        size = max(1, round(width * scale)), max(1, round(height * scale))
        return PageRaster(np.asarray(image.resize(size, Image.Resampling.BICUBIC)), scale)


def _estimate_page_size(image: Image.Image, dpi_x: float, dpi_y: float) -> tuple[float, float]:
    """Return the page size in points.

    The stated dpi is used only if it is typical of a scanner or fax, since that of a screenshot or photograph is
    arbitrary.
    """
    if min(dpi_x, dpi_y) >= FAX_DPI and max(dpi_x, dpi_y) >= SCANNER_DPI:
        return image.width * 72 / dpi_x, image.height * 72 / dpi_y
    points_per_pixel = min(A4_WIDTH_POINTS / min(image.size), 72 / SCREEN_DPI)
    return image.width * points_per_pixel, image.height * points_per_pixel


def _flatten_image(image: Image.Image) -> Image.Image:
    """Convert `image` to 8-bit grey or RGB on white.

    Transparent pixels retain their colour values, which could reveal erased content.
    """
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


@contextmanager
def _translate_image_errors() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        raise UnreadableFileError(f"the image is more than the limit of {limits.MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise UnreadableFileError("not a PNG, JPEG or TIFF image: is it misnamed or cut off?") from None
    except (OSError, EOFError, SyntaxError) as error:
        raise UnreadableFileError(f"the image is cut off or damaged: {error}") from None
