"""Serve the workbench with Waitress."""

import logging
from contextlib import suppress
from threading import Thread

from waitress import create_server

from quote_lake.core.errors import LakeError
from quote_lake.storage.lake import Lake
from quote_lake.workbench.app import MAX_UPLOAD_BYTES, create_app
from quote_lake.workbench.security import format_token_query
from quote_lake.workbench.state import AppState

logger = logging.getLogger(__name__)


def serve_workbench(lake: Lake, port: int | None = None) -> None:
    app = create_app(lake)
    state: AppState = app.extensions["app_state"]
    host, port = state.settings.host, state.settings.port if port is None else port
    try:
        # Waitress rejects requests far above the upload limit; closer to it, the app returns its own error page.
        max_request_bytes = 5 * MAX_UPLOAD_BYTES
        server = create_server(app, host=host, port=port, threads=8, max_request_body_size=max_request_bytes)
    except (OSError, ValueError) as error:
        raise LakeError(f"cannot listen on {host}, port {port}: {error}") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    Thread(target=state.run_cache_warmer, daemon=True).start()
    port = getattr(server, "effective_port", port)
    token_query = format_token_query(app.config["ACCESS_TOKEN"])
    logger.info(f"The workbench is at http://{f'[{host}]' if ':' in host else host}:{port}{token_query}")
    with suppress(KeyboardInterrupt):
        server.run()
