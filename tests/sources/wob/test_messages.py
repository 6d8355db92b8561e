"""Tests of e-mail thread parsing and speaker attribution."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.schemas.sources import MessageRow
from quote_lake.sources.registry import parse_file
from quote_lake.sources.wob.messages.headers import MessageHeader
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared, parse_file_documents
from tests.support.outlook import build_msg
from tests.support.wob_documents import (
    build_eml,
    build_page,
    build_pdf,
    build_printed_email,
    get_attributed_quotes,
    get_facts,
    parse_single_document,
)

ADA, BRAM = "Ada Vlinder", "Bram van Eik"
QUESTION = "Wat kost de brug?"


@pytest.mark.parametrize(
    "quoted",
    [
        "Van: Eik, Bram van <b@eik.nl>\nVerzonden: maandag 1 maart 2021 09:15\nAan: Ada\nOnderwerp: Brug\n\n{}",
        "-----Original Message-----\nFrom: Bram van Eik [mailto:b@eik.nl]\nSent: Monday, March 1, 2021 9:15 AM\n\n{}",
        "Op 1 mrt. 2021 om 09:15 heeft Bram van Eik <b@eik.nl> het\nvolgende geschreven:\n\n> {}",
        "Op ma 1 mrt. 2021 om 09:15 schreef Bram van Eik <b@eik.nl>:\n> {}",
        "Bram van Eik <b@eik.nl> schreef op 01-03-2021 09:15:\n> {}",
        "On Mon, Mar 1, 2021 at 9:15 AM Bram van Eik <b@eik.nl> wrote:\n> {}",
        "Von: Bram van Eik <b@eik.nl>\nGesendet: 01.03.2021 09:15\nAn: Ada\nBetreff: Brug\n\n{}",
        "Van: Bram van Eik <b@eik.nl>Aan: AdaVerzonden: 1 maart 2021 09:15Onderwerp: Brug\n{}",
    ],
)
def test_quoted_message_is_attributed_to_its_own_sender(quoted):
    document = parse_single_document(".eml", build_eml(f"Twee miljoen.\n\n{quoted.format(QUESTION)}"))
    assert get_attributed_quotes(document) == [(ADA, "Twee miljoen."), (BRAM, QUESTION)]
    assert [(message.sender, message.organisation, message.sent_on) for message in get_facts(document, MessageRow)] == [
        (ADA, "zeedorp.nl", date(2021, 3, 2)),
        (BRAM, "eik.nl", date(2021, 3, 1)),
    ]


def test_replies_between_quoted_lines_are_attributed_to_the_replier():
    body = "Op 1 maart 2021 schreef Bram van Eik:\n> Wat kost het?\n\nVeel.\n\n> En wanneer?\n>> Oud nieuws.\n\nIn mei."
    assert get_attributed_quotes(parse_single_document(".eml", build_eml(body))) == [
        (BRAM, "Wat kost het?"),
        (ADA, "Veel."),
        (BRAM, "En wanneer?"),
        (None, "Oud nieuws."),
        (ADA, "In mei."),
    ]


def test_html_blockquote_is_not_attributed_to_the_sender():
    body = f"<div>Twee miljoen.</div><blockquote><p>{QUESTION}</p></blockquote><div>Echt waar.</div>"
    assert get_attributed_quotes(parse_single_document(".eml", build_eml(body, subtype="html"))) == [
        (ADA, "Twee miljoen."),
        (None, QUESTION),
        (ADA, "Echt waar."),
    ]


@pytest.mark.parametrize(
    "between",
    [
        "█ het volgende geschreven:",
        "Van: █\n█",
        "-----Oorspronkelijk bericht-----\n█",
        "Groet,\nAda\n\n█\n\nHoi Ada,",
        "█\n█\n\nHoi Ada,",
        "█\nVerzonden: maandag 1 maart 2021 09:15\n█\nOnderwerp: Brug",
    ],
)
def test_text_below_a_redacted_header_has_no_speaker(between):
    assert get_attributed_quotes(parse_single_document(".eml", build_eml(f"Twee miljoen.\n\n{between}\n\n{QUESTION}")))[
        -1
    ] == (None, QUESTION)


@pytest.mark.parametrize(
    ("reply", "answer", "speaker"),
    [
        ("Zie mijn antwoorden in rood.", "Te veel.", None),
        ("Hieronder mijn reactie.", "Te veel.", None),
        ("Hoi.", "[Ada] Te veel.", None),
        ("Hoi.", "AV: te veel.", None),
        ("Hoi.", "<font color=red>Te veel.</font>", None),
        ("Hoi.", "<i>Te veel.</i>", None),
        ("Zie hieronder.", "Te veel.", None),
        ("Ik heb de antwoorden achter je vragen gezet.", "Te veel.", None),
        ("Zie onderstaande mail.", "Zeg het <b>heel eerlijk</b>.", BRAM),
        ("Dank je.", "Vraag het <a style='color:blue'>aan Ada</a>.", BRAM),
    ],
)
def test_message_with_inline_replies_has_no_speaker(reply, answer, speaker):
    body = "<br>".join([reply, "", *build_printed_email("Brug", f"{QUESTION} {answer}", sender=BRAM)])
    first, *quoted = get_attributed_quotes(parse_single_document(".eml", build_eml(body, subtype="html")))
    assert first == (ADA, reply) and {name for name, _ in quoted} == {speaker}


@pytest.mark.parametrize(
    ("subject", "reply", "speaker"),
    [
        ("RE: Brug", ["Hoi Bram,", "Groet,", "Ada"], None),
        ("RE: Brug", ["█"], BRAM),
        ("RE: Brug\nBijlagen: begroting.xlsx", [], BRAM),
        ("RE: Brug", ["Hoi Bram, prima!"], BRAM),
        ("FW: Brug", [], BRAM),
        ("FW: Brug", ["Zie hieronder."], BRAM),
    ],
)
def test_empty_reply_implies_inline_replies_but_empty_forward_does_not(subject, reply, speaker):
    lines = build_printed_email(subject, *reply, "", *build_printed_email("Brug", QUESTION, "Te veel.", sender=BRAM))
    assert get_attributed_quotes(parse_single_document(".txt", "\n".join(lines).encode()))[-1] == (speaker, "Te veel.")


def test_message_with_inline_replies_keeps_the_repeat_key_of_its_original():
    original = build_printed_email(
        "Brug", "Ik vind de brug veel te duur, en we moeten het plan schrappen.", sender=BRAM
    )
    reply = build_printed_email("RE: Brug", "Zie hieronder.", "", *original, "Dat gaat niet.")
    keys = [
        get_facts(parse_single_document(".pdf", build_pdf(build_page(lines))), MessageRow)[-1].repeat_key
        for lines in (original, reply)
    ]
    assert keys[0] == keys[1] is not None


def test_inline_reply_announcement_is_not_parsed_as_mailbox_owner_name():
    lines = ["Mijn reactie in rood hieronder", "", *build_printed_email("Brug", QUESTION, "Te veel.", sender=BRAM)]
    assert get_attributed_quotes(parse_single_document(".pdf", build_pdf(build_page(lines))))[-1] == (None, "Te veel.")


def test_inline_replies_are_detected_at_each_level_of_a_thread():
    first = build_printed_email("Brug", f"{QUESTION} Te veel.", sender="Cor Wilg")
    second = build_printed_email("RE: Brug", "Mijn reactie in rood.", "", *first, sender=BRAM)
    assert get_attributed_quotes(parse_single_document(".eml", build_eml("\n".join(["Zie hieronder.", "", *second]))))[
        -1
    ] == (None, "Te veel.")


@pytest.mark.parametrize(
    ("original", "quoted", "speaker"),
    [
        ([QUESTION, "En wie betaalt dat?"], [QUESTION, "Te veel.", "En wie betaalt dat?"], None),
        ([QUESTION, "Vraag het aan Cor Wilg of Dina Beuk."], [QUESTION, "Vraag het aan Cor Wilg of Dina Beuk."], BRAM),
        ([QUESTION, "Vraag het aan de heer Kwakernaak."], [QUESTION, "Vraag het aan de heer Kwaker naak."], BRAM),
        (["Is de pont er al?"], [QUESTION, "En wie betaalt dat?"], BRAM),
    ],
)
def test_text_absent_from_another_copy_is_an_inline_reply(original, quoted, speaker):
    reply = build_printed_email("RE: Brug", "Dank je.", "", *build_printed_email("Brug", *quoted, sender=BRAM))
    pages = (
        build_page(reply, "Doc. 1"),
        build_page(build_printed_email("Brug", *original, sender=BRAM), "Doc. 2", black_out="Cor Wilg of"),
    )
    reply_document, original_document = parse_file_documents("wob", ".pdf", build_pdf(*pages))
    assert [name for name, _ in get_attributed_quotes(reply_document)] == [ADA, *[speaker] * len(quoted)]
    assert {name for name, _ in get_attributed_quotes(original_document)} == {BRAM}


@pytest.mark.parametrize(("bold", "speaker"), [("Te veel.", None), ("Over de kosten", BRAM)])
def test_sentence_in_another_font_is_an_inline_reply_but_a_heading_is_not(bold, speaker):
    quoted = build_printed_email("Brug", "Over de kosten", QUESTION, "Te veel.", sender=BRAM)
    content = build_pdf(build_page(build_printed_email("RE: Brug", "Dank je.", "", *quoted), bold=bold))
    assert get_attributed_quotes(parse_single_document(".pdf", content))[-1] == (speaker, "Te veel.")


def test_unquoted_printed_message_keeps_its_sender_despite_mixed_fonts():
    content = build_pdf(
        build_page(["Eik, Bram van", *build_printed_email("Brug", "De brug is af.", "Kom kijken!")], bold="Kom kijken!")
    )
    assert get_attributed_quotes(parse_single_document(".pdf", content))[-1] == (ADA, "Kom kijken!")


def test_nearly_black_words_on_black_are_a_gap():
    body = "<p>Het is <span style='color:#0d0d0d;background:black'>Cor Wilg</span> geweest.</p>"
    assert get_attributed_quotes(parse_single_document(".eml", build_eml(body, subtype="html"))) == [
        (ADA, "Het is █ geweest.")
    ]


def test_outlook_message_lists_cc_separately_and_omits_bcc():
    content = build_msg(body=QUESTION, recipients=[("Cor Wilg", 3), ("Bram Eik", 1), ("Dina Beuk", 2)])
    document = parse_single_document(".msg", content)
    assert "To: Bram Eik\nCc: Dina Beuk\nSubject: Brug" in document.text and "Wilg" not in document.text
    assert get_attributed_quotes(document) == [(None, QUESTION)]


def test_attachment_without_content_is_reported():
    content = build_eml("Zie bijlage.", attach=[("nota.pdf", b"")])
    assert "1 attachment(s)" in parse_file(File("wob", ".eml", content)).message


def test_text_that_the_rtf_of_an_outlook_message_hides_is_reported():
    rtf = rb"{\rtf1{\colortbl;\red0\green0\blue0;}Het is {\highlight1 Cor} geweest.}"
    result = parse_file(File("wob", ".msg", build_msg(body="Het is Cor geweest.", rtf=rtf)))
    assert [quote.text for document in result.documents for quote in document.quotes] == ["Het is █ geweest."]
    assert "hidden text" in result.message


def test_signature_and_disclaimer_are_dropped_but_a_postscript_is_kept():
    body = """Deze mail is vertrouwelijk, ik deel hem alleen met jou.

