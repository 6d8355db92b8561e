"""Text that is redacted in one document of a dossier must not leak through another."""

import shutil
from dataclasses import replace

import pytest

from quote_lake.erasure.selection import ErasureSelection
from quote_lake.erasure.service import erase_files
from quote_lake.redaction.anchors import WORDS_LAYER
from quote_lake.redaction.repository import DossierRepository
from quote_lake.redaction.state import DossierReview
from quote_lake.storage.decisions import DecisionLog
from tests.support.lakes import find_files_containing
from tests.support.redaction import (
    KEEP_FACTORY,
    REDACT_FACTORY,
    add_review_files,
    decide_on_phrase,
    find_document,
    get_redacted_text,
    prepare_dossier,
)
from tests.support.workbench_inbox import FACT, build_docx, build_email, build_pdf

LIESJE, WIEBRAND = "Liesje Kroonvogel <lk@duinhoven.example>", "Wiebrand Zeekoet <wz@duinhoven.example>"
DEBT, ILL = "De eigenaar van het perceel heeft een schuld van vier ton bij de bank.", "Hij is ziek."
BODY, THANKS = f"Kom je morgen?\n\n{DEBT} {ILL}\n", "Dank je, de akte ligt bij de notaris."
ORIGINAL = build_email(LIESJE, "Perceel", "Mon, 4 Mar 2024 10:15 +0100", BODY)


def build_header(sender=LIESJE, sent="maandag 4 maart 2024 10:15"):
    return f"Van: {sender}\nVerzonden: {sent}\nOnderwerp: Perceel\n\n"


def build_reply(quoted, reply_text=THANKS):
    return build_email(WIEBRAND, "RE: Perceel", "Tue, 5 Mar 2024 09:00 +0100", f"{reply_text}\n\n{quoted}")


def get_flagged_text(review, document):
    """Return the text of `document` that is redacted or still undecided."""
    annotations = review.document_reviews[document.document_id].list_annotations()
    return " ".join(
        document.get_text(annotation.span)
        for annotation in annotations
        if annotation.state in ("redacted", "suggested", "asked")
    )


QUOTED_VARIANTS = {
    "different sender spelling": build_header("Kroonvogel, L. <lk@duinhoven.example>") + BODY,
    "ambiguous date": build_header(sent="04/03/2024 10:15") + BODY,
    "different time zone": build_header(sent="zondag 3 maart 2024 23:15") + BODY,
    "no header": "".join(f"> {line}\n" for line in BODY.splitlines()),
    "banner": build_header() + f"LET OP: dit bericht komt van buiten de organisatie.\n\n{BODY}",
    "inline replies": build_header() + BODY.replace("morgen?", "morgen? Ja.").replace("ton", "ton [WZ: vijf]"),
}


@pytest.mark.parametrize("quoted", QUOTED_VARIANTS.values(), ids=QUOTED_VARIANTS)
def test_redacted_words_are_suggested_in_copy_with_unmatched_header(lake, quoted):
    dossier = prepare_dossier(lake, {"1.eml": ORIGINAL, "2.eml": build_reply(quoted)})
    original, copy = dossier.documents
    assert "schuld" not in get_flagged_text(DossierReview(dossier, [], "woo"), copy)
    withheld = get_flagged_text(DossierReview(dossier, REDACT_FACTORY.create_for_document(original), "woo"), copy)
    assert "een schuld van" in withheld and ILL in withheld and "notaris" not in withheld
    redacted = get_flagged_text(
        DossierReview(dossier, decide_on_phrase(REDACT_FACTORY, original, "een schuld", WORDS_LAYER), "woo"), copy
    )
    assert "een schuld" in redacted and "eigenaar" not in redacted


def test_inline_replies_of_withheld_email_are_suggested_where_quoted(lake):
    answered = build_header() + BODY.replace("morgen?", "morgen?\n\n[WZ] Hij neemt elk bod van ons aan.")
    chain = f"{FACT}\n\n{build_header(WIEBRAND, 'dinsdag 5 maart 2024 09:00')}{THANKS}\n\n{answered}"
    last_email = build_email(LIESJE, "RE: Perceel", "Wed, 6 Mar 2024 09:00 +0100", chain)
    dossier = prepare_dossier(lake, {"1.eml": ORIGINAL, "2.eml": build_reply(answered), "3.eml": last_email})
    flagged_text = get_flagged_text(
        DossierReview(dossier, REDACT_FACTORY.create_for_document(dossier.documents[1]), "woo"), dossier.documents[2]
    )
    assert THANKS in flagged_text and "elk bod" in flagged_text and DEBT not in flagged_text


def test_withholding_draft_or_printed_reply_does_not_affect_released_email(lake):
    printed = build_pdf([THANKS, "", f"Op ma 4 mrt 2024 om 10:15 schreef {LIESJE}:", "", *BODY.splitlines()])
    dossier = prepare_dossier(lake, {"1.eml": ORIGINAL, "2.pdf": printed, "3.docx": build_docx("Concept", DEBT)})
    original, *others = dossier.documents
    review = DossierReview(
        dossier, [decision for other in others for decision in REDACT_FACTORY.create_for_document(other)], "woo"
    )
    assert get_flagged_text(review, original) == get_flagged_text(DossierReview(dossier, [], "woo"), original)


