"""Serve the Data Docs, which are built when their index is requested."""

from flask import Blueprint, Response, send_from_directory

from quote_lake.reporting.data_docs import build_data_docs, get_data_docs_directory
from quote_lake.workbench.state import app_state

blueprint = Blueprint("data_docs", __name__, url_prefix="/data-docs")


@blueprint.get("/")
@blueprint.get("/<path:file_name>")
def serve_file(file_name: str = "index.html") -> Response:
    if file_name == "index.html":
        build_data_docs(app_state.lake)
    return send_from_directory(get_data_docs_directory(app_state.lake).resolve(), file_name)
