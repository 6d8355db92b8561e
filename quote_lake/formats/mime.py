"""Extraction of the body and the attachments of a MIME entity."""

import email.policy
import mimetypes
import re
from collections.abc import Iterator
from email.message import MIMEPart
from typing import cast
from urllib.parse import unquote

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.email_html import StyledLine, extract_visible_lines, split_plain_lines
from quote_lake.text.decoding import decode_declared_text

ENCRYPTED_MESSAGE = "the e-mail is encrypted; save it decrypted"
ENCRYPTED_TYPES = ("multipart/encrypted", "application/x-microsoft-rpmsg-message")
PKCS7_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime")
BODY_TYPES = ("text/plain", "text/html")
INLINE_PGP_HEADER = "-----BEGIN PGP MESSAGE-----"
CONTENT_ID_URL_PATTERN = re.compile(r"""cid:([^\s"'<>)]+)""", re.IGNORECASE)


def extract_body(entity: MIMEPart) -> list[StyledLine]:
    """Return the lines of all text parts that a mail client displays, including those after an attachment."""
    lines: list[StyledLine] = []
    for text, is_html in iter_body_texts(entity):
        lines += [StyledLine("")] if lines else []
        lines += extract_visible_lines(text) if is_html else split_plain_lines(text)
    if next((line.text.strip() for line in lines if line.text.strip()), None) == INLINE_PGP_HEADER:
        raise UnreadableFileError(ENCRYPTED_MESSAGE)
    return lines


def iter_body_texts(entity: MIMEPart) -> Iterator[tuple[str, bool]]:
    """Yield the text of each displayed body part, and whether it is HTML."""
    for part in filter(_is_body_part, _iter_displayed_parts(entity)):
        yield _decode_text_part(part), part.get_content_subtype() == "html"


def find_referenced_ids(entity: MIMEPart) -> set[str]:
    """Return the Content-IDs that the body of `entity` refers to."""
    return {unquote(url) for text, _ in iter_body_texts(entity) for url in CONTENT_ID_URL_PATTERN.findall(text)}


def extract_inline_images(entity: MIMEPart) -> dict[str, bytes]:
    """Return the images that `iter_attachments` excludes, by Content-ID."""
    referenced_ids = find_referenced_ids(entity)
    images = (part for part in _iter_displayed_parts(entity) if _is_inline_image(part, referenced_ids))
    return {_get_content_id(part): _decode_payload(part) for part in images}


def iter_attachments(entity: MIMEPart) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each attachment. Signatures and inline images, such as logos, are excluded."""
    referenced_ids = find_referenced_ids(entity)
    for part in _iter_displayed_parts(entity):
        if part.get_content_type() == "message/rfc822":
            yield f"{(part.get_filename() or 'message').removesuffix('.eml')}.eml", part.get_content().as_bytes()
        elif not (_is_body_part(part) or _is_inline_image(part, referenced_ids)):
            default_name = f"attachment{mimetypes.guess_extension(part.get_content_type()) or ''}"
            yield part.get_filename() or default_name, _decode_payload(part)


def _iter_displayed_parts(entity: MIMEPart) -> Iterator[MIMEPart]:
    """Yield the leaf parts and attached messages of `entity` in order, without signatures and unused alternatives."""
    content_type, children = entity.get_content_type(), list(entity.iter_parts())
    if content_type in ENCRYPTED_TYPES:
        raise UnreadableFileError(ENCRYPTED_MESSAGE)
    if content_type in PKCS7_TYPES and (entity.get_filename() or "smime.p7m").lower() == "smime.p7m":
        yield from _iter_displayed_parts(_unwrap_signed_data(_decode_payload(entity)))
    elif entity.get_content_maintype() != "multipart":
        yield entity
    elif content_type == "multipart/alternative":
        # Prefer the HTML, which recipients saw: the plain-text alternative includes text that the HTML hides.
        alternatives = [list(_iter_displayed_parts(child)) for child in children]
        preferred = max(alternatives, key=_get_body_rank, default=[])
        yield from preferred
        yield from (part for parts in alternatives if parts is not preferred for part in parts if part.get_filename())
    else:
        for child in children[:1] if content_type == "multipart/signed" else children:
            yield from _iter_displayed_parts(child)


def _get_body_rank(parts: list[MIMEPart]) -> int:
    """Return 1 if `parts` have an HTML body, 0 for a plain-text body, and -1 for none."""
    return max((BODY_TYPES.index(part.get_content_type()) for part in parts if _is_body_part(part)), default=-1)


def _unwrap_signed_data(data: bytes) -> MIMEPart:
    """Return the entity inside the opaque S/MIME signature `data`, without verifying it."""
    from asn1crypto.cms import ContentInfo

    content_info = ContentInfo.load(data)
    if content_info["content_type"].native != "signed_data":
        raise UnreadableFileError(ENCRYPTED_MESSAGE)
    content = content_info["content"]["encap_content_info"]["content"].native
    return email.message_from_bytes(content, policy=email.policy.default)


def _is_body_part(part: MIMEPart) -> bool:
    return part.get_content_type() in BODY_TYPES and not part.is_attachment() and not part.get_filename()


def _is_inline_image(part: MIMEPart, referenced_ids: set[str]) -> bool:
    # Gmail gives every attachment a Content-ID, so an ID alone does not make an image inline.
    content_id = _get_content_id(part)
    is_inline = content_id in referenced_ids or bool(content_id and not part.is_attachment())
    return is_inline and part.get_content_maintype() == "image"


def _get_content_id(part: MIMEPart) -> str:
    return str(part.get("content-id", "")).strip("<> ")


def _decode_text_part(part: MIMEPart) -> str:
    return decode_declared_text(_decode_payload(part), part.get_content_charset())


def _decode_payload(part: MIMEPart) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""
