"""The interfaces of a source and of its readers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.schemas.documents import ParseResult


@dataclass(frozen=True)
class Reader:
    """A parser for one file layout."""

    suffixes: tuple[str, ...]
    read: Callable[[File], ParseResult | None]
    """Returns None for a file in another layout, so that the next reader is tried."""


@dataclass(frozen=True)
class Source:
    """A directory of the inbox, and the package under `sources` that parses its files."""

    name: str
    reader_modules: tuple[str, ...]
    """The modules of the package that define `READER`, in the order in which they are tried."""
    language_subjects: tuple[str, ...]
    """The files languages/*/<subject>.toml that its readers load. A change to one re-parses its files."""
    pages_per_job: int = 24

    @cached_property
    def readers(self) -> tuple[Reader, ...]:
        """The readers, imported on first use so that a worker loads only the source that it parses."""
        return tuple(import_module(f"{__package__}.{self.name}.{module}").READER for module in self.reader_modules)


def parse_with_first_match(readers: Iterable[Reader], file: File) -> ParseResult:
    """Return the result of the first of `readers` that recognises the layout of `file`."""
    for reader in readers:
        if file.suffix in reader.suffixes and (result := reader.read(file)):
            return result
    raise UnreadableFileError(f"not a {file.suffix} layout that inbox/{file.source} knows")
