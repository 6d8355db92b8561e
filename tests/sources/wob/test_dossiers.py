"""Tests of the published tables for a lake of Wob dossiers."""

import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor

from quote_lake.models.tracking.store import MlflowStore
from quote_lake.storage.lake import Lake
from tests.support.lakes import find_files_containing, query_lake, run_job
from tests.support.wob_documents import (
    DECISION_LINES,
    INVENTORY_HEADER,
    PROSE_LINES,
    build_eml,
    build_page,
    build_pdf,
    build_printed_email,
    build_zip,
)

OPINION = "Ik vind de fietsbrug over het kanaal veel te duur voor een dorp als het onze."
ORIGINAL_EMAIL = build_printed_email("Fietsbrug", OPINION)
# Every word that must not be extracted starts with "Geheim".


def build_docx_with_hidden_text():
    document = docx.Document()
    document.core_properties.author = "Geheimauteu"
    hidden_style = document.styles.add_style("Weg", WD_STYLE_TYPE.CHARACTER)
    hidden_style.font.hidden = True
    paragraph = document.add_paragraph("Wij zijn ")
    paragraph.add_run("Geheimverbo").font.hidden = True
    paragraph.add_run("Geheimstijl", hidden_style)
    paragraph.add_run("Geheimzwart").font.highlight_color = WD_COLOR_INDEX.BLACK
    paragraph.add_run("Geheimwitge").font.color.rgb = RGBColor(255, 255, 255)
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>Geheimgesch</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f'<w:ins {nsdecls("w")}><w:r><w:t xml:space="preserve"> voor</w:t></w:r></w:ins>'))
    document.add_comment(paragraph.add_run(" de brug."), "Geheimcomme", author="Geheimauteu")
    document.add_table(1, 1).cell(0, 0).text = "Dit staat in een tabel."
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def build_email_with_hidden_text():
    html = """<style>.weg { display: none }</style><p>De pont <span style="display: none">Geheimonzic</span> vaart
    <b class="weg">Geheimklasv</b> weer <span style="background:black">Geheimzwart</span> uit.</p>"""
    attachments = [
        ("nota.docx", build_docx_with_hidden_text()),
        ("bijlage.txt", b"Eerste bijlage."),
        ("../bijlage.txt", b"Tweede bijlage."),
    ]
    return b"Bcc: Geheimblind <x@zeedorp.nl>\n" + build_eml(html, subtype="html", attach=attachments)


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    """Return a lake after its first nightly run, with no human labels and no encoder."""
    inventory_rows = [
        INVENTORY_HEADER,
        ["1", "Mail", "1-3-2021", "Openbaar", ""],
        ["2", "Nota", "2-3-2021", "Niet openbaar", "11.1"],
    ]
    inventory_rows += [["3", "Verslag", "3-3-2021", "Deels openbaar", "10.2.e"]]
    report = build_page([*PROSE_LINES, "Het plan van Geheimafged is klaar."], "Document 3", black_out="Geheimafged")
    members = {
        "0001.eml": build_email_with_hidden_text(),
        "Doc. 2a Antwoord.eml": build_eml(
            "Akkoord.\n\n" + "\n".join(ORIGINAL_EMAIL), sender="Bram Eik <bram@zeedorp.nl>"
        ),
        "2021-03-04 los.txt": "Dit stuk staat niet op de lijst.",
        "__MACOSX/._0001.eml": "junk",
    }
    sheet = "Nr;Titel;Beoordeling\n1;Pont;Openbaar\n2;Advies;Geweigerd\n2a;Antwoord;Openbaar\n2021;Begroting;Geweigerd"
    files = {
        "wob/2021/brug.pdf": build_pdf(
            build_page(DECISION_LINES),
            build_page(table=inventory_rows),
            build_page(ORIGINAL_EMAIL, "Document 1"),
            report,
        ),
        "wob/2021/pont/lijst/inventaris.csv": sheet,
        "wob/2021/pont/stukken.zip": build_zip({"deel 1.zip": build_zip(members)}),
        "wob/ja/een.txt": "\n".join(build_printed_email("Pont", "Akkoord.", sender="█", sent="1 maart 2021 09:15")),
        "wob/ja/twee.txt": "\n".join(build_printed_email("Pont", "Akkoord.", sender="█", sent="1 maart 2021 09:40")),
    }
    lake, empty_model_directory = (
        Lake.from_home(tmp_path_factory.mktemp("lake")).create_directories(),
        tmp_path_factory.mktemp("empty"),
    )
    lake.settings_file.write_text(f"[run]\nworkers = 1\n[models]\nencoder = '{empty_model_directory}'")
    run_job(lake, files, "nightly")
    return lake


