import html
import io
import json
import textwrap
from datetime import date, datetime

import docx
import polars as pl
import pytest
import xlsxwriter

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.sources.registry import parse_file
from tests.support.lakes import parse_file_documents

TITLE = "Ny bro åbner til foråret"
BODY = [
    "Broen over Vesterfjord står færdig et halvt år før tid, og den bliver billigere, end både kommunen og staten "
    "havde regnet med, da arbejdet begyndte.",
    "- Vi har ventet i tyve år. Nu kan børnene på øen endelig cykle i skole, og deres forældre kan komme hjem til "
    "aftensmad, siger borgmester Gerda Vinge (S).",
    "»Det er godt for hele egnen,« tilføjer hun.",
]
TEXT = "\n\n".join(BODY)
EXPECTED_QUOTES = [(BODY[1][2:].partition(", siger")[0], "Gerda Vinge"), ("Det er godt for hele egnen", "Gerda Vinge")]
ROW = {"Headline": TITLE, "Source": "Fjordposten", "Published": "2019-03-04", "Body": TEXT}


def get_quotes_and_speakers(document):
    return [(quote.text, quote.speaker_name) for quote in document.quotes]


@pytest.mark.parametrize(
    "body",
    [
        TEXT,
        "\r\n".join(BODY),
        "\n".join(textwrap.fill(paragraph, 60) for paragraph in BODY),
        TEXT.replace(" ", "\u00a0").replace("\n\n", "\n \n\n").replace("ventet", "ven\u00adtet"),
    ],
    ids=["blank lines", "one paragraph per line", "wrapped", "invisible characters"],
)
def test_text_parses_identically_in_every_line_layout(body):
    (document,) = parse_file_documents("news", ".txt", f"{TITLE}\n\nMandag den 4. marts 2019, 07:29\n\n{body}")
    assert (document.title, document.published_on, document.language) == (TITLE, date(2019, 3, 4), "da")
    assert get_quotes_and_speakers(document) == EXPECTED_QUOTES


def test_date_in_a_sentence_is_not_the_publication_date():
    (document,) = parse_file_documents("news", ".txt", f"{TITLE}\n\nArbejdet begyndte 1. maj 2012.\n\n{TEXT}")
    assert document.published_on is None


def test_word_document_is_parsed_as_one_article():
    word_document, buffer = docx.Document(), io.BytesIO()
    for paragraph in (TITLE, *BODY):
        word_document.add_paragraph(paragraph)
    word_document.save(buffer)
    (document,) = parse_file_documents("news", ".docx", buffer.getvalue())
    assert (document.title, get_quotes_and_speakers(document)) == (TITLE, EXPECTED_QUOTES)


def test_web_page_is_parsed_without_menus_and_comments():
    page = f"""<html><head><title>{TITLE}</title><meta property="og:site_name" content="Fjordposten">
        <meta property="article:published_time" content="2019-03-04T07:29:00+01:00"></head><body>
        <nav><a href="/">"Vi er altid først med det nye," siger redaktøren.</a></nav>
        <article><h1>{TITLE}</h1>{"".join(f"<p>{paragraph}</p>" for paragraph in BODY)}</article>
        <div id="comments"><p>"Jeg tror det ikke, før jeg ser det," skriver Bo Holm.</p></div></body></html>"""
    (document,) = parse_file_documents("news", ".html", page)
    assert (document.title, document.published_on, document.facts[0].outlet) == (TITLE, date(2019, 3, 4), "Fjordposten")
    assert get_quotes_and_speakers(document) == EXPECTED_QUOTES


def build_body_block(*paragraphs):
    content = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f'<div class="grid"><div class="body article__body"><div>{content}</div></div></div><div class="ad"></div>'


def test_body_in_several_blocks_is_read_to_its_end_without_the_next_article():
    opening_block = build_body_block(*(f"{BODY[0]} Det sagde man i uge {week}." for week in range(6)))
    blocks = opening_block + build_body_block(BODY[1]) + build_body_block(BODY[2])
    next_article = build_body_block("»Det er en helt anden sag for os,« siger Bo Holm.")
    page = f"""<html><body><main><article><h1>{TITLE}</h1><div>{blocks}</div></article>
        <article><div>{next_article}</div></article></main></body></html>"""
    assert get_quotes_and_speakers(*parse_file_documents("news", ".html", page)) == EXPECTED_QUOTES


