"""Routes that ask for the name under which a user's decisions are stored."""

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from quote_lake.workbench.security import is_page_navigation
from quote_lake.workbench.state import AUTHOR_COOKIE, find_author, get_local_url, get_referrer_url, normalize_field

blueprint = Blueprint("author", __name__)
COOKIE_MAX_AGE_SECONDS = 365 * 24 * 3600
MAX_NAME_CHARS = 60


@blueprint.before_app_request
def require_author() -> str | None:
    """Show the name form in place of the first page that a browser opens."""
    if is_page_navigation() and not find_author() and request.blueprint != blueprint.name:
        return _render_form(request.full_path)
    return None


@blueprint.get("/name")
def show_form() -> str:
    return _render_form(get_referrer_url())


@blueprint.post("/name")
def set_author() -> ResponseReturnValue:
    name = normalize_field(request.form["name"])
    if not 0 < len(name) <= MAX_NAME_CHARS:
        abort(400, f"The name has {len(name)} characters: expected 1 to {MAX_NAME_CHARS}.")
    response = redirect(get_local_url(request.form.get("next", "")), 303)
    response.set_cookie(AUTHOR_COOKIE, name, COOKIE_MAX_AGE_SECONDS, httponly=True, samesite="Lax")
    return response


def _render_form(next_url: str) -> str:
    return render_template("author.html", next_url=next_url, max_name_chars=MAX_NAME_CHARS)
