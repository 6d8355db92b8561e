import pytest
from hypothesis import given
from hypothesis import strategies as st

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.rtf import read_rtf_paragraphs

HEADER = (
    rb"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset128 Mincho;}}"
    rb"{\colortbl;\red0\green0\blue0;\red255\green255\blue255;\red255\green255\blue0;}{\info{\author Geheim}}"
)


def read_body(body):
    return list(filter(None, read_rtf_paragraphs(HEADER + body + b"}")))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (rb"S\'f8ren \ldblquote ja\rdblquote\par <b>\{x\}\\", ["Søren “ja”", "<b>{x}\\"]),
        (rb"{\f1 \'8bc\'92\'b7} \u233\'e9\uc0\u8364 \uc1\u-10179?\u-8704?", ["議長 é€😀"]),
        (rb'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt lien}}{\header Kop}{\pict\bin2 }{}{\*\new Geheim}', ["lien"]),
        (
            rb"\trowd\cellx1\cellx2 HD\cell Titel\cell\row Tekst{\footnote Noot} verder",
            ["HD Titel", "Tekst verder", "Noot"],
        ),
        (rb"a {\v Geheim} b {\cf2 Geheim} c {\highlight1 Geheim} d {\deleted Geheim}e", ["a █ b █ c █ d e"]),
        (rb"\cbpat1 Geheim\par\pard {\highlight3 geel} {\cf2\chcbpat1 wit}", ["█", "geel wit"]),
        (rb"\trowd\cellx1\clcbpat1\cellx2 a\cell Geheim\cell\row\pard b", ["a █", "b"]),
    ],
    ids=["escapes", "encodings", "destinations", "table and footnote", "hidden runs", "shading", "shaded cell"],
)
def test_visible_text_is_read(body, expected):
    assert read_body(body) == expected


@given(
    st.text(st.characters(categories=["Lu", "Nd", "Po"], max_codepoint=0x500), min_size=1).filter(
        lambda text: text.isascii() or text.isalpha()
    )
)
def test_unicode_escapes_round_trip(text):
    body = "".join(f"\\u{ord(character)}?" for character in text)
    assert read_body(body.encode()) == [text]


@pytest.mark.parametrize(
    ("data", "cause"), [(b"Tekst", "misnamed"), (HEADER + b"Tekst", "cut off"), (HEADER + b"{" * 2000, "limit")]
)
def test_invalid_document_is_rejected(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read_rtf_paragraphs(data)
