"""HTTP tests of Review."""

import pytest

from quote_lake.orchestration.assets.publishing import review_dossiers
from quote_lake.redaction.repository import DossierRepository
from quote_lake.storage.decisions import DecisionLog
from quote_lake.warehouse.database import Warehouse
from tests.support.lakes import find_files_containing
from tests.support.redaction import (
    find_document,
)


@pytest.fixture
def dossier(template_lake):
    return DossierRepository(template_lake).list_dossiers()[0]


def test_dossier_data_stays_inside_review_directories(lake, client, dossier):
    memo = find_document(dossier, "memo.pdf")
    url = f"/review/{dossier.dossier_id}/{memo.document_id}"
    assert (
        client.post(url, data={"version": memo.version, "action_name": "term", "term": "Kroonvogel"}).status_code == 303
    )
    assert "review/decisions.sqlite" in find_files_containing(lake, "Kroonvogel")
    for secret in (
        "Kwikstaartbrug",
        "kwikstaartbrug",
        "Kroonvogel",
        "reigersteiger",
        "pimpelmees",
        "kapot.pdf",
        memo.sha256,
    ):
        assert find_files_containing(lake, secret, excluded_directories=("inbox", "review")) == []
    assert b"No quote matches" in client.get("/?words=kwikstaartbrug").data


def test_build_failure_is_shown_to_reviewer_and_not_sent_to_dagster(lake, client):
    (lake.review.raw_directory / "ledger.sqlite").write_text("not a database")
    with Warehouse.open(lake) as warehouse:
        assert review_dossiers(warehouse=warehouse).metadata == {"has_failed": True}
    assert b"could not read inbox/review" in client.get("/review").data


@pytest.mark.parametrize(
    ("fields", "expected_status"),
    [
        ({"action_name": "term", "term": "nergens"}, 409),
        ({"action_name": "term", "term": "brug", "version": "older"}, 409),
        ({"action_name": "term", "term": "brug", "ground": "11.1"}, 400),
        ({"action_name": "box", "page": "1", "box": "0 0 nan 1"}, 400),
        ({"action_name": "box", "page": "9", "box": "0 0 1 1"}, 400),
        ({"action_name": "redact", "annotation": ""}, 400),
        ({"action_name": "undo"}, 409),
    ],
)
def test_invalid_decision_is_rejected(lake, client, dossier, fields, expected_status):
    memo = find_document(dossier, "memo.pdf")
    response = client.post(f"/review/{dossier.dossier_id}/{memo.document_id}", data={"version": memo.version} | fields)
    assert response.status_code == expected_status and not DecisionLog(lake.review).get_active_decisions()


@pytest.mark.parametrize("file_name", ["redacted.pdf", "inventory.xlsx"])
def test_export_is_rejected_while_suggestion_is_open(client, dossier, file_name):
    response = client.get(f"/review/{dossier.dossier_id}/{file_name}")
    assert response.status_code == 409 and b"still to decide" in response.data
