"""A model on this computer. It loads once, in a process of its own, which is restarted if it dies."""

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_cache_path

from progressive.backends.base import (
    Cancelled,
    Likelihood,
    Listener,
    Message,
    ModelInfo,
    ModelUnavailable,
    Progress,
    Reply,
    Request,
)
from progressive.backends.defaults import LOCAL_MODEL
from progressive.backends.local.machine import smaller_model_advice
from progressive.backends.local.packages import require_local_model
from progressive.backends.local.process import ModelProcess, ProcessDied
from progressive.backends.local.protocol import Load, Order, Score, Write

_RESTARTS = 2
T = TypeVar("T")


class LocalBackend:
    """`device` defaults to PROGTUTOR_DEVICE, then to the best. Without `fast`, a CPU uses transformers."""

    reply_tokens = 768

    def __init__(
        self,
        name: str,
        cache_dir: Path | None = None,
        *,
        device: str = "",
        fast: bool = True,
        adapter: str = "",
    ) -> None:
        self._load = Load(
            name=name.strip() or LOCAL_MODEL,
            cache_dir=cache_dir or user_cache_path("progtutor", appauthor=False) / "models",
            device=device or os.environ.get("PROGTUTOR_DEVICE", "").strip().lower(),
            fast=fast,
            adapter=Path(adapter).absolute() if adapter else None,
        )
        self._lock = threading.Lock()
        self._process: ModelProcess | None = None
        self._closings = 0

    @property
    def pid(self) -> int | None:
        """The model's process, once started."""
        return self._process.pid if self._process else None

    @property
    def busy(self) -> bool:
        """Whether it is loading, or has a call to answer."""
        process = self._process
        return process is not None and process.busy

    def prepare(self, listener: Listener) -> ModelInfo:
        return self._with_process(lambda process: process.wait_until_loaded(listener), listener)

    def generate(self, request: Request, listener: Listener) -> Reply:
        return self.sample(request, 1, listener)[0]

    def sample(self, request: Request, count: int, listener: Listener) -> tuple[Reply, ...]:
        order = Write(request, request.max_tokens or self.reply_tokens, count, listener.can_wait)
        return cast("tuple[Reply, ...]", self._call(order, listener))

    def score(
        self, messages: tuple[Message, ...], texts: Sequence[str], listener: Listener
    ) -> tuple[Likelihood, ...]:
        return cast(
            "tuple[Likelihood, ...]", self._call(Score(messages, tuple(texts), listener.can_wait), listener)
        )

    def close(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            self._closings += 1
        if process:
            process.stop()

    def _call(self, order: Order, listener: Listener) -> object:
        def work(process: ModelProcess) -> object:
            process.wait_until_loaded(listener)
            return process.call(order, listener)

        return self._with_process(work, listener)

    def _with_process(self, work: Callable[[ModelProcess], T], listener: Listener) -> T:
        closings = self._closings
        last_words = ""
        for attempt in range(1 + _RESTARTS):
            if listener.cancel.is_set():
                raise Cancelled
            with self._lock:
                if closings != self._closings:
                    raise ModelUnavailable("The local model was shut down. Try again.")
                if self._process is None or not self._process.usable:
                    require_local_model("Choose a model server in Settings.")
                    self._process = ModelProcess(self._load)
                process = self._process
            if attempt:
                listener.on_progress(Progress("The local model stopped, and is starting again."))
            try:
                return work(process)
            except ProcessDied as death:
                last_words = f" Its last message was: {death}" if str(death) else ""
        raise ModelUnavailable(
            "The local model keeps stopping, most likely for lack of memory. "
            f"{smaller_model_advice(self._load.name)}{last_words}"
        )
