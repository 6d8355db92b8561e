"""Tests of the workbench's access control, security headers and server."""

import subprocess
import sys
from io import BytesIO
from urllib.request import ProxyHandler, build_opener

import pytest

from quote_lake.core.errors import LakeError
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.lake import Lake
from quote_lake.workbench.app import MAX_UPLOAD_BYTES, create_app
from tests.support.lakes import query_lake
from tests.support.workbench import create_client


def create_configured_client(lake, settings_toml):
    lake.settings_file.write_text(f"[workbench]\n{settings_toml}\n")
    return create_app(lake).test_client()


@pytest.mark.parametrize(
    ("host", "expected_status"),
    [
        ("localhost:8050", 200),
        ("127.0.0.1", 200),
        ("[::1]:8050", 200),
        ("other.example", 421),
        ("localhost.example", 421),
    ],
)
def test_only_loopback_hosts_are_accepted(client, host, expected_status):
    token = client.application.config["ACCESS_TOKEN"]
    assert client.get(f"/review?token={token}", headers={"Host": host}).status_code == expected_status


def test_every_path_requires_the_token_without_a_password(app, lake):
    client = app.test_client()
    other_token = create_app(lake).config["ACCESS_TOKEN"]
    for path in ("/", "/review", "/static/review.js", "/name", "/nothing"):
        for query in ("", "?token=", "?token=æ", f"?token={other_token}"):
            response = client.get(path + query)
            assert response.status_code == 401 and "Kwikstaartbrug" not in response.text
    assert client.post("/name", data={"name": "ann"}).status_code == 401


def test_browser_moves_token_to_cookie_and_asks_for_name_once(anonymous_page, app, lake):
    page = anonymous_page
    assert page.goto("/review").status == 401
    page.goto(f"/?words=mole&token={app.config['ACCESS_TOKEN']}")
    assert page.url.endswith("/?words=mole")
    ((quote_id,),) = query_lake(lake, "select min(quote_id) from quotes")
    assert page.request.post(f"/quotes/{quote_id}/off-topic").status == 400
    page.get_by_label("Your name").fill(" Søs  Holm ")
    page.get_by_role("button", name="Continue").click()
    page.locator(".quote > a").click()
    page.get_by_role("button", name="Off topic").click()
    page.get_by_role("status").wait_for()
    assert [decision.author for decision in DecisionLog(lake).get_active_decisions()] == ["Søs Holm"]


@pytest.mark.parametrize("url", ["//other.example/", "/\\other.example", "http://localhost.example/"])
def test_name_form_redirects_only_to_this_host(client, url):
    assert client.post("/name", data={"name": "ann", "next": url}).location == "/"


@pytest.mark.parametrize(
    ("headers", "is_accepted"),
    [
        ({"Sec-Fetch-Site": "same-origin"}, True),
        ({"Origin": "http://localhost"}, True),
        ({"Sec-Fetch-Site": "cross-site"}, False),
        ({"Sec-Fetch-Site": "same-site"}, False),
        ({"Origin": "http://localhost:3000"}, False),
        ({"Origin": "null"}, False),
    ],
)
def test_cross_site_post_is_rejected(client, lake, headers, is_accepted):
    ((quote_id,),) = query_lake(lake, "select min(quote_id) from quotes")
    response = client.post(f"/quotes/{quote_id}/off-topic", headers=headers)
    assert (response.status_code, bool(DecisionLog(lake).get_active_decisions())) == (
        (303, True) if is_accepted else (403, False)
    )


@pytest.mark.parametrize("setting", ["host = '0.0.0.0'", "host = ''", "host_names = ['lake.example']"])
def test_non_loopback_host_requires_password(lake, setting):
    with pytest.raises(LakeError, match="without a password"):
        create_configured_client(lake, setting)


def test_password_protects_all_paths_and_username_becomes_author(lake):
    client = create_configured_client(lake, "host_names = ['lake.example']\npassword = 'blåbærgrød'")
    for path in ("/", "/review", "/static/review.js", "/nothing"):
        assert client.get(path).status_code == client.get(path, auth=("ann", "wrong")).status_code == 401
    ((quote_id,),) = query_lake(lake, "select min(quote_id) from quotes")
    client.post(f"/quotes/{quote_id}/off-topic", auth=("ann", "blåbærgrød"), headers={"Host": "lake.example"})
    assert [decision.author for decision in DecisionLog(lake).get_active_decisions()] == ["ann"]


@pytest.mark.parametrize(
    "path", ["/static/../app.py", "/static/%2e%2e/app.py", "/documents/x/1.jpg", "/review/x", "/quotes/x"]
)
def test_path_traversal_and_unknown_ids_return_404(client, path):
    assert client.get(path).status_code == 404


def test_security_headers_forbid_caching_framing_and_external_scripts(client):
    headers = client.get("/review").headers
    assert headers["Cache-Control"] == "no-store"
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(headers["Content-Security-Policy"].split("; "))


def test_oversized_upload_error_names_the_limit(client):
    response = client.post("/select", data={"file": (BytesIO(b"x" * MAX_UPLOAD_BYTES), "long.txt")})
    assert response.status_code == 413 and b"20 MB" in response.data


def test_command_serves_empty_lake_with_instructions(tmp_path):
    command = [sys.executable, "-m", "quote_lake", "workbench", "--port", "0", "--home", Lake.from_home(tmp_path).home]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            base_url, token_query = server.stderr.readline().split()[-1].rsplit("/", 1)
            assert base_url.startswith("http://127.0.0.1:")
            assert b"No dossier yet" in build_opener(ProxyHandler({})).open(f"{base_url}/review{token_query}").read()
        finally:
            server.kill()  # In a background job, Dagster leaves SIGTERM ignored, which child processes inherit.
    assert b"quote-lake run" in create_client(Lake.from_home(tmp_path)).get("/").data
