import shutil
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright
from waitress import create_server

from quote_lake.storage.lake import Lake
from quote_lake.workbench.app import create_app
from tests.support.workbench import create_client
from tests.support.workbench_inbox import build_template_lake

OFFLINE_CHROMIUM_ARGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def template_lake(tmp_path_factory):
    return build_template_lake(tmp_path_factory.getbasetemp())


@pytest.fixture
def lake(template_lake, tmp_path):
    return Lake.from_home(shutil.copytree(template_lake.home, tmp_path / "lake", symlinks=True))


@pytest.fixture
def client(lake):
    return create_client(lake)


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE_CHROMIUM_ARGS)


@pytest.fixture
def app(lake):
    return create_app(lake)


@pytest.fixture
def page(anonymous_page, app):
    """Open a tab that has the token's cookie and the name "ann"."""
    anonymous_page.request.post(f"/name?token={app.config['ACCESS_TOKEN']}", form={"name": "ann"}, max_redirects=0)
    return anonymous_page


@pytest.fixture
def anonymous_page(browser, app):
    """Open a tab on the workbench. The test fails on a script error, a dialog or a request to another host."""
    server = create_server(app, host="127.0.0.1", port=0)
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    base_url, errors = f"http://127.0.0.1:{server.effective_port}", []
    tab = browser.new_page(base_url=base_url, viewport={"width": 1280, "height": 1200})
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("dialog", lambda dialog: errors.append(dialog.message))
    tab.on("request", lambda request: request.url.startswith(base_url) or errors.append(request.url))
    yield tab
    tab.close()
    server.trigger.pull_trigger(server.close)
    thread.join(5)
    assert not errors
