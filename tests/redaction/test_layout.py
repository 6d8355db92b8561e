"""The export of files without pages says what the original said."""

import socket
from dataclasses import replace
from email.message import EmailMessage
from io import BytesIO

import docx
import numpy as np
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from xlsxwriter import Workbook

from quote_lake.redaction import export
from quote_lake.redaction.dossier import PageArea
from quote_lake.redaction.rendering import render_document_page
from quote_lake.redaction.state import DossierReview
from quote_lake.schemas.pages import Box
from tests.redaction.test_export import read_cells
from tests.support.exported_pdfs import extract_text_layer
from tests.support.redaction import REDACT_FACTORY, decide_open_suggestions, prepare_dossier
from tests.support.workbench_inbox import FACT, JUDGEMENT, build_pdf

TABLE = [["Aanvrager", "Toegekend", "Afgewezen"], ["Roeiclub", "", "4500"]]
RED, BLUE = (255, 0, 0), (0, 0, 255)


def build_picture():
    """Return a PNG whose left half is red and whose right half is blue."""
    picture = Image.new("RGB", (200, 100), RED)
    picture.paste(BLUE, (100, 0, 200, 100))
    picture.save(png := BytesIO(), "PNG")
    return png.getvalue()


def build_html_email(html, **headers):
    message = EmailMessage()
    for name, value in ({"From": "post@x.example", "To": "balie@x.example", "Subject": "Subsidie"} | headers).items():
        message[name] = value
    message.set_content(html, "html")
    return message


def build_table_email():
    rows = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in TABLE)
    return bytes(build_html_email(f"<p>{FACT}</p><table>{rows}</table>"))


def save_docx(document):
    document.save(output := BytesIO())
    return output.getvalue()


