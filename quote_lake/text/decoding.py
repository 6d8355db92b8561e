"""Decode bytes to normalised text."""

import codecs
import re
import unicodedata
from contextlib import suppress

from quote_lake.core.errors import UnreadableFileError

MULTI_BYTE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp932", "euc_jis_2004", "iso2022_jp_2"]
SINGLE_BYTE_ENCODINGS = {
    "cp1252": re.compile(b""),
    "mac-roman": re.compile(b"[%s]" % "æøåÆØÅéèëïüäÄÉ‘’“”«»–—".encode("mac-roman")),
    "cp850": re.compile(b"[%s]" % "æøåØÅéèëïüäÄÉ".encode("cp850")),
}
"""Windows, and Excel's "Macintosh" and "MS-DOS" formats. Each is a candidate only for data that matches its pattern:
otherwise a short Windows-1252 file can turn from "O’Brien" into "OÆBrien"."""
NOT_TEXT_MESSAGE = "not text in Unicode, a Western European or a Japanese encoding: is it misnamed or cut off?"
UTF8_SEQUENCE_PATTERN = re.compile(
    rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]|(?:[\xe3-\xe9][\x80-\xbf]{2}){2}"
)
"""Latin letters, punctuation and Japanese in UTF-8. Text in a single-byte encoding does not have these sequences."""
CHARSET_SUPERSETS = {"ascii": "cp1252", "iso8859-1": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030"}
"""The encoding that mail clients write under each declared name."""


def decode_text(data: bytes) -> str:
    """Decode `data` with the detected encoding, and normalise the result. Reject a mix of encodings."""
    import chardet

    candidates = [name for name, pattern in SINGLE_BYTE_ENCODINGS.items() if pattern.search(data)]
    encoding = chardet.detect(
        data, include_encodings=MULTI_BYTE_ENCODINGS + candidates, max_bytes=len(data) + 1, compat_names=False
    )["encoding"]
    if encoding in SINGLE_BYTE_ENCODINGS and UTF8_SEQUENCE_PATTERN.search(data):
        line_number = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise UnreadableFileError(
            f"line {line_number} is not UTF-8, but other text in the file is: correct that line and save it as UTF-8"
        )
    try:
        return normalize_newlines_and_accents(data.decode(encoding or ""))
    except LookupError, UnicodeError:
        raise UnreadableFileError(NOT_TEXT_MESSAGE) from None


def decode_declared_text(data: bytes, charset: str | None) -> str:
    """Decode `data` as the declared `charset`. Detect the encoding if `charset` is unknown or contradicts `data`."""
    with suppress(LookupError, UnicodeError):
        is_utf8 = not data.isascii() and data.decode(errors="ignore").encode() == data
        encoding = "utf-8" if is_utf8 else codecs.lookup(charset or "").name
        return normalize_newlines_and_accents(data.decode(CHARSET_SUPERSETS.get(encoding, encoding)))
    return decode_text(data)


def normalize_newlines_and_accents(text: str) -> str:
    """Return `text` with LF line endings and in NFC, so that equal text compares equal."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
