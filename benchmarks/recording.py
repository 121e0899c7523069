"""A back end that keeps every reply and score, so that a benchmark resumes and nothing is computed twice."""

import argparse
import hashlib
import json
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from progressive.backends.base import Likelihood, Listener, Message, ModelInfo, Reply, Request
from progressive.backends.local.backend import LocalBackend
from progressive.evaluation.measure import Method, measure
from progressive.evaluation.outcome import Outcome
from progressive.evaluation.rows import Row
from progressive.prompts import arithmetic_examples
from progressive.records import from_json, to_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--keep", type=Path, default=Path("replies"), help="the folder of kept replies")
    parser.add_argument("--minutes", type=float, help="ask the model nothing new after this long")


class OutOfTime(Exception):
    """What was computed is kept. The same command goes on from there."""


class _Measuring(threading.local):
    """Of the question that this thread has in hand."""

    def __init__(self) -> None:
        self.drawn = Counter[str]()
        self.seconds = 0.0


class Recording:
    """The n-th sample of a request is the same in every set-up that asks for it."""

    reply_tokens = LocalBackend.reply_tokens

    def __init__(self, model: str, folder: Path, minutes: float | None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._now = _Measuring()
        self._model = model
        self._local = LocalBackend(model)
        self._path = folder / f"{model.replace('/', '--')}.jsonl"
        self._deadline = None if minutes is None else time.monotonic() + 60 * minutes
        self._warm: set[tuple[Message, ...]] = set()
        self._kept: dict[str, dict[str, Any]] = {}
        if self._path.exists():
            for line in self._path.read_text(encoding="utf-8").splitlines():
                with suppress(ValueError):  # An interruption can cut a line short.
                    entry = json.loads(line)
                    self._kept[entry["key"]] = entry

    def measure(self, row: Row, method: Method) -> Outcome:
        """Its seconds are what the replies and scores cost when they were first computed."""
        self._now.drawn.clear()
        self._now.seconds = 0.0
        outcome = measure(row, method, self, Listener())
        return replace(outcome, cost=replace(outcome.cost, seconds=self._now.seconds))

    def prepare(self, listener: Listener) -> ModelInfo:
        return ModelInfo(self._model, "recorded")

    def generate(self, request: Request, listener: Listener) -> Reply:
        return self.sample(request, 1, listener)[0]

    def sample(self, request: Request, count: int, listener: Listener) -> tuple[Reply, ...]:
        name = _digest(to_json(request))
        start = self._now.drawn[name]
        self._now.drawn[name] += count
        keys = [f"{name}-{n if request.temperature else 0}" for n in range(start, start + count)]
        if missing := [key for key in keys if key not in self._kept]:
            self._ready(request.messages, listener)
            for key, reply in zip(missing, self._local.sample(request, len(missing), listener), strict=True):
                self._keep(key, to_json(reply))
        self._now.seconds += sum(self._kept[key]["seconds"] for key in keys)
        return tuple(from_json(Reply, self._kept[key]) for key in keys)

    def score(
        self, messages: tuple[Message, ...], texts: Sequence[str], listener: Listener
    ) -> tuple[Likelihood, ...]:
        keys = [_digest([*map(to_json, messages), text]) for text in texts]
        for key, text in zip(keys, texts, strict=True):
            if key not in self._kept:
                self._ready(messages, listener)
                started = time.perf_counter()
                (likelihood,) = self._local.score(messages, [text], listener)
                self._keep(key, to_json(likelihood) | {"seconds": time.perf_counter() - started})
        self._now.seconds += sum(self._kept[key]["seconds"] for key in keys)
        return tuple(from_json(Likelihood, self._kept[key]) for key in keys)

    def close(self) -> None:
        self._local.close()

    def _ready(self, messages: tuple[Message, ...], listener: Listener) -> None:
        """Loading and the first reading of a prompt's examples are not timed, as in a running app."""
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise OutOfTime
        if messages[:1] not in self._warm:
            opening = (*messages[:-1][: 1 + 2 * len(arithmetic_examples())], Message("user", "?"))
            self._local.generate(Request(opening, max_tokens=1), listener)
            self._warm.add(messages[:1])

    def _keep(self, key: str, fields: dict[str, Any]) -> None:
        self._kept[key] = {"key": key, **fields}
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"\n{json.dumps(self._kept[key])}")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
