"""What the back end and the model's process say to each other, pickled over a pair of pipes."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from progressive.backends.base import Likelihood, Message, ModelInfo, Progress, Reply, Request

LOAD_JOB = 0
_SECRETS = ("OPENAI_", "DATABASE_URL", "REDIS_URL", "PROGTUTOR_SECRET", "DJANGO_SECRET")


@dataclass(frozen=True)
class Load:
    """`device` is "cpu", "cuda", "mps", or empty for the best one. `fast` allows the 4-bit engine."""

    name: str
    cache_dir: Path
    device: str = ""
    fast: bool = True
    adapter: Path | None = None


@dataclass(frozen=True)
class Write:
    request: Request
    max_tokens: int
    count: int
    can_wait: bool = False


@dataclass(frozen=True)
class Score:
    messages: tuple[Message, ...]
    texts: tuple[str, ...]
    can_wait: bool = False


@dataclass(frozen=True)
class Cancel:
    pass


@dataclass(frozen=True)
class Done:
    result: ModelInfo | tuple[Reply, ...] | tuple[Likelihood, ...]


@dataclass(frozen=True)
class Failed:
    message: str


Order = Load | Write | Score | Cancel
Update = str | Progress | Done | Failed


def send(pipe: IO[bytes], item: object) -> None:
    pipe.write(pickle.dumps(item))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[Any]:
    """Each item, until the other side is gone."""
    while True:
        try:
            yield pickle.load(pipe)
        except (EOFError, OSError, pickle.UnpicklingError):
            return


def spawn(module: str, log: IO[bytes] | None = None) -> subprocess.Popen[bytes]:
    """Start a fresh interpreter that holds no secrets and that the terminal's Ctrl-C does not reach."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_SECRETS)}
    environment |= {
        "PYTHONPATH": os.pathsep.join(path for path in sys.path if path),
        "PYTHONUTF8": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "ORT_DISABLE_TELEMETRY": "1",
        "TOKENIZERS_PARALLELISM": "false",
    }
    apart: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=environment,
        **apart,
    )


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """In the child: move the pipes off the standard streams, where libraries print."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def exit_with_parent(incoming: IO[bytes]) -> None:
    """In a child that has had its last order: end when the parent does, however that happens."""

    def watch() -> None:
        incoming.read()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
