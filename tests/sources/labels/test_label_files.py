import io
import unicodedata
from datetime import date

import pytest
import xlsxwriter

from quote_lake.core.errors import NoContentError, UnreadableFileError
from tests.support.lakes import SHARED_DATA_DIRECTORY, build_zip, needs_shared, parse_file_documents

CLEAN_CSV = 'text,task,label,speaker,date\n"Vi må gøre mere, også i år",polarity,positive,Åse Lærke,2018-03-25\n'
POLSTANCE_CSV = """quoteID;party;politician;date;quote;falsePositive;subTopic;fan;articleID;topic
1;Broen;Åse Lærke;01/02/2018;Grænsen skal bevogtes;0;p;f;7;integration
2;Broen;Åse Lærke;01/02/2018;Skatten skal ned;1;;;7;integration
"""


def get_labels(document):
    return [(label.task, label.target, label.label) for label in document.quotes[0].facts]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN_CSV.encode("utf-16"),
        CLEAN_CSV.encode("utf-8-sig"),
        CLEAN_CSV.encode("cp1252"),
        CLEAN_CSV.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", CLEAN_CSV),
        "My labels\n\n" + CLEAN_CSV + ",,,,\n\n",
        "sep=;\n Text ;TASK;Label;Speaker;Date\nVi må gøre mere, også i år; Polarity;POSITIVE;Åse Lærke ;25-03-2018",
    ],
)
def test_encoding_and_format_variants_parse_like_clean_csv(content):
    assert parse_file_documents("labels", ".csv", content) == parse_file_documents("labels", ".csv", CLEAN_CSV)


def test_workbook_parses_like_equivalent_csv():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "d/m/yy"}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(2, 1, ["text", "task", "label", "speaker", "date"])
        sheet.write_row(3, 1, ["Vi må gøre mere, også i år", "polarity", "positive", "Åse Lærke", date(2018, 3, 25)])
    assert parse_file_documents("labels", ".xlsx", content.getvalue()) == parse_file_documents(
        "labels", ".csv", CLEAN_CSV
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("quote,stance_label\na,for", "no header with the columns text, task and label"),
        ("text,task,label\na,stance,maybe", "row 2: stance label 'maybe'"),
        ("text,task,label\na,mood,good", "row 2: task 'mood'"),
        ("text,task,label\n,stance,for", "row 2 has no text"),
        ("text,task,label\nwell, yes,stance,for", "row 2 has more cells"),
        ('text,task,label\n"cut off,stance,for\nnext,stance,for', "never closes"),
        ('text\ttask\tlabel\n"Nej" er mit svar\tstance\tfor\n', "row 2 opens a double quote"),
        ("text,task,label\na,stance,for\nb,stance", "cut off"),
        ("text,task,label,Label\na,stance,for,against", "both mean label"),
    ],
)
def test_invalid_file_error_names_row_and_cause(content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        parse_file_documents("labels", ".csv", content)


def test_delimiter_detection_ignores_quoted_cell_content():
    (document,) = parse_file_documents("labels", ".csv", 'id;text;task;label;;\n1;"Ja, ""godt""; men,";stance;for;;\n')
    assert document.text == 'Ja, "godt"; men,'


def test_merged_cell_applies_to_every_row():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(
            [["text", "task", "label", "party"], ["a", "stance", "for"], ["b", "stance", "for"]]
        ):
            sheet.write_row(number, 0, row)
        sheet.merge_range("D2:D3", "Broen")
    assert [document.quotes[0].party for document in parse_file_documents("labels", ".xlsx", content.getvalue())] == [
        "Broen",
        "Broen",
    ]


@pytest.mark.parametrize("row", [2_000, 1_000_000])
def test_distant_stray_cell_is_reported_as_cause(row):
    with xlsxwriter.Workbook(content := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["text", "task", "label"])
        sheet.write(row, 10_000, "x")
    with pytest.raises(UnreadableFileError, match="stray"):
        parse_file_documents("labels", ".xlsx", content.getvalue())


def test_full_width_and_decimal_keys_are_normalized():
    clean_csv = "id,text,task,target,label,language\n12,１２.0,stance,議案第5号,for,ja\n"
    variant_csv = "id,text,task,target,label,language\n12.0,１２.0,ｓｔａｎｃｅ,議案第５号,ｆｏｒ,ｊａ\n"
    (document,) = parse_file_documents("labels", ".csv", variant_csv)
    assert [document] == parse_file_documents("labels", ".csv", clean_csv)
    assert (document.text, document.quotes[0].external_id) == ("１２.0", "12")


def test_target_is_normalized_to_snake_case():
    (document,) = parse_file_documents("labels", ".csv", "text,task,target,label\na,stance,National  Policy,For\n")
    assert get_labels(document) == [("stance", "national_policy", "for")]


def test_ods_sheet_with_merged_cells_parses_like_equivalent_csv():
    def render_cell(text, attributes=""):
        return f'<table:table-cell office:value-type="string" {attributes}><text:p>{text}</text:p></table:table-cell>'

    empty_cells, row_span_attribute = (
        '<table:table-cell table:number-columns-repeated="2"/>',
        'table:number-rows-spanned="2"',
    )
    rows = [
        render_cell("text") + render_cell("task") + render_cell("label") + empty_cells + render_cell("party"),
        render_cell("a")
        + render_cell("stance")
        + render_cell("for")
        + empty_cells
        + render_cell("Broen", row_span_attribute),
        render_cell("b") + render_cell("stance") + render_cell("for") + empty_cells + "<table:covered-table-cell/>",
        render_cell("c") + render_cell("stance") + render_cell("for"),
    ]
    table = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    table += "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:body {namespaces}><table:table table:name="Ark1">{table}</table:table></office:body>',
    }
    equivalent_csv = "text,task,label,party\na,stance,for,Broen\nb,stance,for,Broen\nc,stance,for,\n"
    assert parse_file_documents("labels", ".ods", build_zip(members)) == parse_file_documents(
        "labels", ".csv", equivalent_csv
    )


