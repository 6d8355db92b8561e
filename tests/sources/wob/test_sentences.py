"""Tests of sentence splitting and word positions."""

import pytest

from quote_lake.schemas.sources import WordBoxRow
from tests.support.timing import measure_cpu_seconds
from tests.support.wob_documents import PROSE_LINES, build_page, build_pdf, get_facts, parse_single_document


def get_sentences(document):
    return [quote.text for quote in document.quotes]


@pytest.mark.parametrize(
    "expected",
    [
        ["N.a.v. art. 5 sprak dhr. A. Eik bijv. Zeedorp aan.", "Dat hielp."],
        ["Hij zei: “Niet doen.”", "Waarom niet?", "Daarom!"],
        ["Het pand is van █", "Het staat leeg."],
        ["Volgens █ is het pand van █ leeg."],
    ],
)
def test_paragraph_is_split_into_sentences(expected):
    assert get_sentences(parse_single_document(".txt", " ".join(expected))) == expected


def test_list_items_are_sentences_without_their_bullets():
    assert get_sentences(parse_single_document(".txt", "Er zijn opties:\n- een brug\n- een pont\n2. Niets doen")) == [
        "Er zijn opties:",
        "een brug",
        "een pont",
        "Niets doen",
    ]


def test_sentence_continues_across_page_break_running_head_and_page_number():
    first_page = build_page(
        ["Vertrouwelijk stuk", "", "Inleiding", *[""] * 40, PROSE_LINES[0]], footer="Pagina 1 van 2"
    )
    second_page = build_page(
        ["Vertrouwelijk stuk", "", PROSE_LINES[1], "", "Daarmee is alles gezegd."], footer="Pagina 2 van 2"
    )
    document = parse_single_document(".pdf", build_pdf(first_page, second_page))
    assert [(quote.page, quote.text) for quote in document.quotes] == [
        (1, "Inleiding"),
        (1, " ".join(PROSE_LINES)),
        (2, "Daarmee is alles gezegd."),
    ]


def test_every_word_has_a_text_offset_and_a_box():
    document = parse_single_document(".pdf", build_pdf(build_page(PROSE_LINES, stamp="Document 7")))
    words = {document.text[word.char_start : word.char_end]: word for word in get_facts(document, WordBoxRow)}
    assert set(words) == {*" ".join(PROSE_LINES).split(), "Document", "7"}
    assert words["7"].x0 > 0.9 and words["7"].y1 < 0.1


def test_redaction_becomes_a_gap_between_adjacent_words():
    document = parse_single_document(
        ".pdf", build_pdf(build_page(["Wij zijn absoluut niet voor de brug."], black_out="absoluut niet"))
    )
    assert get_sentences(document) == ["Wij zijn █ voor de brug."]


@pytest.mark.parametrize(
    "fragment", ["a", "1.", "> ", "Op 1 ", "ik zou ", "Van: ", "@a.", "█ ", "Van: a\n", "Aan: a;\n", "groet\n"]
)
def test_parse_time_is_linear_in_input_length(fragment):
    def measure_seconds(count):
        return measure_cpu_seconds(lambda: parse_single_document(".txt", "Begin " + fragment * count))

    assert measure_seconds(2000) < 10 * measure_seconds(400) + 0.2
