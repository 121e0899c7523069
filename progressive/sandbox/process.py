"""The parent's hold on one worker: starting it, calling it, and enforcing the limits."""

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from progressive import limits
from progressive.sandbox.errors import DeadlinePassed, MemoryPassed, SandboxError, WorkerDied
from progressive.sandbox.wire import Signal, load_reply, read_frame, write_frame

_POLL_SECONDS = 0.01
_SET_UP_SECONDS = 120.0
# On a busy machine the deadline waits until the work has had this share of it on a processor,
# but never longer than this many times its length.
_FAIR_SHARE = 0.5
_MOST_STRETCH = 5
_INHERITED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")


def _environment() -> dict[str, str]:
    paths = [*filter(None, sys.path), str(Path(__file__).parents[2])]
    return {
        **{name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
        "PYTHONPATH": os.pathsep.join(paths),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "LANG": "en_US.UTF-8",
        "TZ": "UTC",
    }


def _spawn(modules: Iterable[str]) -> subprocess.Popen[bytes]:
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "progressive.sandbox.worker", *modules],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=_environment(),
        start_new_session=True,
        creationflags=flags,
    )


class WorkerProcess:
    """Starts in the background. One thread at a time may `call` it; any thread may `stop` it."""

    def __init__(self, modules: Iterable[str]) -> None:
        self.modules = set(modules)
        self.usable = True
        self.last_reply = -math.inf
        self._idle_memory = 0
        self._child: subprocess.Popen[bytes] | None = None
        self._process: psutil.Process | None = None
        self._start_failure = ""
        self._spawned = threading.Event()
        self._started = threading.Event()
        self._frames: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._thread = threading.Thread(
            target=self._attend, args=(sorted(self.modules),), name="sandbox", daemon=True
        )
        self._thread.start()

    @property
    def ready(self) -> bool:
        return self._started.is_set()

    @property
    def greeted(self) -> bool:
        """Whether it ever got as far as taking calls."""
        return self._process is not None

    def call(self, module: str, name: str, arguments: tuple[object, ...], seconds: float) -> Any:
        lifetime = seconds * _MOST_STRETCH + _SET_UP_SECONDS
        request = pickle.dumps((module, name, pickle.dumps(arguments), lifetime))
        try:
            self._send(request)
            kind, memory, payload = self._await_reply(seconds)
        except BaseException:
            self.stop()
            raise
        self.modules.add(module)
        self.last_reply = time.monotonic()
        if memory - self._idle_memory > limits.PROGRAM_MEMORY_BYTES // 4:
            # What one call leaves behind must not be charged to the next.
            self.stop()
        if kind == Signal.RETURNED:
            return payload
        error_type, error_arguments, attributes = payload
        if error_type is MemoryError:
            raise MemoryPassed("The work needs more memory than the machine has.")
        error = error_type.__new__(error_type)
        error.args = error_arguments
        vars(error).update(attributes)
        raise error

    def stop(self) -> None:
        self.usable = False
        self._spawned.wait()
        # On Windows a virtual environment's python.exe only launches the real worker.
        for process in (self._process, self._child):
            if process is not None:
                with suppress(psutil.Error, OSError):
                    process.kill()

    def join(self) -> None:
        self._thread.join(timeout=5)

    def _attend(self, modules: list[str]) -> None:
        # Linux ends a worker when the thread that started it ends, so this thread does both jobs.
        try:
            self._child = child = _spawn(modules)
            self._spawned.set()
            with child:
                assert child.stdout is not None
                self._greet(read_frame(child.stdout))
                while (frame := read_frame(child.stdout)) is not None:
                    self._frames.put(frame)
                self.usable = False
        except (OSError, psutil.Error) as error:
            if self._child is None:
                self._start_failure = str(error)
        finally:
            self.usable = False
            self._spawned.set()
            self._started.set()
            self._frames.put(None)

    def _greet(self, frame: bytes | None) -> None:
        if frame is not None:
            kind, self._idle_memory, payload = load_reply(frame)
            if kind == Signal.READY:
                self._process = psutil.Process(payload)
            else:
                self._start_failure = payload
        self._started.set()

    def _send(self, request: bytes) -> None:
        if not self._started.wait(_SET_UP_SECONDS):
            self._start_failure = f"it was not ready after {_SET_UP_SECONDS:g} seconds"
        if self._start_failure:
            raise SandboxError(f"A worker process could not start ({self._start_failure}).")
        if self._process is None:
            raise WorkerDied("A worker process ended as it started.")
        assert self._child is not None
        assert self._child.stdin is not None
        try:
            write_frame(self._child.stdin, request)
        except (OSError, ValueError) as error:
            raise WorkerDied("The worker process has ended.") from error

    def _await_reply(self, seconds: float) -> tuple[int, int, Any]:
        elapsed = worked = 0.0
        last_time = time.monotonic()
        # First read at the first poll, so that quick work costs no system call.
        last_worked: float | None = None
        while True:
            if message := self._receive(_POLL_SECONDS):
                if message[0] != Signal.PAUSED:
                    return message
                resumed = self._receive(_SET_UP_SECONDS)
                if resumed is None:
                    raise WorkerDied("The worker process hung while loading a library.")
                self._idle_memory += max(0, resumed[1] - message[1])
                last_time, last_worked = time.monotonic(), None
                continue
            memory, now_worked = self._usage()
            now = time.monotonic()
            elapsed += now - last_time
            worked += 0 if last_worked is None else now_worked - last_worked
            last_time, last_worked = now, now_worked
            if not self._frames.empty():
                continue
            if memory - self._idle_memory > limits.PROGRAM_MEMORY_BYTES:
                raise MemoryPassed(f"The work needs more than {limits.PROGRAM_MEMORY_BYTES >> 20} MB.")
            if elapsed >= seconds and (worked >= seconds * _FAIR_SHARE or elapsed >= seconds * _MOST_STRETCH):
                raise DeadlinePassed(f"The work takes more than {seconds:g} seconds.")

    def _receive(self, timeout: float) -> tuple[int, int, Any] | None:
        try:
            frame = self._frames.get(timeout=timeout)
        except queue.Empty:
            return None
        if frame is None:
            raise WorkerDied("The worker process ended before it gave a result.")
        message: tuple[int, int, Any] = load_reply(frame)
        return message

    def _usage(self) -> tuple[int, float]:
        assert self._process is not None
        try:
            times = self._process.cpu_times()
            return self._process.memory_info().rss, times.user + times.system
        except psutil.Error as error:
            raise WorkerDied("The worker process ended before it gave a result.") from error
