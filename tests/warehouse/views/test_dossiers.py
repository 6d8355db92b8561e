"""The dossier tables: withheld_by_ground and opinions_by_dossier."""

import pytest


@pytest.fixture
def dossier_database(database):
    database.insert_row("dossiers", dossier_id="x", path="wob/harbour")
    database.insert_row("dossier_documents", dossier_id="x", document_id="d")
    return database


def test_withheld_items_are_counted_by_ground_from_inventory_and_redactions(dossier_database):
    for verdict, grounds in (("withheld", ["11.1", "10.2.e"]), ("partly_released", []), ("released", [])):
        dossier_database.insert_row("inventory", dossier_id="x", verdict=verdict, grounds=grounds)
    for page, ground in ((1, "10.2.e"), (1, "10.2.e"), (2, "10.2.e"), (2, None)):
        dossier_database.insert_row("redactions", document_id="d", page=page, ground=ground)
    assert dossier_database.fetch_rows(
        "select ground, withheld, partly_released, redactions, pages from withheld_by_ground"
    ) == [
        ("10.2.e", 1, 0, 3, 2),
        ("unknown", 0, 1, 1, 1),
        ("11.1", 1, 0, 0, 0),
    ]


def test_opinion_counts_prefer_human_labels_and_count_duplicates_once(dossier_database):
    corrected, predicted, _ = dossier_database.insert_quotes(3, source="wob", document_id="d")
    (duplicate,) = dossier_database.insert_quotes(1, source="wob", document_id="d", duplicate_of=predicted)
    for quote_id in (corrected, predicted, duplicate):
        dossier_database.insert_row("predictions", quote_id=quote_id, task="opinion", label="advice")
    dossier_database.insert_label(corrected, "none", task="opinion", target=None)
    rows = dossier_database.fetch_rows("select label, quotes, labelled from opinions_by_dossier order by label")
    assert rows == [("advice", 1, 0), ("none", 1, 1), ("unknown", 1, 0)]
