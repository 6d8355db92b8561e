"""Parsing of .eml and .msg files into what a mail client displays: the header fields, body and attachments."""

import email.policy
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from email.message import MIMEPart
from typing import cast

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats import mime
from quote_lake.formats.email_html import StyledLine
from quote_lake.text.decoding import normalize_newlines_and_accents

HEADER_NAMES = ("from", "date", "to", "cc", "bcc", "subject")


@dataclass(frozen=True)
class ParsedEmail:
    sender: str
    sent: str
    to: str
    cc: str
    bcc: str
    subject: str
    body: Sequence[StyledLine]
    attachments: Sequence[tuple[str, bytes]]
    """File names and contents. An attached Outlook item is converted to an .eml file."""
    entity: MIMEPart
    """The MIME entity from which `body` and `attachments` were extracted."""


def parse_email(suffix: str, data: bytes) -> ParsedEmail:
    try:
        return EMAIL_PARSERS[suffix](data)
    except UnreadableFileError:
        raise
    except Exception as error:  # These parsers raise arbitrary exception types on a corrupt file.
        raise UnreadableFileError(f"not a readable {suffix} message; is it cut off or misnamed? ({error})") from None


def _parse_eml(data: bytes) -> ParsedEmail:
    message = email.message_from_bytes(data.removeprefix(BOM_UTF8).lstrip(), policy=email.policy.default)
    if not any(name in message for name in HEADER_NAMES):
        raise UnreadableFileError("not an e-mail: it has no From, To, Subject or Date line")
    if "CloseBoundaryNotFoundDefect" in {type(defect).__name__ for defect in message.defects}:
        raise UnreadableFileError("the e-mail is cut off: its last part never ends")
    return _build_email({name: str(message.get(name, "")) for name in HEADER_NAMES}, message)


def _parse_msg(data: bytes) -> ParsedEmail:
    from quote_lake.formats.outlook import RECIPIENT_TYPES, OutlookMessage, normalize_field

    message = cast(OutlookMessage, OutlookMessage.load(data))
    fields = {
        "from": str(email.policy.default.header_factory("from", normalize_field(message.sender))),
        "date": message.get_date(),
        "subject": normalize_field(message.subject),
    }
    for field in RECIPIENT_TYPES:
        fields[field] = "; ".join(name or address for name, address in message.get_recipients(field))
    return _build_email(fields, message.build_entity())


def _build_email(fields: Mapping[str, str], entity: MIMEPart) -> ParsedEmail:
    sender, sent, to, cc, bcc, subject = (normalize_newlines_and_accents(fields[name]) for name in HEADER_NAMES)
    return ParsedEmail(
        sender, sent, to, cc, bcc, subject, mime.extract_body(entity), list(mime.iter_attachments(entity)), entity
    )


EMAIL_PARSERS: dict[str, Callable[[bytes], ParsedEmail]] = {".eml": _parse_eml, ".msg": _parse_msg}
