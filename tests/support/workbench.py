"""Authenticated clients of the workbench."""

from playwright.sync_api import expect

from quote_lake.workbench.app import create_app


def create_client(lake, author="ann"):
    """Return a Flask test client that has the token's cookie and the name `author`."""
    app = create_app(lake)
    client = app.test_client()
    client.post("/name", query_string={"token": app.config["ACCESS_TOKEN"]}, data={"name": author})
    return client


def set_author(page, author):
    """Change the name in the browser of `page`, without navigating."""
    assert page.request.post("/name", form={"name": author}, max_redirects=0).status == 303


def press_again(page, key):
    """Press `key` once the review page no longer takes it for the second half of a double press."""
    page.wait_for_timeout(400)
    page.keyboard.press(key)


def press_and_navigate(page, key):
    """Press `key` once its control is enabled, and wait for the resulting navigation."""
    expect(page.locator(f"[data-key='{key}']:disabled")).to_have_count(0)
    with page.expect_navigation():
        page.keyboard.press(key)
