"""The input of every reader."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from quote_lake.core.errors import UnreadableFileError
from quote_lake.schemas.pages import Page
from quote_lake.text.decoding import decode_text


@dataclass(frozen=True)
class File:
    """A file's content, source and suffix. It has no name, because parse results are cached by content."""

    source: str
    suffix: str
    content: Path | bytes
    preloaded_pages: tuple[Page, ...] | None = None
    """The pages, if they have already been read."""

    @cached_property
    def data(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()

    @cached_property
    def text(self) -> str:
        return decode_text(self.data)

    @cached_property
    def pages(self) -> tuple[Page, ...]:
        from quote_lake.formats.pages.loader import count_pages, read_pages

        return self.preloaded_pages or read_pages(self, range(count_pages(self)))

    def parse_json(self) -> Any:
        """Return the text as a JSON value, or raise `UnreadableFileError`."""
        try:
            return json.loads(self.text)
        except json.JSONDecodeError as error:
            raise UnreadableFileError(f"not JSON: is it cut off? {error}") from None
