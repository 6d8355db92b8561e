"""Convert an embedded picture to an HTML element."""

from base64 import b64encode
from io import BytesIO

from PIL import Image, ImageOps

from quote_lake.schemas.pages import Box

MAX_PICTURE_PIXELS = 1600
"""The longer side. It fills the width of a page at the export's resolution."""
MAX_WIDTH_PIXELS = 640
"""In CSS pixels: the width of a page within its margins."""
OMITTED_PICTURE_HTML = " <i>[afbeelding niet opgenomen]</i> "
"""Stands for a picture that is linked and not embedded, or is no bitmap. In Dutch, like the inventory."""


def build_picture_html(data: bytes | None, width_pixels: float | None = None, crop: Box | None = None) -> str:
    """Return an `img` element for `data`. `crop` is the part that the original shows, as fractions of the picture."""
    try:
        picture = ImageOps.exif_transpose(
            Image.open(BytesIO(data or b""), formats=("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"))
        )
        if crop:
            picture = picture.crop(crop.scale_by(*picture.size))
        width_pixels = min(width_pixels or picture.width, MAX_WIDTH_PIXELS)
        picture.thumbnail((MAX_PICTURE_PIXELS, MAX_PICTURE_PIXELS))
        picture.convert("RGBA").save(png := BytesIO(), "PNG", compress_level=1)
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        return OMITTED_PICTURE_HTML
    return f'<img style="width:{width_pixels:.0f}px" src="data:image/png;base64,{b64encode(png.getvalue()).decode()}">'
