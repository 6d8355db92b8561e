"""Tests of the redacted PDF and the inventory."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pypdfium2
import pytest
from python_calamine import CalamineWorkbook
from reportlab.pdfgen.canvas import Canvas

from quote_lake.core.errors import LakeError
from quote_lake.redaction import export
from quote_lake.redaction.anchors import VERDICT_ASK, WORDS_LAYER
from quote_lake.redaction.decision_factory import DecisionFactory
from quote_lake.redaction.dossier import PageArea
from quote_lake.redaction.repository import DossierRepository
from quote_lake.schemas.pages import Box
from tests.support.exported_pdfs import extract_text_by_ocr, extract_text_layer
from tests.support.redaction import (
    REDACT_FACTORY,
    add_review_files,
    decide_on_phrase,
    decide_open_suggestions,
    find_document,
    prepare_dossier,
)
from tests.support.workbench_inbox import FACT, build_pdf


def read_cells(workbook):
    return CalamineWorkbook.from_filelike(BytesIO(workbook)).get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_black_text_on_nearly_black_box_is_not_in_exported_image(lake):
    canvas = Canvas(content := BytesIO(), pagesize=(600, 800))
    canvas.drawString(70, 740, FACT)
    canvas.setFillGray(0.1)
    canvas.rect(60, 690, 200, 30, stroke=False, fill=True)
    canvas.setFillGray(0)
    canvas.drawString(70, 700, "Geheime Schrijver")
    canvas.save()
    add_review_files(lake, {"z.pdf": content.getvalue()})
    page = pypdfium2.PdfDocument(
        export.export_redacted_pdf(lake, decide_open_suggestions(DossierRepository(lake).list_dossiers()[1], []))
    )[0]
    assert np.ptp(page.render(2).to_numpy()[176:208, 136:400]) <= 2


def test_form_field_values_are_exported_and_redactable(lake):
    canvas = Canvas(content := BytesIO())
    canvas.drawString(70, 740, FACT)
    canvas.acroForm.textfield(value="Subsidie voor Kroonvogel", x=70, y=690, width=300, height=24, borderWidth=0)
    canvas.showPage()
    canvas.save()
    dossier = prepare_dossier(lake, {"formulier.pdf": content.getvalue()})
    ocr_text = extract_text_by_ocr(
        export.export_redacted_pdf(
            lake, decide_open_suggestions(dossier, REDACT_FACTORY.create_for_term(dossier, "Kroonvogel"))
        )
    )
    assert "subsidie" in ocr_text.lower() and "kroonvogel" not in ocr_text.lower()


def test_inventory_omits_redacted_date(lake):
    dossier = prepare_dossier(
        lake, {"melding.pdf": build_pdf(["Melding van een misstand", "", "Datum: 17 juni 2021", "", FACT])}
    )

    def get_inventory_date(phrase):
        sheet = export.export_inventory(
            decide_open_suggestions(
                dossier, decide_on_phrase(REDACT_FACTORY, dossier.documents[0], phrase, WORDS_LAYER)
            )
        )
        return read_cells(sheet)[1][2]

    assert (get_inventory_date("aannemer"), get_inventory_date("17 juni")) == ("2021-06-17", "")


def test_export_is_rejected_while_second_opinion_is_open(template_lake, dossier):
    with pytest.raises(LakeError, match="1 still to decide"):
        export.export_redacted_pdf(
            template_lake,
            decide_open_suggestions(
                dossier,
                decide_on_phrase(
                    replace(REDACT_FACTORY, verdict=VERDICT_ASK), find_document(dossier, "memo.pdf"), FACT
                ),
            ),
        )


def test_redacted_words_are_absent_from_text_images_metadata_and_inventory(template_lake, dossier):
    scan = find_document(dossier, "scan.png")
    x0, y0, x1, y1 = scan.get_line_areas(scan.phrase_index.find_phrase("pimpelmees")[0])[0].box
    decisions = [
        *DecisionFactory("ann", "5.1.2e", dossier.dossier_id).create_for_term(dossier, "kroonvogel"),
        *DecisionFactory("ann", "5.1.2h", dossier.dossier_id).create_for_box(
            scan, PageArea(1, Box(x0, y0, x1 + 0.05, y1))
        ),
        *DecisionFactory("ann", "5.1.2b", dossier.dossier_id).create_for_document(find_document(dossier, "4.docx")),
    ]
    review = decide_open_suggestions(dossier, decisions, REDACT_FACTORY)
    released = export.export_redacted_pdf(template_lake, review)
    rows = read_cells(export.export_inventory(review))

    secrets = (
        "kwikstaart zwaluw kroonvogel liesje wiebrand lisdodde 12345678 pimpelmees reigersteiger grondprijs geheime"
    )
    text_layer, image_text = extract_text_layer(released), extract_text_by_ocr(released)
    metadata = pypdfium2.PdfDocument(released).get_metadata_dict()
    for extracted_text in (text_layer, image_text, str(rows).lower(), str(metadata).lower()):
        assert [secret for secret in secrets.split() if secret in extracted_text] == []
    for kept in (FACT, "De commissie vergadert", "Het wachtwoord is"):
        assert kept.lower() in text_layer and kept.lower()[:-1] in image_text
    assert all(ground in text_layer for ground in ("5.2", "5.1.2e", "5.1.2h"))
    assert [(row[1], row[3], row[5]) for row in rows[2:]] == [
        ("Reactie █ op het plan", "Deels openbaar", "2"),
        ("=SUM(1) doorgestuurd", "Deels openbaar", "3"),
        ("document", "Niet openbaar", ""),
        ("Verslag van het overleg", "Deels openbaar", "4"),
        ("bestand", "Niet beoordeeld: onleesbaar", ""),
    ]