@pytest.mark.parametrize("quote", ["<q>{},</q>", "»<q>{},</q>«", "<q>»{},«</q>"])
def test_time_and_q_elements_are_part_of_a_quote(quote):
    quote = quote.format("Det er godt for <abbr>hele</abbr> <time>egnen</time>")
    page = f"<html><body><article><p>{BODY[0]}</p><p>{BODY[1]}</p><p>{quote} tilføjer hun.</p></article></body></html>"
    assert get_quotes_and_speakers(*parse_file_documents("news", ".html", page)) == EXPECTED_QUOTES


def build_parquet():
    buffer = io.BytesIO()
    pl.DataFrame([ROW | {"Published": datetime(2019, 3, 4, 7, 29), "score": float("nan")}]).write_parquet(buffer)
    return buffer.getvalue()


def build_workbook():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ROW)
        sheet.write_row(1, 0, ROW.values())
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".csv", (";".join(ROW) + "\n" + ";".join(f'"{cell}"' for cell in ROW.values())).encode("utf-16")),
        (".xlsx", build_workbook()),
        (".jsonl", json.dumps(ROW) + "\n\n"),
        (".jsonl", json.dumps(ROW | {"Body": BODY, "Source": {"name": "Fjordposten"}, "Published": 1551657600000})),
        (".json", json.dumps([ROW], indent=2)),
        (".json", json.dumps({"response": {"tags": [{"id": 1}], "results": [ROW | {"Published": 1551657600}]}})),
        (".json", json.dumps({key: {"0": value} for key, value in ROW.items()})),
        (".json", json.dumps(ROW | {"content": "Et uddrag", "authors": [{"name": "Bo Holm"}]})),
        (".parquet", build_parquet()),
    ],
    ids=["csv", "xlsx", "jsonl", "jsonl from an API", "array", "wrapped array", "pandas", "object", "parquet"],
)
def test_each_row_is_parsed_as_an_article(suffix, content):
    (document,) = parse_file_documents("news", suffix, content)
    assert (document.title, document.published_on, document.facts[0].outlet) == (TITLE, date(2019, 3, 4), "Fjordposten")
    assert get_quotes_and_speakers(document) == EXPECTED_QUOTES


HTML_BODY = "".join(f"<p class='lead story large'>{html.escape(paragraph)}</p>" for paragraph in BODY)


@pytest.mark.parametrize(
    "body",
    [
        HTML_BODY.replace("ventet i", '<a href="/x" class="link intern stor">ventet</a>\n i'),
        html.escape(HTML_BODY),
        "<br>".join(BODY).replace("»", "<q>").replace("«", "</q>"),
        TEXT.replace("tyve", "<b>tyve</b>"),
        TEXT.replace("»", "&raquo;").replace("ø", "&#248;"),
        TEXT.replace("\n", "\\r\\n"),
    ],
    ids=["html", "escaped html", "q element", "inline tags only", "entities", "escaped newlines"],
)
def test_markup_in_a_body_gives_the_quotes_of_its_plain_text(body):
    (document,) = parse_file_documents("news", ".jsonl", json.dumps({"body": body}))
    assert get_quotes_and_speakers(document) == EXPECTED_QUOTES


def test_plain_body_keeps_angle_brackets_ampersands_and_paths():
    body = r"Hvis a <b og c> d, så ligger R&D&copy i C:\ny."
    assert parse_file_documents("news", ".jsonl", json.dumps({"body": body}))[0].text == body


def test_rows_with_empty_text_are_reported():
    parse_result = parse_file(File("news", ".csv", b"title,text\nA,Some words\nB,\n"))
    assert (len(list(parse_result.documents)), parse_result.message) == (
        1,
        "skipped 1 of 2 rows with empty text, first at row 3",
    )


@pytest.mark.parametrize(
    ("suffix", "content", "error", "message_pattern"),
    [
        (".txt", " \n", NoContentError, "no text"),
        (".html", "<html><body><script>load()</script></body></html>", NoContentError, "no article"),
        (".docx", "plain text", UnreadableFileError, "not a readable Word document"),
        (".csv", "title,date\nA,2019-03-04\n", UnreadableFileError, "column named text"),
        (".csv", "text,date\nA,03/04/2019\n", UnreadableFileError, "day first or month first"),
        (".jsonl", '{"text": "A"}\n{"text": "B', UnreadableFileError, "line 2 is not JSON"),
        (".json", '["A"]', UnreadableFileError, "one object per row"),
        (".json", '[{"text": {"da": "A"}}]', UnreadableFileError, "row 1: text has type dict"),
        (".json", "[]", NoContentError, "no row"),
        (".parquet", "text", UnreadableFileError, "not a readable Parquet file"),
    ],
)
def test_unreadable_file_error_names_the_cause(suffix, content, error, message_pattern):
    with pytest.raises(error, match=message_pattern):
        parse_file_documents("news", suffix, content)
