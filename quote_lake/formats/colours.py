"""Colour comparison, to detect text that is invisible against its background."""

from functools import lru_cache

from PIL import ImageColor

BLACK, WHITE = "#000000", "#ffffff"
MAX_INVISIBLE_CONTRAST = 48
"""Per channel, from 0 to 255. Word's "black" text is often 13 or 38, which is invisible on a black highlight."""


@lru_cache(2**10)
def is_similar_colour(first: str, second: str) -> bool:
    """Return True if the CSS colours `first` and `second` look the same. Unparsable values are compared as strings."""
    try:
        channels = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=False)
    except ValueError:
        return first == second
    return all(abs(first_value - second_value) <= MAX_INVISIBLE_CONTRAST for first_value, second_value in channels)
