"""Decisions on files that are replaced, renamed, removed or parsed differently, and decisions of release 0.1.0."""

import json
from dataclasses import replace

import pytest

from quote_lake.erasure.selection import ErasureSelection
from quote_lake.erasure.service import erase_files
from quote_lake.redaction.anchors import WORDS_LAYER
from quote_lake.redaction.decision_transfer import transfer_decisions
from quote_lake.redaction.descriptions import describe_decisions
from quote_lake.redaction.dossier import Dossier, PageArea
from quote_lake.redaction.state import DossierReview
from quote_lake.schemas.inputs import Decision
from quote_lake.schemas.pages import Box
from tests.support.redaction import (
    REDACT_FACTORY,
    Reviewer,
    add_review_files,
    build_text_document,
    decide_on_phrase,
    get_redacted_text,
    prepare_dossier,
)
from tests.support.workbench_inbox import CLOSING, FACT, build_pdf

BID, SUMMARY = "Het bod van de buurman is 4500 euro.", "In het kort gaat het om 4500 euro."
REPORTER = "De melder is de nachtportier van het stadhuis."
SIGNATURE_AREA = PageArea(1, Box(0.1, 0.5, 0.4, 0.6))


def describe_notices(review):
    return [
        (
            review.dossier.find_file_path(notice.row.subject_id),
            describe_decisions([other.row for other in notice.decisions]),
        )
        for notice in review.notices
    ]


def list_redacted_pages(review):
    return [area.area.page for other in review.document_reviews.values() for area in other.list_redacted_areas()]


def test_redaction_follows_its_context_and_is_otherwise_lost(lake):
    dossier, reviewer = prepare_dossier(lake, {"brief.pdf": build_pdf([FACT, BID])}), Reviewer(lake)
    reviewer.log.add_decisions(*decide_on_phrase(REDACT_FACTORY, dossier.documents[0], "4500", WORDS_LAYER))
    prepare_dossier(lake, {"brief.pdf": build_pdf([SUMMARY], [FACT, BID])})
    assert list_redacted_pages(review := reviewer.build_review()) == [2] and not review.notices
    assert reviewer.list_texts("suggested") == ["4500"]

    prepare_dossier(lake, {"brief.pdf": build_pdf([FACT, "Hij biedt ons 4500 euro."])})
    assert describe_notices(reviewer.build_review()) == [("Kwikstaartbrug/brief.pdf", "“4500” on page 1")]
    reviewer.act("redact", "4500")
    assert reviewer.build_review().undecided_count == 0


def test_dismissed_redaction_applies_when_its_words_return(lake):
    dossier, reviewer = prepare_dossier(lake, {"brief.pdf": build_pdf([FACT, REPORTER])}), Reviewer(lake)
    reviewer.log.add_decisions(*decide_on_phrase(REDACT_FACTORY, dossier.documents[0], "nachtportier", WORDS_LAYER))
    prepare_dossier(lake, {"brief.pdf": build_pdf([FACT])})
    assert reviewer.build_review().undecided_count == 1
    reviewer.dismiss_notices()
    assert reviewer.build_review().undecided_count == 0
    prepare_dossier(lake, {"brief.pdf": build_pdf([CLOSING, REPORTER])})
    assert reviewer.list_texts("redacted") == ["nachtportier"]
    prepare_dossier(lake, {"anders.pdf": build_pdf(["Vraag het de nachtportier."])})
    assert len(reviewer.build_review().notices) == 1


def test_swapped_file_gives_one_notice_per_decision_until_it_is_made_again(lake):
    pages = [FACT, BID], [CLOSING]
    dossier, reviewer = prepare_dossier(lake, {"brief.pdf": build_pdf(*pages)}), Reviewer(lake)
    reviewer.log.add_decisions(
        *decide_on_phrase(REDACT_FACTORY, dossier.documents[0], "4500", WORDS_LAYER),
        *REDACT_FACTORY.create_for_box(dossier.documents[0], SIGNATURE_AREA),
        *REDACT_FACTORY.create_for_document(dossier.documents[0]),
    )
    (document,) = prepare_dossier(lake, {"brief_v2.pdf": build_pdf(*pages, author="v2")}).documents
    assert reviewer.list_texts("redacted") == ["4500"]
    withholding_notice = ("Kwikstaartbrug/brief.pdf", "a whole document on pages 1–2")
    box_notice = ("Kwikstaartbrug/brief.pdf", "a drawn box on page 1")
    assert describe_notices(reviewer.build_review()) == [box_notice, withholding_notice]
    reviewer.log.add_decisions(*REDACT_FACTORY.create_for_box(document, SIGNATURE_AREA))
    assert describe_notices(reviewer.build_review()) == [withholding_notice]
    reviewer.log.add_decisions(*REDACT_FACTORY.create_for_document(document))
    assert reviewer.build_review().notices == []


