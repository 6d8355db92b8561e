"""State shared by all requests (the lake and its latest snapshot), and helpers for the current request."""

import re
import time
from contextlib import suppress
from io import BytesIO
from itertools import product
from threading import Lock
from typing import cast

from flask import Response, abort, current_app, request
from PIL.Image import Image
from werkzeug.local import LocalProxy

from quote_lake.core.errors import LakeError
from quote_lake.redaction.repository import DossierRepository
from quote_lake.settings.schema import Settings
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.lake import Lake
from quote_lake.text.decoding import normalize_newlines_and_accents
from quote_lake.workbench.services.questions import list_questions
from quote_lake.workbench.services.queues import LabelQueue
from quote_lake.workbench.services.semantic_search import SemanticRanker
from quote_lake.workbench.services.sentence_scoring import TextAnalysis, analyse_text
from quote_lake.workbench.services.snapshot import SnapshotReader

AUTHOR_COOKIE = "quote_lake_author"
SCREEN_PIXELS_PER_POINT = 2.0
POLL_INTERVAL_SECONDS = 5


class AppState:
    def __init__(self, lake: Lake) -> None:
        self.lake = lake.create_directories()
        settings = Settings.from_lake(lake)
        self.settings, self.model_settings = settings.workbench, settings.models
        self.dossier_repository = DossierRepository(lake)
        self.semantic_ranker = SemanticRanker(lake, settings.models)
        self.analyses: dict[str, TextAnalysis] = {}
        """The analyses of the most recent texts submitted to Select, by token."""
        self.decision_log = DecisionLog(lake)
        self.decision_lock = Lock()
        """Held between checking the log and adding to it, so that a repeated request is stored once."""
        self._snapshot: SnapshotReader | None = None
        self._lock = Lock()

    @property
    def snapshot(self) -> SnapshotReader:
        """The latest published snapshot. An older one closes once no request references it."""
        with self._lock:
            if not self._snapshot or self._snapshot.path != self.lake.published_file.resolve():
                self._snapshot = SnapshotReader(self.lake)
            return self._snapshot

    @property
    def has_models(self) -> bool:
        """Whether the lake has trained models. If not, the workbench must not download an encoder either."""
        return bool(self.snapshot.fetch_row("select 1 from model_scores limit 1"))

    def prefetch_queues(self) -> None:
        snapshot = self.snapshot
        snapshot.warmup_thread.join()
        for question, queue_name in product(list_questions(snapshot), ("informative", "audit")):
            LabelQueue(queue_name, question, None).prefetch_items(snapshot)

    def run_cache_warmer(self) -> None:
        """Poll indefinitely, and preload each newly published snapshot and dossier before a request needs it."""
        warmed_path = None
        while True:
            with suppress(LakeError):
                self.dossier_repository.list_dossiers()
                if self.snapshot.path != warmed_path:
                    warmed_path = self.snapshot.path
                    if self.has_models:
                        self.semantic_ranker.embed_query("anything")
                        analyse_text(self.lake, self.model_settings, "Any sentence will do.")
                    self.prefetch_queues()
            time.sleep(POLL_INTERVAL_SECONDS)


app_state = cast(AppState, LocalProxy(lambda: current_app.extensions["app_state"]))


def find_author() -> str:
    """Return the user's name, from their credentials or else their cookie, or "" if they have not given one."""
    credentials = request.authorization if app_state.settings.password else None
    return normalize_field((credentials and credentials.username) or request.cookies.get(AUTHOR_COOKIE, ""))


def get_author() -> str:
    return find_author() or abort(400, "Decisions are stored with your name. Reload the page to give it.")


def normalize_field(value: str) -> str:
    return " ".join(normalize_newlines_and_accents(value).split())


def get_referrer_url() -> str:
    return get_local_url(request.referrer or "")


def get_local_url(url: str) -> str:
    """Return `url` if it is on this host, else "/"."""
    return url if re.match(rf"(https?://{re.escape(request.host)})?/(\w|\?|$)", url) else "/"


def send_image(image: Image) -> Response:
    image.save(content := BytesIO(), "JPEG", quality=85)
    return Response(content.getvalue(), mimetype="image/jpeg")