def test_file_with_only_a_header_is_skipped():
    with pytest.raises(NoContentError):
        parse_file_documents("labels", ".csv", "text,task,label\n")


def test_one_text_labelled_for_two_tasks_is_one_quote_but_a_repeated_row_is_another():
    first, other_task, repeat = parse_file_documents(
        "labels", ".csv", "text,task,label\na,stance,for\na,polarity,\na,stance,for"
    )
    assert first.key == other_task.key != repeat.key


def test_polstance_is_month_first_and_gives_three_tasks():
    relevant, false_positive = parse_file_documents("labels", ".csv", POLSTANCE_CSV.encode("utf-16"))
    assert relevant.published_on == date(2018, 1, 2)
    assert get_labels(relevant) == [
        ("relevance", "immigration", "relevant"),
        ("subtopic", "immigration", "national_policy"),
        ("stance", "national_policy", "for"),
    ]
    assert get_labels(false_positive) == [("relevance", "immigration", "irrelevant")]


def test_poliinfo4_rows_without_stance_request_prediction():
    content = "masked,target,stance\n[STANCE]します。,議案第1号,賛成\n[STANCE]です。,議案第2号,"
    assert [get_labels(document) for document in parse_file_documents("labels", ".csv", content)] == [
        [("stance", "議案第1号", "for")],
        [("stance", "議案第2号", None)],
    ]


def test_xed_numbers_map_to_present_emotions():
    (document,) = parse_file_documents("labels", ".tsv", "Jeg er så glad for, at du kom hjem til os.\t5, 8\n")
    assert document.language == "da"
    assert [target for _, target, label in get_labels(document) if label == "present"] == ["joy", "trust"]


@needs_shared
@pytest.mark.parametrize(
    ("path", "expected_row_count"),
    [
        ("inbox/labels/polstance-dev.csv", 890),
        ("inbox/labels/poliinfo4-dev.csv", 46),
        ("extra/emotion/xed_da-projections.tsv", 1838),
    ],
)
def test_every_row_of_a_published_file_is_read(path, expected_row_count):
    assert (
        len(
            parse_file_documents(
                "labels", (SHARED_DATA_DIRECTORY / path).suffix, (SHARED_DATA_DIRECTORY / path).read_bytes()
            )
        )
        == expected_row_count
    )