def test_decisions_follow_a_file_that_is_a_dossier_of_its_own(lake):
    add_review_files(lake, {"Brief.pdf": build_pdf([FACT, BID])})
    reviewer = Reviewer(lake)
    reviewer.act("redact", BID)
    (lake.inbox / "review/Brief.pdf").unlink()
    add_review_files(lake, {"Brief_v2.pdf": build_pdf([FACT, BID, CLOSING])})
    assert reviewer.list_texts("redacted") == [BID]


def test_duplicate_of_withheld_document_blocks_the_export_until_dismissed(lake):
    dossier = prepare_dossier(lake, {"1.pdf": build_pdf([FACT, BID]), "2.pdf": build_pdf([FACT, BID, CLOSING])})
    reviewer = Reviewer(lake)
    reviewer.log.add_decisions(*REDACT_FACTORY.create_for_document(dossier.documents[0]))
    assert [[document.path[-5:] for document in notice.documents] for notice in reviewer.build_review().notices] == [
        ["2.pdf"]
    ]
    reviewer.dismiss_notices()
    assert reviewer.build_review().undecided_count == 0


def test_forgetting_a_replaced_file_uncovers_nothing_in_its_successor(lake):
    dossier, reviewer = prepare_dossier(lake, {"brief.pdf": build_pdf([FACT, BID])}), Reviewer(lake)
    reviewer.act("redact", BID)
    reviewer.log.add_decisions(*REDACT_FACTORY.create_for_box(dossier.documents[0], SIGNATURE_AREA))
    prepare_dossier(lake, {"brief_v2.pdf": build_pdf([FACT, BID], author="v2")})
    erase_files(ErasureSelection.from_name(lake, "review/Kwikstaartbrug/brief.pdf"))
    review = reviewer.build_review()
    assert get_redacted_text(review, review.dossier.documents[0]) == BID and review.undecided_count


def build_legacy_decision(kind, value, *anchor, decision_id=None):
    return Decision(kind, "hash", value, "ann", WORDS_LAYER, json.dumps([*anchor, "x"]), decision_id=decision_id)


def review_text(text, decisions, **fields):
    document = replace(build_text_document(text), **fields)
    review = DossierReview(Dossier("x", "x", (document,)), decisions, "woo")
    return review, sorted(review.document_reviews["d"].redacted_words)


@pytest.mark.parametrize(
    ("decisions", "expected_indexes"),
    [
        ([("term", "5.1.2e", "Ende")], [0, 1, 2, 3]),
        ([("term", "5.1.2e", "Ende"), ("term", "keep", "Ende")], []),
        ([("term", "5.1.2e", "Ende"), ("term", "keep", "Ende en de")], [0, 1, 2, 3]),
        ([("term", "5.1.2e", "Ende"), ("words", "keep", 0, "en de", 1)], [0, 3]),
    ],
)
def test_legacy_decisions_hide_at_least_what_they_hid(decisions, expected_indexes):
    rows = [build_legacy_decision(*decision) for decision in decisions]
    assert review_text("Ende en de ende@x.example", rows)[1] == expected_indexes


def test_legacy_dismissal_does_not_keep_the_words():
    rows = [
        build_legacy_decision("words", value, 0, "Grutto", 0, decision_id=decision_id)
        for decision_id, value in enumerate(["5.1.2e", "keep"], 1)
    ]
    assert review_text("Niemand belt.", rows, sha256="second", former=("hash",))[0].undecided_count == 0
    assert review_text("Grutto belt.", rows, sha256="third", former=("hash",))[1] == [0]


def test_legacy_redaction_stays_on_its_words_when_the_parser_finds_another_occurrence(lake):
    log, text = Reviewer(lake).log, "Dat meldde ons Grutto in vertrouwen."
    log.add_decisions(build_legacy_decision("words", "5.1.2e", 0, "Grutto", 0))
    assert review_text(f"Cc: Grutto\n{text}", log.get_active_decisions())[0].undecided_count == 1
    transfer_decisions(lake, Dossier("x", "x", (build_text_document(text),)), (), "woo")
    assert review_text(f"Cc: Grutto\n{text}", log.get_active_decisions())[1] == [5]


def test_legacy_keep_without_a_context_does_not_uncover_another_occurrence():
    rows = [build_legacy_decision("term", "5.1.2e", "Grutto"), build_legacy_decision("words", "keep", 0, "Grutto", 0)]
    document = build_text_document("Cc: Grutto\nWethouder Grutto opent de brug.")
    review = DossierReview(Dossier("x", "x", (document,), former_paths={}), rows, "woo")
    assert sorted(review.document_reviews["d"].redacted_words) == [1, 3]
