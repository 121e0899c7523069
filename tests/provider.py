"""A real HTTP server on loopback that plays an OpenAI-compatible provider and its faults.

    with Provider() as provider:
        provider.script("a reply", Refuse(503, "Down"), Stall("half a rep"))

Each chat request takes the next reply. With none left it gets `provider.default`: a refusal, unless a test
sets another. A reply may also be a function from the request's JSON body to a reply.
"""

import json
import re
import select
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def word_chunks(text):
    return [chunk(content=word) for word in re.findall(r"\s*\S+|\s+", text)]


@dataclass
class Stream:
    """A word at a time, `delay` seconds apart."""

    text: str
    delay: float = 0.0
    finish_reason: str | None = "stop"

    def play(self, handler, body):
        if not body.get("stream"):
            return Whole(self.text, self.finish_reason).play(handler, body)
        chunks = [chunk(role="assistant", content=""), *word_chunks(self.text), chunk(self.finish_reason)]
        if body.get("stream_options"):
            chunks.append({"choices": [], "usage": USAGE})
        return Chunks([*chunks, "[DONE]"], self.delay).play(handler, body)


@dataclass
class Chunks:
    """Exactly these events, then a clean end of the body."""

    chunks: list
    delay: float = 0.0

    def play(self, handler, body):
        handler.send_events(self.chunks, self.delay)
        handler.wfile.write(b"0\r\n\r\n")


@dataclass
class Whole:
    """One JSON body, as from a server that ignores `stream`."""

    text: str | None
    finish_reason: str | None = "stop"

    def play(self, handler, body):
        choice = {"message": {"role": "assistant", "content": self.text}, "finish_reason": self.finish_reason}
        handler.send_body(200, json.dumps({"choices": [choice], "usage": USAGE}, indent=1))


@dataclass
class Refuse:
    status: int
    message: str = "Refused."
    headers: dict = field(default_factory=dict)
    code: str | None = None

    def play(self, handler, body):
        error = {"error": {"message": self.message, "code": self.code}}
        handler.send_body(self.status, json.dumps(error), self.headers)


@dataclass
class RefuseInList:
    """As Gemini does."""

    status: int
    message: str
    details: tuple = ()

    def play(self, handler, body):
        error = {"code": self.status, "message": self.message, "details": self.details}
        handler.send_body(self.status, json.dumps([{"error": error}]))


@dataclass
class Page:
    """A web page, as from a wrong address or a school's proxy."""

    status: int = 200

    def play(self, handler, body):
        handler.send_body(self.status, "<html>\n<p>Sign in</p>\n</html>", {"Content-Type": "text/html"})


@dataclass
class Cut:
    """Some text, then the connection drops."""

    text_before: str = ""

    def play(self, handler, body):
        handler.send_events(word_chunks(self.text_before))


@dataclass
class Stall:
    """Some text, then silence until either side closes. With no text, not even the headers come."""

    text_before: str = ""

    def play(self, handler, body):
        provider = handler.server.provider
        if self.text_before:
            handler.send_events(word_chunks(self.text_before))
        while not provider.closed.is_set():
            if select.select([handler.connection], [], [], 0.05)[0]:
                provider.hung_up.set()
                return


class Provider:
    """`requests` and `headers` list what each chat request held; `paths` lists every request.

    Each of `models` is a name, or its fields in the server's list.
    """

    def __init__(self, models=("test-model",)):
        self.models = list(models)
        self.default = Refuse(400, "The test scripted no more replies.")
        self.server_name = "test"
        self.requests = []
        self.headers = []
        self.paths = []
        self.hung_up = threading.Event()
        self.closed = threading.Event()
        self._replies = deque()
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *replies):
        self._replies.extend(replies)

    def take(self, body, headers):
        with self._lock:
            self.requests.append(body)
            self.headers.append(headers)
            reply = self._replies.popleft() if self._replies else self.default
        if callable(reply):
            reply = reply(body)
        return Stream(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        provider = self.server.provider
        provider.paths.append(self.path)
        if self.path != "/v1/models":
            return Refuse(404, "Not found.").play(self, {})
        rows = ({"id": model} if isinstance(model, str) else model for model in provider.models)
        models = [{"object": "model", "owned_by": "test", **row} for row in rows]
        return self.send_body(200, json.dumps({"object": "list", "data": models}))

    def do_POST(self):
        provider = self.server.provider
        provider.paths.append(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        known = self.path == "/v1/chat/completions"
        reply = provider.take(body, self.headers) if known else Refuse(404, "Not found.")
        with suppress(ConnectionError):
            reply.play(self, body)

    def send_head(self, status, headers):
        self.send_response(status)
        for name, value in {"Connection": "close", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def send_body(self, status, text, headers=None):
        data = text.encode()
        self.send_head(
            status, {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}
        )
        self.wfile.write(data)

    def send_events(self, chunks, delay=0.0):
        self.send_head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for item in chunks:
            text = item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
            data = f"data: {text}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
            if self.server.provider.closed.wait(delay):
                return

    def version_string(self):
        return self.server.provider.server_name

    def log_message(self, *args):
        pass