def test_directory_is_split_into_dossiers(lake):
    assert query_lake(lake, "select path, title, documents, entries, withheld from dossiers order by path") == [
        ("wob/2021/brug.pdf", "Besluit op uw Wob-verzoek", 2, 3, 1),
        ("wob/2021/pont", "pont", 6, 4, 2),
        ("wob/ja", "ja", 2, 0, 0),
    ]


def test_entries_link_to_documents_by_stamp_or_file_name_and_withheld_entries_are_kept(lake):
    sql = """select i.title, parse_filename(f.path), d.first_page from inventory i
    left join documents d using (document_id) left join files f using (file_id) order by i.title"""
    assert query_lake(lake, sql) == [
        ("Advies", None, None),
        ("Antwoord", "Doc. 2a Antwoord.eml", None),
        ("Begroting", None, None),
        ("Mail", "brug.pdf", 3),
        ("Nota", None, None),
        ("Pont", "0001.eml", None),
        ("Verslag", "brug.pdf", 4),
    ]


def test_attachments_are_files_even_when_they_share_a_name(lake):
    sql = "select parse_filename(path) from files where path like '%/0001.eml/%' and status = 'ok' order by 1"
    assert query_lake(lake, sql) == [("(2) bijlage.txt",), ("bijlage.txt",), ("nota.docx",)]


def test_repeated_message_is_a_duplicate_but_identical_short_replies_are_not(lake):
    sql = """select m.sender, d.first_page from messages m join messages first on first.message_id = m.duplicate_of
    join documents d on d.document_id = first.document_id"""
    assert query_lake(lake, sql) == [("Ada Vlinder", 3)]
    assert query_lake(lake, "select text from quotes where duplicate_of is not null") == [(OPINION,)]


def test_hidden_text_becomes_a_gap_and_is_reported_in_the_file_message(lake):
    assert query_lake(lake, "select text from quotes where text like '%█%' order by 1") == [
        ("De pont █ vaart █ weer █ uit.",),
        ("Het plan van █ is klaar.",),
        ("Wij zijn █ voor de brug.",),
    ]
    notices = dict(
        query_lake(lake, "select parse_filename(path), message from files where message like 'failed redac%'")
    )
    assert set(notices) == {"brug.pdf", "0001.eml", "nota.docx"} and "page 4" in notices["brug.pdf"]
    assert query_lake(lake, "select d.first_page, r.page from redactions r join documents d using (document_id)") == [
        (4, 4)
    ]


def test_hidden_text_and_author_metadata_are_not_stored(lake):
    assert find_files_containing(lake, "Dit staat in een tabel", ("inbox", "raw"))
    assert find_files_containing(lake, "Geheim", ("inbox", "raw")) == []


def test_first_run_predicts_opinions_with_an_unvalidated_model(lake):
    sql = "select distinct text, is_validated from predictions join quotes using (quote_id) where task = 'opinion'"
    known_false_positive = ("Dit stuk staat niet op de lijst.", False)
    assert set(query_lake(lake, f"{sql} and label <> 'none'")) - {known_false_positive} == {(OPINION, False)}


def test_pretrained_model_is_champion_without_labels(lake):
    sql = "select model from model_scores where task = 'opinion' and is_champion"
    assert query_lake(lake, sql) == [("pretrained_flagger",)]


def test_rule_baselines_log_coverage_and_conflicts_to_mlflow(lake):
    sql = "select model, mlflow_run_id from model_scores where task = 'opinion' and is_baseline"
    runs = dict(query_lake(lake, sql))
    recall_metrics, precision_metrics = (
        MlflowStore.from_lake(lake).client.get_run(runs[f"rules_high_{name}"]).data.metrics
        for name in ("recall", "precision")
    )
    assert (
        recall_metrics["strict_recall"] > precision_metrics["strict_recall"]
        and recall_metrics["strict_precision"] < precision_metrics["strict_precision"]
    )
    assert recall_metrics["flexible_f1"] >= recall_metrics["strict_f1"]
    assert (
        0 < recall_metrics["coverage/thinks"] < 0.5
        and recall_metrics["conflicts/thinks"] <= recall_metrics["coverage/thinks"]
    )


def test_documents_are_ranked_by_risk(lake):
    sql = "select first_page, flagged, rank from document_risk where path like '%brug.pdf' order by rank"
    assert query_lake(lake, sql) == [(3, 1, 1), (4, 0, 2)]
