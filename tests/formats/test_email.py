from email.message import EmailMessage, MIMEPart

import pytest
from asn1crypto.cms import ContentInfo

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.archives import ATTACHMENT_EXTRACTORS
from quote_lake.formats.email import parse_email
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared
from tests.support.outlook import build_msg

ENCAPSULATED_RTF = (
    rb"{\rtf1\ansi\ansicpg1252\fromhtml1 {\fonttbl{\f0 Arial;}}{\*\htmltag241 <style>.x \{background:black\}</style>}"
    rb"{\*\htmltag64 <p>}\htmlrtf {Alleen RTF\htmlrtf0 Ren\'e9 belde {\*\htmltag148 <span class=x>}Geheim"
    rb"{\*\htmltag156 </span>}\htmlrtf\par}\htmlrtf0 .{\*\htmltag72 </p>}}"
)


def get_body_lines(message):
    return [line.text.strip() for line in message.body if line.text.strip()]


def build_message(body="Zie bijlage."):
    message = EmailMessage()
    message["Subject"] = "Brug"
    message.set_content(body)
    message.add_attachment(b"%PDF", "application", "pdf", filename="nota.pdf")
    return message


def build_detached_signature(entity):
    return (
        b'Subject: Brug\nContent-Type: multipart/signed; boundary="s"\n\n--s\n' + entity + b"\n--s\n"
        b'Content-Type: application/pkcs7-signature; name="smime.p7s"\n\nAAAA\n--s--\n'
    )


def build_pkcs7(entity):
    encapsulated = {"content_type": "data", "content": entity}
    content = {"version": "v1", "digest_algorithms": [], "encap_content_info": encapsulated, "signer_infos": []}
    return ContentInfo({"content_type": "signed_data", "content": content}).dump()


def build_pkcs7_eml(data):
    message = EmailMessage()
    message["Subject"] = "Brug"
    message.set_content(data, "application", "pkcs7-mime", filename="smime.p7m")
    return message.as_bytes()


@pytest.mark.parametrize("plain_body", ["René belde Geheim.", None])
def test_html_inside_rtf_is_the_body(plain_body):
    assert get_body_lines(parse_email(".msg", build_msg(body=plain_body, rtf=ENCAPSULATED_RTF))) == ["René belde █."]


def test_nul_terminators_are_removed_and_duplicate_names_are_numbered(tmp_path):
    content = build_msg(
        subject="Brug\0", body="Tekst\0", attachments=[("nota.txt\0", b"Een."), ("nota.txt\0", b"Twee.")]
    )
    (path := tmp_path / "brug.msg").write_bytes(content)
    members = {name: stream.read() for name, stream in ATTACHMENT_EXTRACTORS[".msg"](path)}
    assert members == {"nota.txt": b"Een.", "(2) nota.txt": b"Twee."}
    message = parse_email(".msg", content)
    assert (message.subject, get_body_lines(message)) == ("Brug", ["Tekst"])


def test_embedded_outlook_item_becomes_a_reproducible_eml_file():
    item = {
        "subject": "Reünie",
        "rtf": ENCAPSULATED_RTF,
        "attachments": [("nota.txt", b"Een."), ("Eerder", {"body": "Ja"})],
    }
    content = build_msg(attachments=[("FW: a/b", item | {"recipients": [("Eik, Bram", 2)]})])
    [(name, data)] = parse_email(".msg", content).attachments
    assert name == "FW: a-b.eml" and parse_email(".msg", content).attachments == [(name, data)]
    message = parse_email(".eml", data)
    assert (message.subject, get_body_lines(message)) == ("Reünie", ["René belde █."]) and "Eik, Bram" in message.cc
    assert [name for name, _ in message.attachments] == ["nota.txt", "Eerder.eml"]


ENTITY = build_message().as_bytes()


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".eml", build_detached_signature(ENTITY)),
        (".eml", build_pkcs7_eml(build_pkcs7(ENTITY))),
        (
            ".msg",
            build_msg(
                message_class="IPM.Note.SMIME.MultipartSigned",
                attachments=[("smime.p7m", build_detached_signature(ENTITY))],
            ),
        ),
        (".msg", build_msg(message_class="IPM.Note.SMIME", attachments=[("smime.p7m", build_pkcs7(ENTITY))])),
    ],
    ids=["detached eml", "opaque eml", "detached msg", "opaque msg"],
)
def test_signed_message_has_its_body_and_attachments(suffix, content):
    message = parse_email(suffix, content)
    assert (get_body_lines(message), message.attachments) == (["Zie bijlage."], [("nota.pdf", b"%PDF")])


ENVELOPE = ContentInfo({"content_type": "enveloped_data"}).dump()


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".eml", build_pkcs7_eml(ENVELOPE)),
        (".eml", build_detached_signature(build_pkcs7_eml(ENVELOPE))),
        (".eml", build_message("-----BEGIN PGP MESSAGE-----\nAAAA").as_bytes()),
        (".msg", build_msg(message_class="IPM.Note.SMIME", attachments=[("smime.p7m", ENVELOPE)])),
    ],
    ids=["eml", "signed envelope", "inline PGP", "msg"],
)
def test_encrypted_message_is_rejected(suffix, content):
    with pytest.raises(UnreadableFileError, match="encrypted"):
        parse_email(suffix, content)


def test_text_after_an_attachment_is_read():
    message, closing_part = build_message(), MIMEPart()
    closing_part.set_content("Ik ben tegen.")
    message.attach(closing_part)
    assert get_body_lines(parse_email(".eml", message.as_bytes())) == ["Zie bijlage.", "Ik ben tegen."]


def test_attached_image_is_a_file_but_a_logo_is_not():
    message = build_message()
    message.get_body().set_content('<img src="cid:logo">', "html")
    for name in ("logo", "scan"):
        message.add_attachment(b"PNG", "image", "png", filename=f"{name}.png", cid=f"<{name}>")
    assert [name for name, _ in parse_email(".eml", message.as_bytes()).attachments] == ["nota.pdf", "scan.png"]


@pytest.mark.parametrize(
    ("text", "encoding", "charset"),
    [
        *(
            ("Eén reünie, ‘zei’ René.", "utf-8", charset)
            for charset in ("iso-8859-1", "iso-8859-15", "us-ascii", "x-no")
        ),
        *(("Eén reünie, ‘zei’ René.", "cp1252", charset) for charset in ("utf-8", "iso-8859-1", "us-ascii")),
        ("Zażółć gęślą jaźń", "iso-8859-2", "iso-8859-2"),
        ("議案を議題とします。", "iso-2022-jp", "iso-2022-jp"),
        ("議案を議題とします。", "cp932", "iso-2022-jp"),
    ],
)
def test_body_is_decoded_whatever_charset_is_declared(text, encoding, charset):
    content = f"Subject: Brug\nContent-Type: text/plain; charset={charset}\n\n".encode() + text.encode(encoding)
    assert get_body_lines(parse_email(".eml", content)) == [text]


@needs_shared
def test_real_outlook_files_give_their_attachments():
    paths = set((SHARED_DATA_DIRECTORY / "formats/outlook").glob("*.msg"))
    [encrypted_path] = (path for path in paths if "encrypted" in path.name)
    with pytest.raises(UnreadableFileError, match="encrypted"):
        parse_email(".msg", encrypted_path.read_bytes())
    messages = [parse_email(".msg", path.read_bytes()) for path in paths - {encrypted_path}]
    names = sorted(name for message in messages for name, _ in message.attachments)
    assert names == ["03-07-2005 errata SharnErrata.pdf", "dresscode.txt", "location.txt", "test.pdf"]