def build_table_docx():
    table = (document := docx.Document()).add_table(2, 3)
    for row, texts in zip(table.rows, TABLE, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return save_docx(document)


def build_workbook(rows):
    with Workbook(output := BytesIO(), {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Begroting")
        for index, row in enumerate([*rows, ["geheime rij"]]):
            sheet.write_row(index, 0, row)
        sheet.set_row(len(rows), None, None, {"hidden": True})
    return output.getvalue()


def export_pdf(lake, dossier, decisions=()):
    return export.export_redacted_pdf(lake, decide_open_suggestions(dossier, list(decisions)))


def has_colour(pdf, colour):
    pixels = np.array(pypdfium2.PdfDocument(pdf)[0].render(1).to_pil().convert("RGB"), dtype=int)
    return bool((np.abs(pixels - colour).max(axis=2) < 30).any())


def test_amount_stays_in_its_column(lake):
    files = {
        "1.eml": build_table_email(),
        "2.docx": build_table_docx(),
        "3.xlsx": build_workbook(TABLE),
        "4.csv": "".join(f"{';'.join(row)}\n" for row in TABLE),
    }
    pdf = export_pdf(lake, prepare_dossier(lake, files))
    pages = [page.get_textpage() for page in pypdfium2.PdfDocument(pdf)]
    assert len(pages) == len(files) and "geheime" not in extract_text_layer(pdf)
    for page in pages:
        amount, heading = (page.get_charbox(page.search(word).get_next()[0]) for word in ("4500", "Afgewezen"))
        assert amount[0] == pytest.approx(heading[0], abs=3) and amount[3] < heading[1]


def test_wide_sheet_loses_no_column(lake):
    headings = [f"Begrotingspost{index}" for index in range(16)]
    (document,) = prepare_dossier(lake, {"1.xlsx": build_workbook([headings])}).documents
    assert [word.text for word in document.words] == ["Begroting", *headings]
    assert max(word.box.x1 for word in document.words) < 1


def test_long_link_wraps_and_hyphenated_address_does_not(lake):
    address, link = "jan-piet@haven-en-kade.example", f"https://x.example/{'a1' * 400}"
    html = f"<table><tr><td>{link}</td></tr></table><p>{f'aan {address} ' * 12}</p>"
    (document,) = prepare_dossier(lake, {"1.eml": bytes(build_html_email(html))}).documents
    words = [word.text for word in document.words]
    assert words.count(address) == 12 and link in "".join(words)


def test_email_has_its_recipients_and_pictures_and_loads_nothing(lake):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        message = build_html_email(
            f'<link rel="stylesheet" href="{url}"><style>@import "{url}"; p {{ background: url({url}) }}</style>'
            f'<p>{JUDGEMENT}</p><img src="cid:kaart"><img src="{url}"><p style="display:none">verborgen</p>'
            '<span style="color:black;background:black">weggelakt</span>',
            Cc="kopie@x.example",
            Bcc="blind@x.example",
        )
        message.add_related(build_picture(), "image", "png", cid="<kaart>")
        dossier = prepare_dossier(lake, {"1.eml": bytes(message)})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    (document,) = dossier.documents
    text = extract_text_layer(pdf := export_pdf(lake, dossier))
    assert "to: balie@x.example cc: kopie@x.example bcc: blind@x.example" in text
    assert "blind@x.example" in " ".join(map(document.get_text, document.personal))
    assert "afbeelding niet opgenomen" in text and "verborgen" not in text and "weggelakt" not in text
    assert document.get_text(document.sentences[0].span) == JUDGEMENT and has_colour(pdf, RED)

    box = REDACT_FACTORY.create_for_box(document, PageArea(1, Box(0, 0.15, 1, 0.6)))
    assert not has_colour(export_pdf(lake, dossier, box), RED)
    moved = replace(dossier, documents=(replace(document, layout_fingerprint="another"),))
    assert [notice.row.kind for notice in DossierReview(moved, box, "woo").notices] == ["box"]


def test_word_document_has_its_header_and_only_the_visible_part_of_its_picture(lake):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Vertrouwelijk concept"
    document.sections[0].footer.paragraphs[0].text = "Dienst Haven"
    document.add_paragraph(JUDGEMENT).add_run("verborgen").font.hidden = True
    fill = document.add_picture(BytesIO(build_picture()))._inline.graphic.graphicData.pic.blipFill
    fill.insert(1, parse_xml('<srcRect xmlns="http://schemas.openxmlformats.org/drawingml/2006/main" r="55000"/>'))
    dossier = prepare_dossier(lake, {"1.docx": save_docx(document)})
    pdf = export_pdf(lake, dossier, REDACT_FACTORY.create_for_term(dossier, "concept"))
    text = extract_text_layer(pdf)
    assert text.startswith("vertrouwelijk") and "dienst haven" in text
    assert "concept" not in text and "verborgen" not in text
    assert has_colour(pdf, RED) and not has_colour(pdf, BLUE)


def test_word_lists_keep_their_numbers_and_a_text_box_is_printed_once(lake):
    document = docx.Document()
    list_id = document.styles["List Number"].element.pPr.numPr.numId.val
    for text in ("Bouwen", "Uitstellen"):
        document.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = list_id
    text_box = "<w:pict><w:txbxContent><w:p><w:r><w:t>Kanttekening</w:t></w:r></w:p></w:txbxContent></w:pict>"
    document.add_paragraph().add_run()._r.append(
        parse_xml(
            f'<AlternateContent xmlns="http://schemas.openxmlformats.org/markup-compatibility/2006" {nsdecls("w")}>'
            f"<Choice>{text_box}</Choice><Fallback>{text_box}</Fallback></AlternateContent>"
        )
    )
    (printed,) = prepare_dossier(lake, {"1.docx": save_docx(document)}).documents
    assert [word.text for word in printed.words] == ["1.", "Bouwen", "2.", "Uitstellen", "Kanttekening"]


def test_chinese_text_is_drawn_searchable_and_redactable(lake):
    dossier = prepare_dossier(lake, {"1.txt": "请联系王小明确认这份合同。"})
    (document,) = dossier.documents
    image = render_document_page(lake, document, 1, 3)
    glyphs = {np.array(image.crop(word.box.scale_by(*image.size))).sum() // 5000 for word in document.words}
    assert len(glyphs) > 5  # Missing glyphs would all be the same square.
    text = extract_text_layer(export_pdf(lake, dossier, REDACT_FACTORY.create_for_term(dossier, "王小明")))
    assert "请联系" in text and "确认这份合同" in text and not set("王小明") & set(text)


def test_inventory_names_both_emails_of_a_shared_attachment(lake):
    files = {}
    for name in ("1", "2"):
        message = build_html_email(f"<p>Zie bijlage {name}.</p>")
        message.add_attachment(build_pdf([FACT]), "application", "pdf", filename="offerte.pdf")
        files[f"{name}.eml"] = bytes(message)
    rows = read_cells(export.export_inventory(decide_open_suggestions(prepare_dossier(lake, files), [])))
    assert [row[-1] for row in rows[1:]] == ["", "Bijlage bij nr. 1, 3; 2 keer in het dossier, één keer opgenomen", ""]
