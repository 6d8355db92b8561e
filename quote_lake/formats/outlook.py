"""Conversion of Outlook .msg files to MIME, so that one parser reads both mail formats."""

import email.policy
import mimetypes
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import PureWindowsPath
from typing import Any

import compressed_rtf
from oxmsg import Message
from oxmsg.domain import constants as mapi
from oxmsg.properties import Properties

from quote_lake.formats.rtf import convert_rtf_to_html

RECIPIENT_TYPES = {"to": 1, "cc": 2, "bcc": 3}
RECIPIENT_TYPE_MASK = 0xF
"""The higher bits of PidTagRecipientType flag a resent message."""
PID_RECIPIENT_TYPE, PID_RTF_COMPRESSED, PID_ATTACH_FILENAME = 0x0C15, 0x1009, 0x3704
PID_ATTACH_CONTENT_ID, PID_ATTACH_FLAGS = 0x3712, 0x3714
RENDERED_IN_BODY_FLAG = 0x4
EMBEDDED_MESSAGE_METHOD = 5
EMBEDDED_MESSAGE_STORAGE = "__substg1.0_3701000D"
EMBEDDED_HEADER_BYTES = 24
"""The header of the property stream is shorter in an embedded message than in a file (MS-OXMSG 2.4.1)."""


class OutlookMessage(Message):
    """A message file, or a message that is attached to one."""

    def get_recipients(self, field: str) -> list[tuple[str, str]]:
        """Return the names and addresses in `field`, which is a key of `RECIPIENT_TYPES`."""
        return [
            (normalize_field(recipient.name), normalize_field(recipient.email_address))
            for recipient in self.recipients
            if (recipient.properties.int_prop_value(PID_RECIPIENT_TYPE) or 1) & RECIPIENT_TYPE_MASK
            == RECIPIENT_TYPES[field]
        ]

    def get_date(self) -> str:
        sent_date = format_datetime(self.sent_date) if self.sent_date else None
        return normalize_field(self.message_headers.get("Date") or sent_date)

    def build_entity(self, depth: int = 0) -> EmailMessage:
        """Return the body and attachments as a MIME entity. `depth` is the number of enclosing messages."""
        is_smime = ".smime" in self.message_class.lower() and len(self.attachments) == 1
        entity = EmailMessage()
        if is_smime and (data := self.attachments[0].file_bytes):
            # The only attachment is the original MIME entity, or its PKCS #7 envelope (MS-OXOSMIME).
            if "multipartsigned" in self.message_class.lower():
                return email.message_from_bytes(data, policy=email.policy.default)
            entity.set_content(data, "application", "pkcs7-mime")
            return entity
        entity.make_mixed(f"=_outlook_{depth}_=")  # A random boundary would change the hash of an attached message.
        entity.attach(self._build_body_part())
        for attachment in self.attachments:
            entity.attach(_build_attachment_part(attachment, depth))
        return entity

    def build_message(self, depth: int) -> EmailMessage:
        """Return the entity of `build_entity` with the header fields."""
        message = self.build_entity(depth)
        recipients = {
            field: ", ".join(f'"{name.replace('"', "")}" <{address}>' for name, address in self.get_recipients(field))
            for field in RECIPIENT_TYPES
        }
        fields = {"from": self.sender, "date": self.get_date(), **recipients, "subject": self.subject}
        for name, value in fields.items():
            del message[name]
            if value or name == "subject":
                message[name.capitalize()] = normalize_field(value)
        return message

    def _build_body_part(self) -> EmailMessage:
        """Return the richest body. The plain-text body includes text that the HTML or RTF hides."""
        part = EmailMessage()
        if html_bytes := self.properties.binary_prop_value(mapi.PID_HTML):
            part.set_content(
                html_bytes.rstrip(b"\0"), "text", "html", params={"charset": self.properties.body_encoding}
            )
        elif html := self.html_body or self._convert_rtf_body():
            part.set_content(html.rstrip("\0"), "html", cte="base64")
        else:
            part.set_content((self.body or "").rstrip("\0"), cte="base64")
        return part

    def _convert_rtf_body(self) -> str | None:
        """Return the RTF body as HTML, or None if there is none or it was generated from the plain-text body."""
        if not (compressed := self.properties.binary_prop_value(PID_RTF_COMPRESSED)):
            return None
        rtf = compressed_rtf.decompress(compressed)
        is_plain_text = b"\\fromtext" in rtf.partition(b"{\\fonttbl")[0] and self.body
        return None if is_plain_text else convert_rtf_to_html(rtf)


class _EmbeddedMessage(OutlookMessage):
    def __init__(self, storage: Any) -> None:
        super().__init__(storage)
        self._embedded_properties = Properties(storage, EMBEDDED_HEADER_BYTES)

    @property
    def properties(self) -> Properties:
        return self._embedded_properties


def normalize_field(value: str | None) -> str:
    """Return `value` on one line, without the NUL terminators that new Outlook stores."""
    return " ".join((value or "").replace("\0", "").split())


def _build_attachment_part(attachment: Any, depth: int) -> EmailMessage:
    properties, part = attachment.properties, EmailMessage()
    names = map(properties.str_prop_value, (mapi.PID_ATTACH_LONG_FILENAME, PID_ATTACH_FILENAME, mapi.PID_DISPLAY_NAME))
    name = next(filter(None, map(normalize_field, names)), None)
    if properties.int_prop_value(mapi.PID_ATTACH_METHOD) == EMBEDDED_MESSAGE_METHOD:
        # oxmsg has no public access to an embedded message.
        [storage] = (storage for storage in attachment._storage.storages if storage.name == EMBEDDED_MESSAGE_STORAGE)
        message = _EmbeddedMessage(storage).build_message(depth + 1)
        part.set_content(message, filename=(name or message["subject"]).removesuffix(".msg").replace("/", "-"))
        return part
    content_type = normalize_field(attachment.mime_type).lower()
    if not content_type.startswith(("image/", "application/x-microsoft-rpmsg")):
        guessed_type = mimetypes.guess_file_type(PureWindowsPath(name or "").name)[0] or ""
        content_type = guessed_type if guessed_type.startswith("image/") else "application/octet-stream"
    is_inline = (properties.int_prop_value(PID_ATTACH_FLAGS) or 0) & RENDERED_IN_BODY_FLAG
    part.set_content(
        attachment.file_bytes or b"",
        *content_type.partition(";")[0].split("/", 1),
        disposition="inline" if is_inline else "attachment",
        filename=name or "attachment",
        cid=normalize_field(properties.str_prop_value(PID_ATTACH_CONTENT_ID)) or None,
    )
    return part
