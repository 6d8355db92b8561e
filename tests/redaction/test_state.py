"""Tests of anchoring decisions and applying them to a dossier."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quote_lake.core.errors import LakeError
from quote_lake.redaction import export
from quote_lake.redaction.anchors import WORDS_LAYER
from quote_lake.redaction.dossier import Dossier
from quote_lake.redaction.matching import PhraseIndex, WordSpan
from quote_lake.redaction.repository import DossierRepository
from quote_lake.redaction.state import DossierReview
from tests.support.redaction import (
    KEEP_FACTORY,
    REDACT_FACTORY,
    add_review_files,
    build_text_document,
    decide_on_phrase,
    find_document,
    get_redacted_text,
)
from tests.support.workbench_inbox import ADVICE, FACT, JUDGEMENT, MESSAGE_BODY, build_pdf


def test_decision_propagates_to_copy_of_message(dossier):
    original, forward = find_document(dossier, "2.eml"), find_document(dossier, "3.eml")
    decisions = decide_on_phrase(REDACT_FACTORY, original, JUDGEMENT) + decide_on_phrase(
        REDACT_FACTORY, forward, "stadhuis", WORDS_LAYER
    )
    review = DossierReview(dossier, decisions, "woo")
    assert get_redacted_text(review, original) == get_redacted_text(review, forward) == f"{JUDGEMENT} stadhuis."
    assert (
        get_redacted_text(
            DossierReview(dossier, decisions + decide_on_phrase(KEEP_FACTORY, forward, JUDGEMENT), "woo"), original
        )
        == "stadhuis."
    )


def test_withheld_message_is_redacted_where_quoted(dossier):
    original, forward = find_document(dossier, "2.eml"), find_document(dossier, "3.eml")
    withholding = REDACT_FACTORY.create_for_document(original)
    covered = get_redacted_text(DossierReview(dossier, withholding, "woo"), forward)
    assert " ".join(MESSAGE_BODY.split()) in covered and "gisteren" not in covered
    assert not get_redacted_text(
        DossierReview(dossier, withholding + KEEP_FACTORY.create_for_document(original), "woo"), forward
    )
    assert not get_redacted_text(DossierReview(dossier, REDACT_FACTORY.create_for_document(forward), "woo"), original)


def test_drawn_box_propagates_but_unidentified_message_does_not(lake):
    header = ["Van: post@duinhoven.example", "Verzonden: maandag 4 maart 2024 10:15", "Onderwerp: Brug", ""]
    unidentified_message = ["", "-----Oorspronkelijk bericht-----", "", "Akkoord hoor."]
    add_review_files(
        lake, {f"z/{name}.pdf": build_pdf([*header, FACT, *unidentified_message], author=name) for name in "ab"}
    )
    dossier = DossierRepository(lake).list_dossiers()[1]
    first_document, second_document = dossier.documents
    box_decisions = REDACT_FACTORY.create_for_box(
        first_document, first_document.get_line_areas(first_document.phrase_index.find_phrase("aannemer")[0])[0]
    )
    assert (
        get_redacted_text(
            DossierReview(dossier, box_decisions + decide_on_phrase(REDACT_FACTORY, first_document, "Akkoord"), "woo"),
            second_document,
        )
        == "aannemer"
    )


def test_keeping_sentence_or_term_preserves_other_redactions(dossier):
    memo = find_document(dossier, "memo.pdf")
    decisions = decide_on_phrase(REDACT_FACTORY, memo, "bij de balie", WORDS_LAYER) + decide_on_phrase(
        KEEP_FACTORY, memo, "Het bestek ligt ter inzage bij de balie"
    )
    assert (
        get_redacted_text(
            DossierReview(dossier, decisions + KEEP_FACTORY.create_for_term(dossier, "balie"), "woo"), memo
        )
        == "bij de balie."
    )


@pytest.mark.parametrize(
    ("extent", "expected_last_words"),
    [
        ("previous", "binnengekomen. bouwen."),
        ("next", "bouwen. balie."),
        ("paragraph", "binnengekomen. bouwen. balie."),
    ],
)
def test_redaction_extends_to_adjacent_sentences(dossier, extent, expected_last_words):
    memo = find_document(dossier, "memo.pdf")
    spans = (
        DossierReview(dossier, [], "woo")
        .document_reviews[memo.document_id]
        .extend_to_sentences(memo.phrase_index.find_phrase(ADVICE)[0], extent)
    )
    assert " ".join(memo.get_word_texts(span)[-1] for span in spans) == expected_last_words


def test_decision_resolves_after_reparse_or_blocks_export():
    decisions = decide_on_phrase(REDACT_FACTORY, build_text_document("Het plan is slecht."), "is slecht")
    moved = replace(build_text_document("Van: post\n\nHet plan is\nslecht."), document_id="another")
    assert get_redacted_text(DossierReview(Dossier("x", "x", (moved,)), decisions, "woo"), moved) == "is slecht."
    misread = DossierReview(Dossier("x", "x", (build_text_document("Het plan is s1echt."),)), decisions, "woo")
    assert [notice.row for notice in misread.notices] == decisions
    with pytest.raises(LakeError, match="1 still to decide"):
        export.export_inventory(misread)


def test_phrase_matching_ignores_case_accents_and_punctuation_but_not_token_boundaries():
    words = ["(JANSÉN)", "p.jansen@x.example", "Jan-", "sen", "Jansenius"]
    assert PhraseIndex(words).find_phrase("Jansen") == [WordSpan(0, 1), WordSpan(1, 2), WordSpan(2, 4)]


@given(st.lists(st.sampled_from(["ja", "nee", "ja-nee", "Jé,", "-", "1", "a1"]), min_size=1, max_size=12), st.data())
def test_decision_covers_exactly_its_selected_words(words, data):
    document = build_text_document(" ".join(words))
    start = data.draw(st.integers(0, len(words) - 1))
    span = WordSpan(start, data.draw(st.integers(start + 1, len(words))))
    review = DossierReview(
        Dossier("x", "x", (document,)), REDACT_FACTORY.create_for_words(document, WORDS_LAYER, span), "woo"
    )
    assert sorted(review.document_reviews["d"].redacted_words) == list(
        (document.trim_punctuation(span) or WordSpan(0, 0)).indexes
    )
