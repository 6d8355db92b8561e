"""A stand-in for an OpenAI-compatible endpoint, on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class HttpReply:
    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class ReceivedRequest:
    body: dict
    headers: dict = field(default_factory=dict)

    @property
    def system_prompt(self):
        return self.body["messages"][0]["content"]

    @property
    def fields(self):
        return json.loads(self.body["messages"][1]["content"])

    @property
    def labels(self):
        return self.body["response_format"]["json_schema"]["schema"]["properties"]["label"]["enum"]


def build_completion(label=None, evidence="", **message):
    """Return a chat completion that answers `label`. `message` overrides the fields of its message."""
    content = json.dumps({"evidence": evidence, "label": label})
    return {
        "model": "stand-in-2026",
        "choices": [{"message": {"role": "assistant", "content": content} | message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10},
    }


@contextmanager
def serve_llm(respond):
    """Yield a server with `base_url` and `requests`. `respond` maps a ReceivedRequest to a completion or HttpReply."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(request := ReceivedRequest(body, dict(self.headers)))
            reply = server.respond(request)
            reply = reply if isinstance(reply, HttpReply) else HttpReply(body=reply)
            content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            with suppress(ConnectionError):  # The client may have timed out.
                self.send_response(reply.status)
                headers = {"Content-Type": "application/json", "Content-Length": len(content), "retry-after-ms": 1}
                for name, value in (headers | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.respond, server.requests = respond, []
        server.base_url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
