"""Browser tests of the review page."""

import pytest
from playwright.sync_api import expect

from quote_lake.redaction.repository import DossierRepository
from tests.support.redaction import REDACT_FACTORY, Reviewer, find_document, prepare_dossier
from tests.support.workbench import press_again, set_author
from tests.support.workbench_inbox import ADVICE, FACT, build_pdf

expect.set_options(timeout=30_000)


@pytest.fixture
def memo_page(page, lake):
    dossier = DossierRepository(lake).list_dossiers()[0]
    page.goto(f"/review/{dossier.dossier_id}/{find_document(dossier, 'memo.pdf').document_id}")
    expect(page.locator("#selection")).to_have_text(ADVICE)
    return page


def test_term_is_applied_only_after_its_hits_are_shown_and_undo_names_it(memo_page, lake):
    page = memo_page
    page.keyboard.press("t")
    page.keyboard.type("kroonvogel")
    page.keyboard.press("Enter")
    expect(page.locator("#term-hits")).to_contain_text("heet mevrouw Kroonvogel")
    assert not Reviewer(lake).log.get_active_decisions() and "kroonvogel" not in page.url
    page.keyboard.press("Enter")
    expect(page.locator(".annotation.words.redacted")).to_contain_text("Kroonvogel")
    expect(page.locator("#last-action")).to_contain_text("5.1.2e on “kroonvogel” everywhere")
    page.keyboard.press("u")
    expect(page.locator(".annotation.redacted")).to_have_count(0)
    assert not Reviewer(lake).log.get_active_decisions()


def test_redacting_all_first_shows_the_hits_if_they_have_other_spellings(page, lake):
    lines = ["Dit is besproken met mevrouw Bakker.", "Het brood komt van de bakker."]
    dossier = prepare_dossier(lake, {"brief.pdf": build_pdf(lines)})
    page.goto(f"/review/{dossier.dossier_id}/{dossier.documents[0].document_id}")
    expect(page.locator("#selection")).to_have_text("Bakker.")
    page.keyboard.press("A")
    expect(page.locator("#term-hits")).to_contain_text("komt van de bakker")
    assert not Reviewer(lake).log.get_active_decisions()
    press_again(page, "A")
    expect(page.locator(".annotation.words.redacted")).to_have_count(2)


def test_double_press_does_not_keep_the_next_suggestion_unseen(memo_page, lake):
    memo_page.evaluate("""() => ["r", "r", "?"].forEach(
        (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }))
    )""")
    expect(memo_page.locator(".annotation.asked")).to_have_count(1)
    assert [row.value for row in Reviewer(lake).log.get_active_decisions()] == ["keep", "ask"]


def test_box_dragged_past_the_edge_is_clipped_and_a_colleague_answers_the_question_about_it(memo_page):
    page, box = memo_page, memo_page.locator(".annotation.box")
    expect(page.get_by_alt_text("Page 1")).not_to_have_js_property("naturalWidth", 0)
    page.locator("[name=tool]").select_option("box")
    bounds = page.locator("#page-1").bounding_box()
    page.mouse.move(bounds["x"] + 0.8 * bounds["width"], bounds["y"] + 400)
    page.mouse.down()
    page.mouse.move(bounds["x"] + bounds["width"] + 15, bounds["y"] + 450, steps=3)
    page.mouse.up()
    box.click()
    page.keyboard.press("?")
    expect(box).to_have_attribute("data-state", "asked")
    box.click()
    page.keyboard.press("r")
    expect(page.locator("#error")).to_contain_text("someone else must answer")

    set_author(page, "bob")
    page.goto("/review")
    page.locator("#second-opinions").get_by_role("link", name="A drawn box").click()
    expect(page.locator("#selection")).to_contain_text("A drawn box (ask: ann")
    page.keyboard.press("a")
    expect(box).to_have_attribute("data-state", "redacted")


def test_keep_on_a_stale_page_does_not_uncover_the_redaction_of_a_colleague(memo_page, lake):
    (colleague := Reviewer(lake, "bob")).act("redact", ADVICE)
    memo_page.keyboard.press("r")
    expect(memo_page.locator("#error")).to_contain_text("is now redacted")
    expect(memo_page.locator(".annotation.redacted")).to_contain_text(ADVICE)
    assert colleague.list_texts("redacted") == [ADVICE]


def test_notice_names_its_file_and_closes_by_a_new_decision_or_a_dismissal(page, lake):
    dossier = prepare_dossier(lake, {"brief.pdf": build_pdf([FACT], [FACT])})
    Reviewer(lake).log.add_decisions(*REDACT_FACTORY.create_for_document(dossier.documents[0]))
    prepare_dossier(lake, {"brief_v2.pdf": build_pdf([FACT], [FACT], author="v2")})
    page.goto(f"/review/{dossier.dossier_id}")
    notices = page.locator(".review-notices")
    expect(notices).to_contain_text("Kwikstaartbrug/brief.pdf has been replaced or removed")
    expect(page.get_by_role("button", name="Export redacted PDF")).to_be_disabled()
    with page.expect_navigation():
        notices.get_by_role("link", name="brief_v2.pdf").click()
    page.keyboard.press("w")
    expect(notices).to_have_count(0)
    press_again(page, "w")
    with page.expect_navigation():
        notices.get_by_role("button", name="Dismiss").click()
    page.goto(f"/review/{dossier.dossier_id}")
    expect(page.get_by_role("link", name="Export redacted PDF")).to_be_visible()
