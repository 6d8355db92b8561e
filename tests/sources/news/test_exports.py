"""Exports of media archives, with invented articles in each archive's layout."""

import textwrap
from datetime import date
from functools import partial

import pytest

from quote_lake.core.errors import UnreadableFileError
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared, parse_file_documents
from tests.support.pdfs import build_pdf, draw_text

TITLES = ["Ferry gets a second crew", "Will the old mill reopen this year?", "Library moves to the square"]
OUTLETS = ["Alnby Herald", "The Coast Mail", "Alnby Herald"]
BYLINE, SECTION = "Ann Reed", "Local"


def build_body(day):
    return [
        f"The council of Alnby met for {day} hours on Monday and agreed on a plan that had been delayed for years.",
        f'"We have waited {day} years for this," said Tom Fenn.',
    ]


def render_lexisnexis(day, title, outlet):
    header = [f"{day} of 3 DOCUMENTS", outlet, f"May {day}, 2018 Monday", title, f"BYLINE: {BYLINE}"]
    return [*header, f"SECTION: {SECTION}; Pg. 2", *build_body(day), "LOAD-DATE: June 9, 2018", "LANGUAGE: ENGLISH"]


def render_nexis_uni(day, title, outlet):
    header = [title, outlet, f"{day} mei 2018 maandag", "Copyright 2018 Alnby Media", f"Section: {SECTION}; Blz. 2"]
    return [*header, f"Byline: {BYLINE}", "Body", *build_body(day), "Load-Date: June 9, 2018", "End of Document"]


def render_factiva(day, title, outlet):
    header = [SECTION, title, BYLINE, "40 words", f"{day} May 2018", "09:15", outlet, "ALNH", "English", "(c) Alnby."]
    return [*header, *build_body(day), f"Document ALNH0000201805{day:02}ee5100001"]


def render_coded_factiva(day, title, outlet):
    lead, tail = build_body(day)
    header = [f"SE {SECTION}", f"HD {title}", f"BY {BYLINE}", f"PD {day}. Mai 2018", f"SN {outlet}"]
    return [*header, "LP", lead, f"TD {tail}", "NS gcat : News", f"AN Document ALNH0000201805{day:02}ee5100001"]


def render_proquest(day, title, outlet):
    lead, tail = build_body(day)
    header = [title, f"Author: {BYLINE}", "Abstract: A plan was agreed.", f"Full text: {lead}", tail, "Subject: Towns"]
    trailer = [f"Publication title: {outlet}; Alnby", f"Publication date: May {day}, 2018", f"Section: {SECTION}"]
    return [*header, *trailer, f"ProQuest document ID: {day}", "Database: Newsstand"]


def render_unknown(day, title, outlet):
    return [title, f"{outlet} - 0{day}.05.2018", f"By {BYLINE}", f"Section: {SECTION}", *build_body(day), "-" * 30]


def render_labelled(day, title, outlet):
    header = [f"Titel: {title}", f"Bron: {outlet}", f"Datum: {day} mei 2018", f"Auteur: {BYLINE}"]
    return [*header, f"Katern: {SECTION}", *build_body(day)]


def render_all(render):
    return [render(day, *fields) for day, fields in enumerate(zip(TITLES, OUTLETS, strict=True), 1)]


def assert_expected_articles(documents):
    assert [
        (document.title, document.published_on, document.text.split("\n\n")[1:], document.quotes[0].speaker_name)
        for document in documents
    ] == [(title, date(2018, 5, day), build_body(day), "Tom Fenn") for day, title in enumerate(TITLES, 1)]
    rows = [document.facts[0] for document in documents]
    assert [(row.outlet, row.byline, row.section) for row in rows] == [(outlet, BYLINE, SECTION) for outlet in OUTLETS]


@pytest.mark.parametrize(
    "render",
    [
        render_lexisnexis,
        render_nexis_uni,
        render_factiva,
        render_coded_factiva,
        render_proquest,
        render_unknown,
        render_labelled,
    ],
)
@pytest.mark.parametrize("suffix", [".txt", ".html", ".rtf"])
def test_export_is_split_into_articles_with_metadata(render, suffix):
    paragraphs = [paragraph for article in render_all(render) for paragraph in article]
    content = {
        ".txt": "\r\n\r\n".join(textwrap.fill(paragraph, 78) for paragraph in paragraphs),
        ".html": "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs),
        ".rtf": "{\\rtf1\\ansi " + "\\par\n".join(paragraphs) + "}",
    }[suffix]
    assert_expected_articles(parse_file_documents("news", suffix, content))


