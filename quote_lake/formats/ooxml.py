"""Access to the XML parts of an Office Open XML package (a Word or Excel file)."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from quote_lake.core import limits
from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.archives import CORRUPT_ZIP_ERRORS
from quote_lake.formats.html import Element, parse_xml


class OoxmlPackage:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        xml_parts = (part for part in archive.infolist() if part.filename.endswith((".xml", ".rels")))
        if sum(part.file_size for part in xml_parts) > limits.MAX_OFFICE_XML_BYTES:
            raise UnreadableFileError(
                f"its text unpacks to more than the limit of {limits.MAX_OFFICE_XML_BYTES // 2**20} MiB"
            )
        self._archive = archive

    def __getitem__(self, part: str) -> Element:
        return parse_xml(self._archive.read(part))

    def read_binary(self, part: str) -> bytes | None:
        """Return the content of `part`, or None if the package lacks it or it exceeds the limit for XML."""
        is_readable = (
            part in self._archive.namelist() and self._archive.getinfo(part).file_size <= limits.MAX_OFFICE_XML_BYTES
        )
        return self._archive.read(part) if is_readable else None

    def get(self, part: str) -> Element:
        """Return the optional `part`, or an empty element if the package lacks it."""
        return self[part] if part in self._archive.namelist() else parse_xml("<empty/>")


@contextmanager
def open_ooxml_package(data: bytes, error_message: str) -> Iterator[OoxmlPackage]:
    """Open `data` as a package. Raise `UnreadableFileError(error_message)` if it is corrupt or lacks a part."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield OoxmlPackage(archive)
    except (*CORRUPT_ZIP_ERRORS, KeyError):
        raise UnreadableFileError(error_message) from None
