"""Extraction of ZIP members and e-mail attachments. Each is ingested as a separate file, as in a directory."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from quote_lake.core import limits
from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.email import EMAIL_PARSERS, parse_email

type ArchiveMembers = Iterator[tuple[str, IO[bytes]]]
BLOCK_BYTES = 2**20
ZIP_ENCRYPTED_FLAG, ZIP_UTF8_FLAG = 0x1, 0x800
NAME_ENCODINGS = ["utf-8", "cp850", "cp932"]
"""What macOS, Western European Windows and Japanese Windows write without `ZIP_UTF8_FLAG`."""
CORRUPT_ZIP_ERRORS = (zipfile.BadZipFile, NotImplementedError, EOFError, zlib.error)
ARCHIVE_TOO_LARGE_MESSAGE = (
    f"unpacks to more than the limit of {limits.MAX_ARCHIVE_BYTES / 2**30:g} GiB "
    f"or {limits.MAX_ARCHIVE_MEMBERS:,} files"
)


def read_block(stream: IO[bytes]) -> bytes:
    try:
        return stream.read(BLOCK_BYTES)
    except CORRUPT_ZIP_ERRORS as error:
        raise UnreadableFileError(f"a member is damaged ({error})") from None


def iter_zip_members(path: Path) -> ArchiveMembers:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            names = _decode_member_names(members)
            _validate_members(members, names)
            for member, name in zip(members, names, strict=True):
                with archive.open(member) as stream:
                    yield name.replace("\\", "/"), stream
    except CORRUPT_ZIP_ERRORS as error:
        raise UnreadableFileError(f"not a readable ZIP; is it cut off or misnamed? ({error})") from None


def _decode_member_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Return the name of each of `members`. `zipfile` decodes a name that is not marked as Unicode as CP437."""
    import chardet

    raw_names = {
        member: member.orig_filename.encode("cp437")
        for member in members
        if not member.flag_bits & ZIP_UTF8_FLAG and member.filename == member.orig_filename
    }
    detection = chardet.detect(
        b"\n".join(raw_names.values()), include_encodings=NAME_ENCODINGS, no_match_encoding=None, compat_names=False
    )
    encoding = detection["encoding"] or "cp850"
    return [
        raw_names[member].decode(encoding, "backslashreplace") if member in raw_names else member.filename
        for member in members
    ]


def _validate_members(members: list[zipfile.ZipInfo], names: list[str]) -> None:
    for member, name in zip(members, names, strict=True):
        path = PureWindowsPath(name)
        if path.anchor or ".." in path.parts:
            raise UnreadableFileError(f"the path of {name!r} leads out of the ZIP")
        if member.flag_bits & ZIP_ENCRYPTED_FLAG:
            raise UnreadableFileError(f"{name!r} is encrypted; unpack the ZIP with its password")
    if (
        len(members) > limits.MAX_ARCHIVE_MEMBERS
        or sum(member.file_size for member in members) > limits.MAX_ARCHIVE_BYTES
    ):
        raise UnreadableFileError(ARCHIVE_TOO_LARGE_MESSAGE)


def iter_email_attachments(suffix: str, path: Path) -> ArchiveMembers:
    name_counts: Counter[str] = Counter()
    for declared_name, content in parse_email(suffix, path.read_bytes()).attachments:
        name = PureWindowsPath(declared_name).name or "attachment"
        name_counts[name] += 1
        # Number duplicate names, so that the second attachment is not treated as a revision of the first.
        if content:
            yield name if name_counts[name] == 1 else f"({name_counts[name]}) {name}", io.BytesIO(content)


ARCHIVE_EXTRACTORS: dict[str, Callable[[Path], ArchiveMembers]] = {".zip": iter_zip_members}
"""By suffix, for files that contain only their members."""
ATTACHMENT_EXTRACTORS: dict[str, Callable[[Path], ArchiveMembers]] = {
    suffix: partial(iter_email_attachments, suffix) for suffix in EMAIL_PARSERS
}
"""By suffix, for files that are also parsed themselves."""
