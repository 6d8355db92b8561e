"""The workbench as a WSGI application."""

import secrets

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, MisdirectedRequest, RequestEntityTooLarge, Unauthorized

from quote_lake.core.errors import LakeError
from quote_lake.storage.lake import Lake
from quote_lake.workbench.routes import (
    annotator,
    author,
    corrections,
    data_docs,
    explore,
    history,
    label,
    review,
    select,
)
from quote_lake.workbench.security import install_security_hooks
from quote_lake.workbench.state import AppState, app_state, find_author, get_referrer_url

MAX_UPLOAD_BYTES = 20 * 2**20


def create_app(lake: Lake) -> Flask:
    app = Flask(__name__)
    app.extensions["app_state"] = state = AppState(lake)
    install_security_hooks(app, state.settings)
    app.config.update(
        SECRET_KEY=secrets.token_bytes(),
        SESSION_COOKIE_NAME="quote_lake_notices",
        SESSION_COOKIE_SAMESITE="Strict",
        MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_UPLOAD_BYTES,
    )
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        app_state=app_state,
        find_author=find_author,
        get_referrer_url=get_referrer_url,
        max_upload_bytes=MAX_UPLOAD_BYTES,
    )
    for routes in (annotator, author, explore, corrections, select, label, history, review, data_docs):
        app.register_blueprint(routes.blueprint)

    @app.errorhandler(LakeError)
    def handle_lake_error(error: LakeError) -> ResponseReturnValue:
        heading = "Nothing to show yet" if request.method == "GET" else "That did not work"
        return render_template("error.html", heading=heading, cause=error), 409

    @app.errorhandler(HTTPException)
    def handle_http_error(error: HTTPException) -> ResponseReturnValue:
        if isinstance(error, MisdirectedRequest | Unauthorized):
            return error  # error.html would reveal the user's name to an unauthenticated client.
        is_too_large = isinstance(error, RequestEntityTooLarge)
        cause = f"The limit for an upload is {MAX_UPLOAD_BYTES // 2**20} MB." if is_too_large else error.description
        return render_template("error.html", heading=error.name, cause=cause), error.code or 500, error.get_headers()

    return app