def test_nexis_uni_pdf_has_page_numbers_and_no_running_heads():
    def draw_article(paragraphs, canvas):
        for index, text in enumerate(["Page 1 of 1", paragraphs[0], *paragraphs]):
            draw_text(canvas, 30, 40 + 26 * index, text, size=9)

    pages = [partial(draw_article, paragraphs) for paragraphs in render_all(render_nexis_uni)]
    documents = parse_file_documents("news", ".pdf", build_pdf(*pages))
    assert_expected_articles(documents)
    assert [document.quotes[0].page for document in documents] == [1, 2, 3]


def test_europresse_html_has_french_dates():
    def render(day, title, outlet):
        return (
            f'<article><header><span class="DocPublicationName">{outlet}, no. 12</span><span class="DocHeader">'
            f'{SECTION}, lundi {day} mai 2018, p. 2</span><div class="titreArticle"><p class="titreArticleVisu">{title}'
            f"</p></div><div>{BYLINE}</div></header><section><p>{'</p><p>'.join(build_body(day))}</p></section></article>"
        )

    assert_expected_articles(parse_file_documents("news", ".html", "".join(render_all(render))))


def test_factiva_xml_has_one_article_per_element():
    def render(day, title, outlet):
        lead, tail = build_body(day)
        return (
            f"<article><headline>{title}</headline><byline>By {BYLINE}</byline><sectionName>{SECTION}</sectionName>"
            f"<publicationDate><date>2018-05-0{day}</date></publicationDate><sourceName>{outlet}</sourceName>"
            f"<leadParagraph>{lead}</leadParagraph><tailParagraphs><paragraph>{tail}</paragraph></tailParagraphs></article>"
        )

    assert_expected_articles(parse_file_documents("news", ".xml", f"<set>{''.join(render_all(render))}</set>"))


@pytest.mark.parametrize("render", [render_unknown, render_labelled])
def test_unknown_export_without_blank_lines_is_split(render):
    lines = (textwrap.fill(line, 78) for article in render_all(render) for line in article)
    assert [document.title for document in parse_file_documents("news", ".txt", "\n".join(lines))] == TITLES


@pytest.mark.parametrize("header", ["Alnby Herald, {day} May 2018", "Title of piece {day}\n\n40 words"])
def test_export_with_unclear_headers_fails_with_the_reason(header):
    text = "\n\n".join(line for day in (1, 2, 3) for line in (header.format(day=day), *build_body(day)))
    with pytest.raises(UnreadableFileError, match="export of 3 articles"):
        parse_file_documents("news", ".txt", text)


def test_article_with_a_timeline_is_not_split():
    timeline = [line for day in (1, 2, 3) for line in (f"{day} May 2018", f"Step number {day}", *build_body(day))]
    [document] = parse_file_documents("news", ".txt", "\n\n".join([TITLES[0], *build_body(9), *timeline]))
    assert document.title == TITLES[0]


def test_rtf_with_one_article_is_read():
    [document] = parse_file_documents("news", ".rtf", "{\\rtf1 " + "\\par ".join([TITLES[0], *build_body(2)]) + "}")
    assert (document.title, document.quotes[0].speaker_name) == (TITLES[0], "Tom Fenn")


@needs_shared
@pytest.mark.parametrize(
    ("name", "article_count"),
    [
        ("europresse_test1.html", 3),
        ("europresse_test2.html", 4),
        ("factiva_test.html", 2),
        ("factiva_test.xml", 3),
        ("lexisnexis-sample.DOCX", 10),
        ("lexisnexis-sample.TXT", 10),
        ("lexisnexis_test_copyright_error.html", 1),
        ("lexisnexis_test_en.html", 2),
        ("lexisnexis_test_fr.html", 3),
        ("proquest-sample-1.html", 1),
        ("reut21578-factiva.xml", 19),
    ],
)
def test_real_export_has_all_its_articles(name, article_count):
    path = SHARED_DATA_DIRECTORY / "formats/archives" / name
    documents = parse_file_documents("news", path.suffix.lower(), path.read_bytes())
    assert [bool(document.published_on and document.facts[0].outlet) for document in documents] == [
        True
    ] * article_count
