"""Tests of building dossiers and their suggestions."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from quote_lake.redaction.anchors import OPINION_LAYER
from quote_lake.redaction.build import refresh_dossiers
from quote_lake.redaction.personal_data import annotate_personal_data
from quote_lake.redaction.repository import DossierRepository
from quote_lake.redaction.state import DossierReview
from quote_lake.storage.lake import Lake
from tests.support.redaction import (
    add_review_files,
    build_text_document,
    find_document,
)
from tests.support.workbench_inbox import ADVICE, FORECAST


def test_empty_review_directory_creates_no_warehouse(tmp_path):
    refresh_dossiers(lake := Lake.from_home(tmp_path).create_directories())
    assert not lake.review.warehouse_file.exists() and DossierRepository(lake).list_dossiers() == []


def test_files_removed_from_directory_or_zip_are_removed_from_dossier(lake):
    def build_archive(*names):
        with ZipFile(content := BytesIO(), "w") as archive:
            for name in names:
                archive.writestr(name, f"Dit is de tekst van {name}.")
        return content.getvalue()

    add_review_files(lake, {"z.zip": build_archive("a.txt", "b.txt")})
    (lake.inbox / "review/Kwikstaartbrug/4.docx").unlink()
    add_review_files(lake, {"z.zip": build_archive("a.txt", "c.txt")})
    assert [
        [document.path.rpartition("/")[2] for document in dossier.documents]
        for dossier in DossierRepository(lake).list_dossiers()
    ] == [
        ["1 memo.pdf", "2.eml", "3.eml", "10 scan.png"],
        ["a.txt", "c.txt"],
    ]


@pytest.mark.parametrize(("law", "expected"), [("woo", [ADVICE]), ("wob", [ADVICE, FORECAST])])
def test_expectation_is_suggested_only_under_wob(dossier, law, expected):
    memo = find_document(dossier, "memo.pdf")
    suggestions = DossierReview(dossier, [], law).document_reviews[memo.document_id].suggestions
    assert [
        memo.get_text(suggestion.span) for suggestion in suggestions if suggestion.layer == OPINION_LAYER
    ] == expected


def test_documents_without_opinions_rank_last(dossier):
    ranked = [document_review.document.suffix for document_review in DossierReview(dossier, [], "woo").rank_by_risk()]
    assert ranked[-2:] == [".docx", ".png"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Beste Joris en Anneke,\nJoris belt morgen.", ["Joris", "Anneke, Joris"]),
        ("Beste collega's,\nDe Kamer vergadert op 12 maart 2024 over 1200 EU burgers.", []),
        ("Dit is besproken met mevrouw Van den Oever. Zij belt.", ["Van den Oever."]),
        (
            "Van: Brink, J.P. van den (Jaap) <jp@x.example>\nOnderwerp: Brug",
            ["Brink, J.P. van den (Jaap) <jp@x.example>"],
        ),
        ("Bel +31 (0)70 123 45 67 of 06 1234 5678 over zaak 2024-0123456789.", ["+31 (0)70 123 45 67", "06 1234 5678"]),
        ("Hij woont op Oude Molenweg 12a, 1234 AB Duinhoven.", ["Oude Molenweg 12a, 1234 AB"]),
        ("Volgens Marieke de Wulp kan het.\nGroet,\np.grutto", ["Marieke de Wulp", "p.grutto"]),
        ("Tot morgen.\nGroet,\nFatma el Idrissi", ["Fatma el Idrissi"]),
    ],
)
def test_personal_data_is_suggested(text, expected):
    (document,) = annotate_personal_data([build_text_document(text)])
    assert [document.get_text(span) for span in document.personal] == expected
