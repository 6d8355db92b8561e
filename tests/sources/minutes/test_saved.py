"""Minutes saved as a web archive or a PDF."""

from datetime import date
from email.message import EmailMessage

import pytest

from quote_lake.core.errors import UnreadableFileError
from tests.support.lakes import parse_file_documents
from tests.support.minutes_layouts import ASSEMBLY, CHAIR, DAY, TITLE, render_voices
from tests.support.pdfs import build_pdf, draw_text, register_japanese_font

SPEECH = "私は、議案第５号に反対の立場で討論いたします。" + "橋は急がず、その費用は学校の修繕に回すべきであります。" * 4
TURNS = [(CHAIR, "これより討論に入ります。"), ("９番（高森夏代君）", SPEECH), (CHAIR, "これより採決いたします。")]


def build_mhtml_archive(*frames):
    message = EmailMessage()
    for frame in frames:
        message.add_related(frame, subtype="html", charset="shift_jis", cte="quoted-printable")
    return message.as_bytes()


def test_web_archive_parses_like_the_page_in_its_frame():
    _, page = render_voices(TURNS)
    content = build_mhtml_archive("<frameset><frame src='cid:1'></frameset>", page)
    assert parse_file_documents("minutes", ".mhtml", content) == parse_file_documents("minutes", ".html", page)


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"plain words", "no page"), (build_mhtml_archive('<div id="plain-minute"></div>'), "empty shell")],
)
def test_web_archive_without_minutes_raises_with_cause(content, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        parse_file_documents("minutes", ".mht", content)


def test_pdf_speech_is_joined_across_pages_without_headers_and_page_numbers():
    font = register_japanese_font()
    paragraphs = [f"{DAY}（金曜日）", *(f"○{label}　{text}" for label, text in TURNS)]
    lines = [paragraph[start : start + 40] for paragraph in paragraphs for start in range(0, len(paragraph), 40)]

    def create_page_drawer(number, body):
        def draw_page(canvas):
            for row_index, text in [(0, f"{ASSEMBLY}　{TITLE}"), *enumerate(body, 3), (38, f"－ {number} －")]:
                draw_text(canvas, 60, 40 + 20 * row_index, text, font=font)

        return draw_page

    [document] = parse_file_documents(
        "minutes", ".pdf", build_pdf(create_page_drawer(1, lines[:4]), create_page_drawer(2, lines[4:]))
    )
    assert (document.facts[0].assembly, document.published_on) == (ASSEMBLY, date(2024, 6, 21))
    assert [quote.text for quote in document.quotes] == [text for _, text in TURNS]
    assert [(label.target, label.label) for label in document.quotes[1].facts[1:]] == [("議案第5号", "against")]
