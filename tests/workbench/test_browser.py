"""End-to-end browser tests of Explore, Select, Label and Review."""

from playwright.sync_api import expect

from quote_lake.storage.decisions import DecisionLog
from tests.support.exported_pdfs import extract_text_layer
from tests.support.lakes import query_lake, run_job
from tests.support.workbench import press_again, press_and_navigate, set_author
from tests.support.workbench_inbox import ADVICE, FACT, HTML_INJECTION

expect.set_options(timeout=30_000)


def test_search_result_links_to_quote_page_and_speaker_page(page):
    page.goto("/")
    expect(page.get_by_text(HTML_INJECTION)).to_be_visible()
    page.get_by_label("Words").fill("FISKERNE mole")
    press_and_navigate(page, "Enter")
    expect(page.locator(".quote mark")).to_have_text(["Fiskerne", "mole"])

    page.locator(".quote > a").click()
    expect(page.locator("#quote")).to_have_text("Fiskerne har ventet længe nok på en ny mole")
    expect(page.get_by_alt_text("Page 1")).not_to_have_js_property("naturalWidth", 0)
    assert "hemmelighed" not in page.content()

    page.get_by_role("link", name="Birte Holmskov").click()
    expect(page.locator(".chart rect title")).to_have_text(["2018-01: 1 for", "2018-03: 1 against"])


def test_keywords_rescore_pasted_text_without_page_load(page):
    page.goto("/select")
    page.get_by_label("Paste a text").fill(f"Renten stiger igen. Solen skinner {HTML_INJECTION}.\nBanken hæver renten.")
    page.get_by_role("button", name="Score").click()
    page.wait_for_url("**/select/*")
    page.evaluate("window.isSamePage = true")
    page.get_by_label("Keywords").fill("banken renten")
    expect(page.locator("#best li")).to_have_text(["1.00 Banken hæver renten.", "0.50 Renten stiger igen."])
    expect(page.locator(".heatmap .heat0")).to_have_text(f"Solen skinner {HTML_INJECTION}.")
    assert page.evaluate("window.isSamePage")


def test_keyboard_decisions_are_applied_by_next_run_and_can_be_reverted_after_it(page, lake):
    page.goto("/label/stance/audit?target=national_policy&source=news")
    first_quote = page.locator("#quote").inner_text()
    press_and_navigate(page, "1")
    press_and_navigate(page, "u")
    expect(page.locator("#quote")).to_have_text(first_quote)
    press_and_navigate(page, "2")
    second_quote = page.locator("#quote").inner_text()
    press_and_navigate(page, "o")
    expect(page.get_by_text(second_quote, exact=True)).to_have_count(0)

    page.goto("/?words=mole")
    page.locator(".quote > a").click()
    page.wait_for_url("**/quotes/*")
    page.evaluate("""() => {
        const text = document.querySelector("[data-offset]").firstChild, start = text.data.indexOf("Byrådet");
        getSelection().setBaseAndExtent(text, start, text, start + 7);
    }""")
    expect(page.locator("[name=words]")).to_have_value("Byrådet")
    press_and_navigate(page, "e")
    page.keyboard.press("n")
    page.locator("[data-key=n]").fill("Gorm Lyngvad (S)")
    expect(page.get_by_role("button", name="Correct")).to_be_enabled()
    press_and_navigate(page, "Enter")

    page.goto("/?speaker=tranbjerg")
    page.get_by_role("link", name="Aksel Tranbjerg").click()
    page.get_by_role("button", name="Merge into").click()
    expect(page.get_by_role("status")).to_contain_text("Saved")
    merged_speaker_url = page.url

    run_job(lake)
    labels_sql = "select text, label, is_audit from labels join quotes using (quote_id) where origin = 'human'"
    assert query_lake(lake, labels_sql) == [(first_quote, "against", True)]
    assert query_lake(lake, "select text from quotes where is_off_topic") == [(second_quote,)]
    assert query_lake(lake, "select speaker_name, employer from quotes where text like '%mole'") == [
        ("Gorm Lyngvad", "Byrådet")
    ]
    assert query_lake(lake, "select speaker_name from quotes where text like '%skole'") == [("Aksel Tranberg",)]
    page.goto("/?speaker=lyngvad")
    expect(page.locator("#total")).to_contain_text("1 quote,")

    page.goto("/label/stance/audit?target=national_policy&source=news")
    for expected_quote in (second_quote, first_quote):
        press_and_navigate(page, "u")
        expect(page.locator("#quote")).to_have_text(expected_quote)
    page.goto(merged_speaker_url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Aksel Tranberg")
    expect(page.locator(".decision")).to_contain_text("Aksel Tranbjerg merged into Aksel Tranberg")
    page.get_by_role("button", name="Split").click()
    expect(page.locator(".decision")).to_contain_text("Aksel Tranbjerg split off")


def test_dossier_is_reviewed_by_keyboard_and_mouse_and_exported(page, lake):
    def drag_across(annotation, start, end):
        bounds = annotation.bounding_box()
        page.mouse.move(bounds["x"] + start * bounds["width"], bounds["y"] + 2)
        page.mouse.down()
        page.mouse.move(bounds["x"] + end * bounds["width"], bounds["y"] + bounds["height"] - 2, steps=3)
        page.mouse.up()

    def press_and_wait_for_decision(key):
        with page.expect_response(lambda response: response.request.redirected_from):
            press_again(page, key)

    page.goto("/review")
    page.get_by_role("link", name="Kwikstaartbrug").click()
    expect(page.get_by_role("button", name="Export redacted PDF")).to_be_disabled()
    page.get_by_role("link", name="Memo over de nieuwe brug").click()
    expect(page.locator("#selection")).to_have_text(ADVICE)
    press_and_wait_for_decision("?")
    set_author(page, "bob")

    page.goto("/review")
    page.locator("#second-opinions").get_by_role("link", name=ADVICE).click()
    expect(page.locator("#selection")).to_contain_text(ADVICE)
    press_and_wait_for_decision("[")
    expect(page.locator(".annotation.redacted")).to_contain_text([FACT, ADVICE])
    drag_across(page.locator(".annotation", has_text="Het bestek"), 0.14, 0.2)
    expect(page.locator(".annotation.words.redacted")).to_contain_text("bestek (5.1.2e")
    press_and_wait_for_decision("u")
    expect(page.locator(".annotation.words.redacted")).to_have_count(0)
    page.locator("[name=tool]").select_option("box")
    drag_across(page.locator(".annotation", has_text="Het bestek"), 0.83, 1)
    expect(page.locator(".annotation", has_text="A drawn box")).to_have_count(1)
    page.keyboard.press("t")
    page.keyboard.type("kroonvogel")
    page.keyboard.press("Enter")
    expect(page.locator("#term-hits")).to_contain_text("Kroonvogel")
    press_and_wait_for_decision("Enter")
    expect(page.locator(".annotation.words.redacted")).to_contain_text("Kroonvogel")

    while page.locator("#progress").count():
        page.reload()
        while not page.locator("#progress b").inner_text().startswith("0 "):
            progress_before = page.locator("#progress b").inner_text()
            press_and_wait_for_decision("r")
            expect(page.locator("#progress b")).not_to_have_text(progress_before)
        press_and_navigate(page, "n")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export redacted PDF").click()

    text = extract_text_layer(download.value.path().read_bytes())
    assert "bestek" in text and "zwaluwtoren" in text
    assert not [word for word in ("offerte", "kwikstaartbrug", "balie", "kroonvogel") if word in text]
    assert not DecisionLog(lake).get_active_decisions()
