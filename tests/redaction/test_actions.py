"""What each action of the review page hides and uncovers."""

import pytest

from quote_lake.core.errors import LakeError
from quote_lake.redaction.anchors import WORDS_LAYER
from quote_lake.redaction.state import DossierReview
from quote_lake.redaction.terms import find_split_names, find_term_hits
from tests.support.redaction import (
    REDACT_FACTORY,
    Reviewer,
    build_text_document,
    decide_on_phrase,
    find_document,
    get_redacted_text,
    prepare_dossier,
)
from tests.support.workbench_inbox import ADVICE, JUDGEMENT, build_email

OPINION = "Ik vind dat Zeekoet en Roerdomp te veel vragen van mevrouw Grutto."


def test_keeping_all_uncovers_only_the_very_same_words(lake):
    text = f"{OPINION} Schrijf naar p.zeekoet@haven.example als het kan. Dat weet Piet wel en ook Piets buur."
    dossier, reviewer = prepare_dossier(lake, {"1.txt": text}), Reviewer(lake)
    for term in ("Zeekoet", "Roerdomp", "Piet"):
        reviewer.log.add_decisions(*REDACT_FACTORY.create_for_term(dossier, term))
    reviewer.act("keep-everywhere", OPINION)
    assert reviewer.list_texts("redacted") == ["Zeekoet", "Roerdomp", "p.zeekoet@haven.example", "Piet", "Piets"]
    assert (reviewer.list_texts("kept"), reviewer.list_texts("suggested")) == ([OPINION], ["Grutto."])
    reviewer.act("keep-everywhere", "Zeekoet")
    reviewer.act("keep-everywhere", "Piet")
    assert reviewer.list_texts("redacted") == ["Roerdomp", "p.zeekoet@haven.example", "Piets"]


def test_redacting_all_of_an_opinion_uses_the_ground_for_opinions(lake):
    reviewer = Reviewer(lake)
    reviewer.act("redact-everywhere", JUDGEMENT, "2.eml")
    review = reviewer.build_review()
    assert {area.ground for other in review.document_reviews.values() for area in other.list_redacted_areas()} == {
        "5.2"
    }
    assert get_redacted_text(review, find_document(review.dossier, "3.eml")) == JUDGEMENT


def test_only_a_colleague_answers_a_request_for_a_second_opinion(lake, dossier):
    memo, asker = find_document(dossier, "memo.pdf"), Reviewer(lake)
    asker.act("ask", ADVICE)
    for name in ("keep", "redact", "keep-everywhere", "redact-everywhere"):
        with pytest.raises(LakeError, match="someone else must answer"):
            Reviewer(lake, "ANN").act(name, ADVICE)
    asker.act("paragraph", ADVICE)
    Reviewer(lake, "bob").log.add_decisions(*REDACT_FACTORY.create_for_document(memo))
    assert asker.list_texts("asked") == [ADVICE]
    assert asker.build_review().document_reviews[memo.document_id].undecided_count == 1
    Reviewer(lake, "bob").act("redact", ADVICE)
    assert asker.list_texts("asked") == []


def test_asking_about_redacted_words_leaves_them_redacted(lake, dossier):
    reviewer = Reviewer(lake)
    reviewer.act("redact", ADVICE)
    reviewer.act("ask", ADVICE)
    assert get_redacted_text(reviewer.build_review(), find_document(dossier, "memo.pdf")) == ADVICE


@pytest.mark.parametrize(
    ("term", "text", "expected_hits", "expected_suggestions"),
    [
        ("Ende", "Ende en de Endes En- de ende@x.example", ["Ende", "En- de", "ende@x.example", "Endes"], []),
        ("Kroonvogel", "mevrouw Kroon vogel belt", [], ["Kroon vogel"]),
        ("van der Berg", "Van der Berg vanderberg@x.example", ["Van der Berg", "vanderberg@x.example"], []),
        ("0612345678", "bel 06 1234 5678", ["06 1234 5678"], []),
    ],
)
def test_term_does_not_join_separate_words(term, text, expected_hits, expected_suggestions):
    document = build_text_document(text)
    assert list(map(document.get_text, find_term_hits(document, term))) == expected_hits
    assert list(map(document.get_text, find_split_names(document, term))) == expected_suggestions


@pytest.mark.parametrize("forwarded_sender", ["Liesje Kroonvogel", "Liesje Kroonvogel [mailto:lk@duinhoven.example]"])
def test_redacted_header_names_do_not_cover_the_date_in_a_forwarded_copy(lake, forwarded_sender):
    sender, body = "Liesje Kroonvogel <lk@duinhoven.example>", "Kom je morgen naar de notaris voor de akte?"
    header = f"Van: {forwarded_sender}\nVerzonden: maandag 4 maart 2024 10:15\nOnderwerp: Akte\n\n"
    original, forward = (
        dossier := prepare_dossier(
            lake,
            {
                "1.eml": build_email(sender, "Akte", "Mon, 4 Mar 2024 10:15 +0100", body),
                "2.eml": build_email(
                    "wz@x.example", "FW: Akte", "Tue, 5 Mar 2024 09:00 +0100", f"Zie.\n\n{header}{body}"
                ),
            },
        )
    ).documents
    review = DossierReview(dossier, decide_on_phrase(REDACT_FACTORY, original, sender, WORDS_LAYER), "woo")
    assert get_redacted_text(review, forward) == forwarded_sender
