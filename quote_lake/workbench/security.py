"""Access control and security headers."""

import os
import secrets
from hmac import compare_digest
from urllib.parse import urlencode, urlsplit

from flask import Flask, Response, after_this_request, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, MisdirectedRequest, Unauthorized

from quote_lake.core.errors import LakeError
from quote_lake.core.network import is_loopback
from quote_lake.settings.workbench import WorkbenchSettings

TOKEN_VARIABLE = "QUOTE_LAKE_TOKEN"
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_access_token(settings: WorkbenchSettings) -> str | None:
    """Return the token in `TOKEN_VARIABLE` or else a random one, or None if `settings` has a password."""
    return None if settings.password else os.environ.get(TOKEN_VARIABLE) or secrets.token_hex(24)


def format_token_query(token: str | None) -> str:
    """Return the path and query that follow the host in the printed address."""
    return f"/?{urlencode({'token': token})}" if token else ""


def is_page_navigation() -> bool:
    """Return True if a browser is loading a page, as opposed to a script's request or an image."""
    return request.method == "GET" and "text/html" in request.headers.get("Accept", "")


def install_security_hooks(app: Flask, settings: WorkbenchSettings) -> None:
    app.config["ACCESS_TOKEN"] = token = create_access_token(settings)
    allowed_hosts = {host.lower() for host in (*LOOPBACK_HOSTS, settings.host, *settings.host_names)}
    if not settings.password and (external_hosts := sorted(host for host in allowed_hosts if not is_loopback(host))):
        raise LakeError(
            f"The workbench shows confidential documents, so it is not served at "
            f"{external_hosts[0] or 'every address'} without a password. "
            "Set `password` under [workbench] in quote_lake.toml."
        )

    @app.before_request
    def check_request() -> ResponseReturnValue | None:
        # DNS rebinding: another site can resolve its name to this machine, and the browser lets it read responses.
        if urlsplit(f"//{request.host}").hostname not in allowed_hosts:
            raise MisdirectedRequest(
                f"Unknown host {request.host!r}: expected a loopback name or one of `host_names` in the settings."
            )
        if request.method not in ("GET", "HEAD") and _is_cross_site():
            raise Forbidden("Cross-site request rejected; nothing was changed.")
        if settings.password and not _has_valid_credentials(settings.password):
            challenge = WWWAuthenticate("basic", {"realm": "Quote Lake", "charset": "UTF-8"})
            raise Unauthorized("Enter your name and the workbench password.", www_authenticate=challenge)
        return _check_token(token) if token else None

    @app.after_request
    def add_security_headers(response: Response) -> Response:
        response.headers.update(SECURITY_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def _check_token(token: str) -> ResponseReturnValue | None:
    """Raise `Unauthorized` unless the query or the cookie holds `token`. A token in the query moves to the cookie."""
    # Browsers share cookies between ports, and each workbench has its own token.
    cookie_name = f"quote_lake_token_{urlsplit(f'//{request.host}').port or 80}"
    candidates = (request.args.get("token", ""), request.cookies.get(cookie_name, ""))
    if not any(compare_digest(candidate.encode(), token.encode()) for candidate in candidates):
        raise Unauthorized("Open the address that the workbench printed when it started, including its token.")
    if "token" not in request.args:
        return None

    @after_this_request
    def set_token_cookie(response: Response) -> Response:
        response.set_cookie(cookie_name, token, httponly=True, samesite="Lax")
        return response

    query = urlencode([(name, value) for name, value in request.args.items(multi=True) if name != "token"])
    return redirect(f"{request.base_url}?{query}".removesuffix("?"), 303) if is_page_navigation() else None


def _is_cross_site() -> bool:
    """Return True if the Sec-Fetch-Site or Origin header shows another origin.

    Browsers send at least one of them with every POST. Another port on this machine counts as another origin.
    """
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    return request.origin is not None and request.origin.partition("://")[2] != request.host


def _has_valid_credentials(password: str) -> bool:
    credentials = request.authorization
    return bool(
        credentials
        and credentials.username
        and compare_digest((credentials.password or "").encode(), password.encode())
    )
