"""A loopback stand-in for the vendors' paid APIs, to put behind their real SDKs.

def test_something(model_server):
    model_server.script = [failure(429, headers={"Retry-After": "1"})]  # used up first, in order
    model_server.respond = lambda request: says("B" if "Kathak" in request.prompt else "A")
    provider = model_server.open("openai:any")
"""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from evaluation.providers import Options, open_provider


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def parts(self):
        content = self.body["messages"][0]["content"]
        return [{"type": "text", "text": content}] if isinstance(content, str) else content

    @property
    def prompt(self):
        return "".join(part["text"] for part in self.parts if part["type"] == "text")

    @property
    def follows_up(self):
        return len(self.body["messages"]) > 1

    @property
    def images(self):
        """Each image's base64 data."""
        return [
            part["source"]["data"] if "source" in part else part["image_url"]["url"].partition(",")[2]
            for part in self.parts
            if part["type"] != "text"
        ]


@dataclass
class Response:
    """`body` is bytes, JSON-able data, or a function from the request to such data. None hangs up."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


def says(text, *, logprobs=None, stop="stop", refusal=None, delay=0):
    """A reply in the dialect of the route that was called. `stop` is "stop", "length" or "content_filter"."""

    def body(request):
        if request.path.endswith("/messages"):
            reasons = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
            return {
                "type": "message",
                "role": "assistant",
                "model": f"{request.body['model']}-001",
                "content": [] if text is None else [{"type": "text", "text": text}],
                "stop_reason": "refusal" if refusal else reasons[stop],
            }
        top = [{"token": token, "logprob": value} for token, value in (logprobs or {}).items()]
        wanted = top and request.body.get("logprobs")
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": text, "refusal": refusal},
            "finish_reason": stop,
            "logprobs": {"content": [{**top[0], "top_logprobs": top}]} if wanted else None,
        }
        return {"object": "chat.completion", "model": f"{request.body['model']}-001", "choices": [choice]}

    return Response(body, delay=delay)


def failure(status, message="Something went wrong.", *, headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body, time.monotonic())
        response = self.server.answer(request)
        if response.body is None:
            self.close_connection = True
            return
        data = response.body(request) if callable(response.body) else response.body
        content = data if isinstance(data, bytes) else json.dumps(data).encode()
        try:
            self.send_response(response.status)
            sent = {"Content-Type": "application/json", "Content-Length": len(content), **response.headers}
            for name, value in sent.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)
        except ConnectionError:
            # The client timed out or was killed, as some tests intend.
            self.close_connection = True

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """Speaks OpenAI's chat completions and Anthropic's messages. Use it in a `with` block."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = []
        self.respond = lambda request: says("A")
        self.requests = []
        self.most_at_once = 0
        self._active = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._providers = []

    def base_url(self, spec):
        return f"http://127.0.0.1:{self.server_port}{'/v1' if spec.startswith('openai') else ''}"

    def open(self, spec="openai:model", earlier=None, **options):
        self._providers.append(open_provider(spec, Options(base_url=self.base_url(spec), **options), earlier))
        return self._providers[-1]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            self._active += 1
            self.most_at_once = max(self.most_at_once, self._active)
            scripted = self.script.pop(0) if self.script else None
        response = scripted or self.respond(request)
        self._closing.wait(response.delay)
        with self._lock:
            self._active -= 1
        return response

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        for provider in self._providers:
            provider.close()
        self.shutdown()
        self.server_close()
