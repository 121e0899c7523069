"""A Hugging Face hub, played on loopback, that has the files of the default model and refuses all others."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from progressive.backends.defaults import LOCAL_MODEL

COMMIT = "a" * 40
WEIGHTS = "model.safetensors"


class Hub(ThreadingHTTPServer):
    """`faults` says what befalls each request for the weights in turn. `starts` has where each began."""

    def __init__(self, folder, home):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {path.name: path.read_bytes() for path in folder.iterdir()}
        self.fetched, self.faults, self.starts = set(), [], []
        self.refusal, self.page = 403, b""
        self.go_on = threading.Event()
        self.cache = home / "hub"
        self.variables = {
            "HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}",
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(self.cache),
            "HF_HUB_OFFLINE": "0",
            "HF_TOKEN": "",
        }

    @property
    def kept(self):
        """The bytes of unfinished downloads."""
        return sum(path.stat().st_size for path in self.cache.rglob("*.partial"))


@contextmanager
def playing_hub(folder, home):
    with Hub(folder, home) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.go_on.set()
        hub.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, files = urlsplit(self.path).path, self.server.files
        name = path.rpartition("/")[2]
        if LOCAL_MODEL not in path:
            self._send(self.server.refusal, self.server.page)
        elif "/tree/" in path:
            rows = [{"type": "file", "path": name, "size": len(files[name]), "oid": "0"} for name in files]
            self._send(200, json.dumps(rows).encode())
        elif path.startswith("/api/"):
            self._send(200, json.dumps({"id": LOCAL_MODEL, "sha": COMMIT}).encode())
        else:
            self.server.fetched.add(name)
            if name == WEIGHTS and self.command == "GET":
                self._send_weights(files[name])
            else:
                self._send(200, files[name])

    do_HEAD = do_GET

    def _send_weights(self, whole):
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        self.server.starts.append(start)
        rest = whole[start:]
        match self.server.faults.pop(0) if self.server.faults else None:
            case "drop":
                self._send(206, rest, stop=len(rest) // 2)
            case "stall":
                self._send(206, rest, stop=len(rest) // 2)
                self.server.go_on.wait()
            case "ignore the range":
                self._send(200, whole)
            case "damage":
                self._send(206, rest[::-1])
            case "filter":
                self._send(200, b"<html><p>This site is blocked</p></html>")
            case "outage":
                self._send(503, b"")
            case None:
                self._send(206, rest)

    def _send(self, status, body, stop=None):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.end_headers()
        if self.command == "GET":
            with suppress(OSError):
                self.wfile.write(body[:stop])

    def log_message(self, *args):
        pass
