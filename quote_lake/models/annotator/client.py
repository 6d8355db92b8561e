"""Send requests to the OpenAI-compatible endpoint: concurrently, within a budget, and each only once."""

import os
import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING

from quote_lake.core.logging import track_progress
from quote_lake.models.annotator.prompts import Request
from quote_lake.models.annotator.responses import MALFORMED, Response, parse_completion
from quote_lake.models.annotator.store import ResponseStore
from quote_lake.settings.llm import LlmSettings
from quote_lake.storage.lake import Lake

if TYPE_CHECKING:
    import openai

MAX_RETRIES = 3
"""How often the client library retries a 429, a 5xx or a timeout, with exponential backoff or after Retry-After."""
MAX_CONSECUTIVE_FAILURES = 8
FATAL_STATUS_HINTS = {
    401: "check llm.api_key_env",
    403: "check llm.api_key_env",
    404: "check llm.base_url and llm.model",
}
PLACEHOLDER_API_KEY = "none"
"""Without a key, the client library would send OPENAI_API_KEY to any endpoint."""


class Annotator:
    """The endpoint of `settings` with the request budget of one run. Pass `Lake.review` for unreleased text."""

    def __init__(self, lake: Lake, settings: LlmSettings) -> None:
        self.settings, self.store = settings, ResponseStore(lake, settings.model)
        self.request_count = 0
        """The number of HTTP requests sent, including retries."""
        self.stop_reason: str | None = None
        """Why no more requests are sent in this run, if the endpoint is unusable."""
        self._consecutive_failure_count = 0
        self._lock = Lock()
        self._api_key = os.environ.get(settings.api_key_env or "", "").strip()
        if lake.is_review and not settings.is_loopback:
            self.stop_reason = "text from inbox/review is sent only to an llm.base_url on loopback"
        elif settings.api_key_env and not re.fullmatch("[!-~]+", self._api_key):
            # The setting's value is not shown, because users paste the key itself there.
            self.stop_reason = "the environment variable that llm.api_key_env names does not hold an API key"

    @property
    def remaining_budget(self) -> int:
        is_usable = self.settings.base_url and not self.stop_reason
        return self.settings.max_requests - self.request_count if is_usable else 0

    def ask_questions(self, requests: Sequence[Request]) -> list[Response | None]:
        """Return the response to each of `requests`, or None if there is no endpoint or no budget left for it.

        Requests without a stored answer are sent in order, and each response is committed as it arrives. A failure
        does not raise: it is a `Response` without a label.
        """
        histories = self.store.get_histories()
        unique_requests = {request.key: request for request in requests}
        pending = [
            request for key, request in unique_requests.items() if not (key in histories and histories[key].is_final)
        ]
        if pending := pending[: self.remaining_budget]:
            self._send_requests(pending)
            histories = self.store.get_histories()
        return [histories[request.key].latest if request.key in histories else None for request in requests]

    def _send_requests(self, requests: list[Request]) -> None:
        import openai

        self.store.add_questions(request.question for request in requests)
        # A redirect or a proxy could take text that is meant for loopback to another host.
        http_client = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=not self.settings.is_loopback,
            event_hooks={"request": [self._charge_budget]},
        )
        client = openai.OpenAI(
            base_url=str(self.settings.base_url),
            api_key=self._api_key or PLACEHOLDER_API_KEY,
            timeout=self.settings.timeout,
            max_retries=MAX_RETRIES,
            http_client=http_client,
        )
        with client, ThreadPoolExecutor(self.settings.concurrency) as executor:
            try:
                results = executor.map(partial(self._send_and_store, client), requests)
                list(track_progress(results, "Annotating", len(requests)))
            except BaseException:
                self.stop_reason = "the run was interrupted"  # Requests in flight are still stored.
                raise

    def _send_and_store(self, client: openai.OpenAI, request: Request) -> None:
        """Send `request` and store the response. A malformed answer is retried once."""
        for _ in range(2):
            if not self.remaining_budget or not (response := self._send_request(client, request)):
                return
            with self._lock:
                self.store.add_responses([(request.key, response)])
                self._consecutive_failure_count = (self._consecutive_failure_count + 1) * response.is_transport_failure
                if self._consecutive_failure_count >= MAX_CONSECUTIVE_FAILURES and not self.stop_reason:
                    self.stop_reason = f"{MAX_CONSECUTIVE_FAILURES} consecutive requests failed: {response.failure}"
            if response.failure != MALFORMED:
                return

    def _send_request(self, client: openai.OpenAI, request: Request) -> Response | None:
        """Return the response to `request`, or None if the budget ran out first."""
        import openai

        body, start = request.build_body(self.settings), time.perf_counter()
        try:
            http_response = client.chat.completions.with_raw_response.create(
                model=body.pop("model"), messages=body.pop("messages"), extra_body=body
            )
        except openai.APIStatusError as error:
            return Response(failure=self._handle_status_error(error))
        except openai.APITimeoutError:
            return Response(failure=f"no response within llm.timeout = {self.settings.timeout:g} seconds")
        except openai.APIConnectionError:
            return Response(failure="cannot connect to llm.base_url")
        except openai.OpenAIError:
            return None
        response = parse_completion(http_response.content, request.question.labels, request.text)
        return replace(response, model=self.settings.model, latency_seconds=time.perf_counter() - start)

    def _handle_status_error(self, error: openai.APIStatusError) -> str:
        """Return a description of `error`, and stop the run's requests if they would all fail in the same way.

        The server's message is omitted, because it can repeat the API key or the text.
        """
        identifiers = [
            value
            for value in (error.code or error.type, error.param)
            if isinstance(value, str) and re.fullmatch(r"[a-z_.]{1,50}", value)
            if not (self._api_key and self._api_key in value)
        ]
        failure = " ".join([f"HTTP {error.status_code}", *identifiers])
        if hint := FATAL_STATUS_HINTS.get(error.status_code):
            self.stop_reason = f"{failure}: {hint}"
        return failure

    def _charge_budget(self, http_request: object) -> None:
        """Count an HTTP request that is about to be sent. The client library does not retry its own error class."""
        import openai

        with self._lock:
            if not self.remaining_budget:
                raise openai.OpenAIError("llm.max_requests is reached")
            self.request_count += 1
