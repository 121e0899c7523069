"""One kind of question, and a model server that answers it at a fixed rate."""

import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

_QUESTION = "A farm packs {} crates with 29 eggs in each. Then 186 eggs break. How many eggs are left?"
_PROGRAM = """// Crates
const crates = {};
// Eggs in each crate
const perCrate = 29;
// Eggs that break
const broken = 186;
// Eggs packed
const packed = crates * perCrate;
// Eggs left
const answer = {} - broken;"""
_SLIP = "pakced"


def question_text(crates: int) -> str:
    return _QUESTION.format(crates)


def key(crates: int) -> str:
    return str(crates * 29 - 186)


def programs(crates: int) -> list[str]:
    """One for each round. A third of the questions begin with a program that does not run."""
    right = _PROGRAM.format(crates, "packed")
    return [right] if crates % 3 else [_PROGRAM.format(crates, _SLIP), right]


class StandIn(ThreadingHTTPServer):
    """`spent` has the seconds that each whole reply took."""

    request_queue_size = 100

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.words_a_second = 25.0
        self.spent: list[float] = []

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: StandIn
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        # A client may be killed at any moment.
        with suppress(ConnectionError, IndexError):
            started = time.monotonic()
            prompt = self.rfile.read(int(self.headers["Content-Length"])).decode()
            written = programs(int(re.findall(r"farm packs (\d+) crates", prompt)[-1]))
            reply = f"```javascript\n{written[-1 if _SLIP in prompt else 0]}\n```"
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for number, word in enumerate(re.findall(r"\s*\S+", reply), 1):
                time.sleep(max(0.0, started + number / self.server.words_a_second - time.monotonic()))
                self._send({"delta": {"content": word}})
            self.server.spent.append(time.monotonic() - started)
            self._send({"delta": {}, "finish_reason": "stop"})
            self.wfile.write(b"data: [DONE]\n\n")

    def _send(self, choice: dict[str, Any]) -> None:
        self.wfile.write(f"data: {json.dumps({'choices': [{'index': 0, **choice}]})}\n\n".encode())

    def log_message(self, *details: Any, **options: Any) -> None:
        pass
