"""The parent's handle on the process that holds the model."""

import itertools
import queue
import tempfile
import threading
from contextlib import suppress

from progressive.backends.base import Cancelled, Listener, ModelInfo, ModelUnavailable, Progress
from progressive.backends.local import protocol
from progressive.backends.local.protocol import LOAD_JOB, Cancel, Done, Failed, Load, Order, Update

_POLL_SECONDS = 0.05


class ProcessDied(Exception):
    """The message is the last line that the process printed, if any."""


class ModelProcess:
    """Loading starts at once and belongs to no caller, so it goes on when one of them cancels."""

    def __init__(self, load: Load) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed when the process ends)
        self._child = protocol.spawn("progressive.backends.local.worker", self._log)
        self._lock = threading.Lock()
        self._numbers = itertools.count(LOAD_JOB + 1)
        self._jobs: dict[int, queue.SimpleQueue[Update]] = {}
        self._loading: Update = Progress("Starting the local model.")
        self._settled = threading.Event()
        self._ended = threading.Event()
        self._last_words = ""
        self._send(LOAD_JOB, load)
        threading.Thread(target=self._listen, name="local-model", daemon=True).start()

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def usable(self) -> bool:
        return self._child.poll() is None and not isinstance(self._loading, Failed)

    @property
    def busy(self) -> bool:
        return bool(self._jobs) or not self._settled.is_set()

    def wait_until_loaded(self, listener: Listener) -> ModelInfo:
        shown = None
        while not self._settled.is_set():
            if listener.cancel.is_set():
                raise Cancelled
            if isinstance(state := self._loading, Progress) and state != shown:
                listener.on_progress(shown := state)
            self._settled.wait(_POLL_SECONDS)
        match self._loading:
            case Done(ModelInfo() as info):
                return info
            case Failed(message):
                raise ModelUnavailable(message)
        raise ProcessDied(self._last_words)

    def call(self, order: Order, listener: Listener) -> object:
        updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
        with self._lock:
            number = next(self._numbers)
            self._jobs[number] = updates
        try:
            self._send(number, order)
            while not listener.cancel.is_set():
                try:
                    update = updates.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    if self._ended.is_set() and updates.empty():
                        raise ProcessDied(self._last_words) from None
                    continue
                match update:
                    case Done(result):
                        return result
                    case Failed(message):
                        raise ModelUnavailable(message)
                    case Progress():
                        listener.on_progress(update)
                    case str():
                        listener.on_text(update)
            raise Cancelled
        except BaseException:
            self._send(number, Cancel())
            raise
        finally:
            del self._jobs[number]

    def stop(self) -> None:
        self._child.kill()
        self._hang_up()  # On Windows the child is only a launcher; the real one ends when its pipe does.
        self._ended.wait(10)

    def _send(self, number: int, order: Order) -> None:
        assert self._child.stdin
        with self._lock, suppress(OSError, ValueError):  # The listening thread reports a death.
            protocol.send(self._child.stdin, (number, order))

    def _hang_up(self) -> None:
        assert self._child.stdin
        with self._lock, suppress(OSError):
            self._child.stdin.close()

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout, self._log:
            for number, update in protocol.receive(self._child.stdout):
                if number == LOAD_JOB:
                    self._loading = update
                    if not isinstance(update, Progress):
                        self._settled.set()
                elif updates := self._jobs.get(number):
                    updates.put(update)
            self._hang_up()
            if self._child.wait() > 0:
                self._log.seek(0)
                self._last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2][:200]
        self._ended.set()
        self._settled.set()
