"""Browser tests of making, changing, adjudicating and undoing decisions."""

import duckdb
from playwright.sync_api import expect

from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from tests.support.lakes import query_lake
from tests.support.workbench import press_and_navigate, set_author

QUEUE_URL = "/label/stance/{}?target=national_policy"


def get_active_values(lake):
    return [(decision.author, decision.value) for decision in DecisionLog(lake).get_active_decisions()]


def get_quote_id(page):
    return page.locator("[name=quote_id]").input_value()


def edit_snapshot(lake, sql):
    """Apply `sql` to the published snapshot, before the workbench has opened it."""
    lake.published_file.chmod(0o644)
    with duckdb.connect(lake.published_file) as db:
        db.execute(sql)


def test_undo_reverts_the_decision_shown_and_history_redoes_it(page, lake):
    page.goto(QUEUE_URL.format("audit"))
    quote_id = get_quote_id(page)
    press_and_navigate(page, "4")
    DecisionLog(lake).add_decisions(Decision("speaker", "elsewhere", "Gorm Lyngvad", "ann"))
    set_author(page, "ANN")
    page.reload()
    expect(page.locator("#last-decision")).to_contain_text("not about this target")
    press_and_navigate(page, "u")
    assert get_active_values(lake) == [("ann", "Gorm Lyngvad")] and get_quote_id(page) == quote_id

    page.get_by_role("link", name="History").click()
    page.locator(".decision", has_text="undone by ANN").get_by_role("button", name="Redo").click()
    expect(page.get_by_role("status")).to_contain_text("restored")
    assert get_active_values(lake) == [("ann", "unrelated"), ("ann", "Gorm Lyngvad")]
    page.goto(f"/quotes/{quote_id}")
    press_and_navigate(page, "u")
    assert get_active_values(lake) == [("ann", "Gorm Lyngvad")]


def test_history_undoes_a_decision_on_a_dossier(page, lake):
    page.goto("/review")
    page.get_by_role("link", name="Kwikstaartbrug").click()
    page.get_by_role("link", name="Memo over de nieuwe brug").click()
    with page.expect_response(lambda response: response.request.redirected_from):
        page.locator("[data-key=a]").dblclick()
    page.goto("/history?log=review")
    expect(page.locator(".decision")).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Redo")).to_be_visible()
    assert not DecisionLog(lake.review).get_active_decisions()


def test_first_label_stands_through_a_change_and_a_disagreement_until_adjudication(page, lake):
    page.goto(QUEUE_URL.format("audit"))
    quote_url = f"/quotes/{get_quote_id(page)}"
    press_and_navigate(page, "3")
    page.goto(quote_url)
    page.get_by_label("Your label").select_option("for")
    page.get_by_role("button", name="Change").click()
    expect(page.locator("#labels div")).to_have_text(["for ann, stands"])

    set_author(page, "bob")
    page.goto(QUEUE_URL.format("second"))
    press_and_navigate(page, "2")
    for queue in ("second", "audit"):
        page.goto(QUEUE_URL.format(queue))
        expect(page.locator("main a:not([href^='/label/stance/'])")).to_have_count(0)

    set_author(page, "eva")
    page.goto("/label")
    page.get_by_role("link", name="Adjudication (1)").click()
    expect(page.locator("#coding div")).to_have_text(["for ann, stands", "against bob"])
    press_and_navigate(page, "2")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    page.goto(quote_url)
    expect(page.locator("#labels div")).to_have_text(["for ann", "against bob", "against eva, adjudicating, stands"])


def test_double_click_or_two_quick_keys_send_one_request(page, lake):
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.post_data))
    page.goto("/label/polarity/informative")
    with page.expect_navigation():
        page.get_by_role("button", name="positive").dblclick()
    expect(page.get_by_role("button", name="neutral")).to_be_enabled()
    with page.expect_navigation():
        page.evaluate("""() => ["2", "3"].forEach(
            (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }))
        )""")
    assert len(posts) == 2 and get_active_values(lake) == [("ann", "positive"), ("ann", "neutral")]

    # With the clock stopped at a submission, the next page ignores keys.
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.clock.run_for(1000)
    press_and_navigate(page, "1")
    page.keyboard.press("3")
    expect(page.get_by_role("button", name="negative")).to_be_disabled()
    assert len(posts) == 3


def test_keyboard_scrolls_a_long_quote_to_its_end(page, lake):
    edit_snapshot(lake, "update quotes set text = repeat('Et langt indlæg. ', 600)")
    page.goto("/label/polarity/informative")
    quote_url = f"/quotes/{get_quote_id(page)}"
    expect(page.get_by_role("button", name="positive")).to_be_in_viewport()
    is_end_visible = "() => document.getElementById('quote').getBoundingClientRect().bottom < innerHeight"
    for url in (page.url, quote_url):
        page.goto(url)
        assert page.locator("#quote").bounding_box()["y"] > 0 and not page.evaluate(is_end_visible)
        page.keyboard.press("End")
        page.wait_for_function(is_end_visible)


def test_speaker_field_suggests_known_speakers(page, lake):
    ((quote_id,),) = query_lake(lake, "select min(quote_id) from quotes")
    page.goto(f"/quotes/{quote_id}")
    page.locator("[data-key=n]").fill("tranb")
    expect(page.locator("#speaker-names option")).to_have_text(["Aksel Tranberg", "Aksel Tranbjerg"])


def test_verification_queue_follows_priority_and_is_not_an_audit(page, lake):
    edit_snapshot(
        lake,
        """insert into stances_to_verify by name
        select quote_id, 'national_policy' as target, row_number() over (order by text desc) as priority
        from quotes where source = 'news'""",
    )
    page.goto(QUEUE_URL.format("verify"))
    expect(page.locator("#quote")).to_have_text("Vi skal have færre asylansøgere til Danmark")
    press_and_navigate(page, "1")
    assert [decision.queue for decision in DecisionLog(lake).get_active_decisions()] == ["verify"]