Met vriendelijke groet,
Ada Vlinder
Beleidsmedewerker bruggen | T 06 00000000

PS: de brug is te duur.

Dit bericht is alleen bestemd voor de geadresseerde.

Elk ander gebruik van de inhoud door wie dan ook is niet toegestaan."""
    assert [text for _, text in get_attributed_quotes(parse_single_document(".eml", build_eml(body)))] == [
        "Deze mail is vertrouwelijk, ik deel hem alleen met jou.",
        "PS: de brug is te duur.",
    ]


def test_signature_without_closing_is_removed_but_a_list_of_names_is_kept():
    signature = "Ada Vlinder\nAfdeling Bruggen en Wegen\nKade 1, 1000 AA Zeedorp\nWerkzaam op maandag en dinsdag."
    assert get_attributed_quotes(parse_single_document(".eml", build_eml(f"Dank je wel\n\n{signature}"))) == [
        (ADA, "Dank je wel")
    ]
    assert len(get_attributed_quotes(parse_single_document(".eml", build_eml("Zij komen:\nCor Wilg\nDina Beuk")))) == 3


def test_prose_about_a_letter_is_not_an_attribution_line():
    sentence = "Op 3 mei 2021 heeft de wethouder de raad geschreven."
    assert get_attributed_quotes(parse_single_document(".eml", build_eml(f"{sentence}\n\nDat hielp."))) == [
        (ADA, sentence),
        (ADA, "Dat hielp."),
    ]


@pytest.mark.parametrize(
    ("sender", "person", "organisation"),
    [
        ("█ @zeedorp.nl>", None, "zeedorp.nl"),
        ("Vlinder Ada <A.Vlinder@zeedorp.nl>", "Ada Vlinder", "zeedorp.nl"),
        ("Ada █ (DGW)", None, None),
        ("Ada Vlinder <ada@zeedorp.nl> namens Cor Wilg", None, "zeedorp.nl"),
        ("Secretariaat Wonen <wonen@zeedorp.nl>", None, "zeedorp.nl"),
        ("Vlinder, A.B. (Ada)", "A.B. Vlinder", None),
        ('"Zoë de Wit-Haas" <z@mail.zeedorp.nl>', "Zoë de Wit-Haas", "mail.zeedorp.nl"),
    ],
)
def test_only_a_complete_personal_name_is_a_speaker(sender, person, organisation):
    header = MessageHeader(0, sender)
    assert (header.sender_name, header.organisation) == (person, organisation)


@pytest.mark.parametrize(
    ("sent_text", "expected_date"),
    [
        ("Tue 4/7/2009 3:30 PM", date(2009, 4, 7)),
        ("Sat 4/7/2009 3:30 PM", date(2009, 7, 4)),
        ("4-7-2009 15:30", date(2009, 7, 4)),
        ("4/7/2009 15:30", None),
        ("31-31-2009", None),
    ],
)
def test_numeric_date_is_parsed_only_if_its_order_is_unambiguous(sent_text, expected_date):
    assert MessageHeader(0, sent=sent_text).sent_on == expected_date


def test_a_header_that_ocr_garbled_still_starts_a_message():
    header = "Van █ @eik nl\nVerzonden maandag 1 maart 2021 9 15\nAan █\nOndenverp Brug"
    document = parse_single_document(".eml", build_eml(f"Eens.\n\n{header}\nAan de brug is niets te doen"))
    assert [(quote.employer, quote.text) for quote in document.quotes][1] == ("eik.nl", "Aan de brug is niets te doen")


@pytest.mark.parametrize(
    ("suffix", "content", "expected_message"),
    [
        (".eml", b"Zomaar wat tekst.", "not an e-mail"),
        (".eml", build_eml("Zie bijlage.", attach=[("a.pdf", b"x" * 900)])[:-300], "cut off"),
        (".msg", b"PK\x03\x04" * 500, "misnamed"),
        (".docx", b"%PDF-1.4", "misnamed"),
    ],
)
def test_corrupt_file_raises_an_error_that_names_the_cause(suffix, content, expected_message):
    with pytest.raises(UnreadableFileError, match=expected_message):
        parse_file_documents("wob", suffix, content)


BODY_FRAGMENTS = [
    "Van:",
    "Aan:",
    "Onderwerp:",
    "Groet,",
    "█",
    "> ",
    "- ",
    "brug-",
    "De brug is af.",
    "n.a.v.",
    "é",
    "😀",
    "\n",
    "\n\n",
    " ",
]


@given(st.lists(st.sampled_from(BODY_FRAGMENTS), max_size=40).map("".join))
def test_quote_spans_are_ordered_and_disjoint(body):
    document = parse_single_document(".eml", build_eml(body))
    offsets = [offset for quote in document.quotes for offset in (quote.char_start, quote.char_end)]
    assert offsets == sorted(offsets)
    assert all(quote.text == document.text[quote.char_start : quote.char_end].strip() for quote in document.quotes)


@needs_shared
def test_real_reply_threads_and_outlook_files_are_parsed():
    for file in (SHARED_DATA_DIRECTORY / "formats/reply-chains").glob("*_body.txt"):
        assert {name for name, _ in get_attributed_quotes(parse_single_document(".txt", file.read_bytes()))} == {
            "John Doe"
        }, file.name
    assert (
        parse_single_document(".msg", (SHARED_DATA_DIRECTORY / "formats/office/tst_unicode.msg").read_bytes()).title
        == "Testcase"
    )


@pytest.mark.parametrize("rule", [".x {background: black !important}", "@media screen {.x {display: none}}"])
def test_words_that_a_style_sheet_hides_are_a_gap(rule):
    html = f"<link rel=stylesheet href=gone.css><style>{rule}</style><p>Het is <span class=x>Cor</span> geweest."
    assert parse_single_document(".html", html.encode()).text == "Het is █ geweest."