def test_keeping_sentence_in_one_email_leaves_it_redacted_in_another(lake):
    later_email = build_email(LIESJE, "Persbericht", "Mon, 4 Mar 2024 16:40 +0100", f"{FACT} {DEBT}")
    dossier = prepare_dossier(lake, {"1.eml": ORIGINAL, "2.eml": later_email})
    first_document, second_document = dossier.documents
    assert DEBT in get_flagged_text(
        DossierReview(dossier, decide_on_phrase(REDACT_FACTORY, first_document, DEBT), "woo"), second_document
    )
    review = DossierReview(
        dossier,
        decide_on_phrase(REDACT_FACTORY, first_document, DEBT) + decide_on_phrase(KEEP_FACTORY, second_document, DEBT),
        "woo",
    )
    assert get_redacted_text(review, first_document) == DEBT and DEBT not in get_flagged_text(review, second_document)


def test_keep_decision_applies_only_to_its_own_dossier(template_lake):
    memo = find_document(dossier := DossierRepository(template_lake).list_dossiers()[0], "memo.pdf")
    other_dossier_factory = replace(KEEP_FACTORY, dossier_id="other")

    def create_decisions(factory):
        return (
            factory.create_for_term(dossier, "balie")
            + decide_on_phrase(factory, memo, FACT)
            + factory.create_for_document(memo)
        )

    review = DossierReview(dossier, create_decisions(REDACT_FACTORY) + create_decisions(other_dossier_factory), "woo")
    assert (
        get_redacted_text(review, memo) == f"{FACT} balie."
        and review.document_reviews[memo.document_id].withholding_ground
    )
    other_review = DossierReview(
        replace(dossier, dossier_id="other"),
        create_decisions(REDACT_FACTORY) + create_decisions(other_dossier_factory),
        "woo",
    )
    assert (
        not get_redacted_text(other_review, memo)
        and not other_review.document_reviews[memo.document_id].withholding_ground
    )


def test_decisions_follow_renamed_files(lake):
    files = [
        build_pdf([FACT]),
        build_pdf(["De melder is de nachtportier."]),
        build_pdf(["De nachtportier opent de deur."]),
    ]
    dossier = prepare_dossier(lake, dict(zip(("1.pdf", "2.pdf", "3.pdf"), files, strict=True)))
    decisions = decide_on_phrase(REDACT_FACTORY, dossier.documents[1], "nachtportier", WORDS_LAYER)
    for first_file, second_file in (files[1:], files[:0:-1]):
        review = DossierReview(
            dossier := prepare_dossier(lake, {"1.pdf": first_file, "2.pdf": second_file}), decisions, "woo"
        )
        assert {document.words[1].text: get_redacted_text(review, document) for document in dossier.documents} == {
            "melder": "nachtportier.",
            "nachtportier": "",
        }


@pytest.mark.parametrize("is_erased", [False, True])
def test_propagated_redactions_survive_removal_of_their_source_file(lake, is_erased):
    first_email = build_email(
        LIESJE, "Perceel", "Mon, 4 Mar 2024 10:15 +0100", f"{BODY}\nHet heet ijsvogel, zegt de roerdomp.\n"
    )
    dossier, log = prepare_dossier(lake, {"1.eml": first_email}), DecisionLog(lake.review)
    log.add_decisions(
        *REDACT_FACTORY.create_for_document(dossier.documents[0]), *REDACT_FACTORY.create_for_term(dossier, "ijsvogel")
    )
    others = {
        "2.eml": build_reply(build_header() + BODY),
        "3.eml": build_reply(QUOTED_VARIANTS["no header"]),
        "4.docx": build_docx("Bod op ijsvogel"),
    }
    prepare_dossier(lake, {"1.eml": first_email} | others)
    if is_erased:
        erase_files(ErasureSelection.from_name(lake, "review/Kwikstaartbrug/1.eml"))
        assert find_files_containing(lake, "zegt de roerdomp") == []
    else:
        prepare_dossier(lake, others)
    review = DossierReview(DossierRepository(lake).list_dossiers()[0], log.get_active_decisions(), "woo")
    copy, headerless_copy, note = review.dossier.documents
    assert (
        DEBT in get_redacted_text(review, copy)
        and DEBT in get_flagged_text(review, headerless_copy)
        and get_redacted_text(review, note) == "ijsvogel"
    )
    assert not [notice for notice in review.notices if is_erased]


@pytest.mark.parametrize("change", ["copied", "moved", "replaced"])
def test_quoted_copy_of_a_withheld_email_stays_redacted_in_a_dossier_without_that_email(lake, change):
    email = build_email(LIESJE, "Perceel", "Mon, 4 Mar 2024 10:15 +0100", BODY)
    reply = build_reply(build_header() + BODY)
    dossier, log = prepare_dossier(lake, {"1.eml": email, "2.eml": reply}), DecisionLog(lake.review)
    log.add_decisions(*REDACT_FACTORY.create_for_document(dossier.documents[0]))
    if change == "replaced":
        prepare_dossier(lake, {"2.eml": b"X-Saved-Again: yes\n" + reply})
    else:
        if change == "moved":
            shutil.rmtree(lake.inbox / "review/Kwikstaartbrug")
        add_review_files(lake, {"Definitief/2.eml": reply})
    review = DossierReview(DossierRepository(lake).list_dossiers()[0], log.get_active_decisions(), "woo")
    (document,) = review.dossier.documents
    assert DEBT in get_redacted_text(review, document)
