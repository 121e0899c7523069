"""The pool that hands workers to callers."""

import atexit
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Self, TypeVar, TypeVarTuple, cast

from progressive import limits
from progressive.program.execution import ErrorKind, Execution, ProgramError
from progressive.sandbox.errors import DeadlinePassed, MemoryPassed, SandboxError, WorkerDied
from progressive.sandbox.process import WorkerProcess
from progressive.sandbox.wire import is_ours

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

# Named and not imported, since it loads V8.
_ENGINE = "progressive.program.engine"
# Programs that come faster than this leave one worker no time to prepare contexts, so another starts.
_REST_SECONDS = 0.01


class Sandbox:
    """Up to `size` worker processes, started when first needed. Any thread may use it."""

    def __init__(self, size: int | None = None) -> None:
        self.size = min(4, max(2, os.cpu_count() or 2)) if size is None else size
        if self.size < 1:
            raise ValueError("A sandbox needs at least one worker.")
        self._changed = threading.Condition()
        self._idle: list[WorkerProcess] = []
        self._busy: set[WorkerProcess] = set()
        self._waiting: deque[object] = deque()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def warm(self, *modules: str) -> None:
        """Start the workers in the background, with V8 and any named modules loaded."""
        with self._changed:
            while not self._closed and len(self._idle) + len(self._busy) < self.size:
                self._idle.append(WorkerProcess([_ENGINE, *modules]))

    def close(self) -> None:
        """End the workers. Calls under way and later ones raise `SandboxError`."""
        with self._changed:
            self._closed = True
            workers = [*self._idle, *self._busy]
            self._idle.clear()
            self._changed.notify_all()
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.join()

    def execute(self, program: str) -> Execution:
        """Run JavaScript with exact arithmetic. Whatever the program does wrong is the result's `error`."""
        if len(program) > limits.PROGRAM_CHARS:
            return _failure(
                ErrorKind.TOO_LONG,
                f"The program has {len(program):,} characters, and the limit is {limits.PROGRAM_CHARS:,}. "
                "Write a shorter one.",
            )
        try:
            return cast(Execution, self._call(_ENGINE, "execute", (program,), limits.PROGRAM_SECONDS))
        except DeadlinePassed:
            return _failure(
                ErrorKind.TIME,
                f"The program ran for more than {limits.PROGRAM_SECONDS:g} seconds. "
                "Check that every loop ends, or use a formula in place of a long loop.",
            )
        except (MemoryPassed, WorkerDied):
            # V8 ends its process when it is asked for more than it can hold.
            return _failure(
                ErrorKind.MEMORY,
                f"The program needs more than {limits.PROGRAM_MEMORY_BYTES >> 20} MB of memory. "
                "Work the answer out without building a huge list or text.",
            )

    def call(
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments, seconds: float
    ) -> Result:
        """Run a module-level function of this package in a worker; return or raise what it does.

        The result must be plain data or this package's records. Importing the function's module, and that
        module's `warm_up()` if it has one, count against neither `seconds` nor the memory cap.
        """
        module, name = function.__module__, function.__qualname__
        if not is_ours(module) or not name.isidentifier():
            raise ValueError(f"{module}.{name} is not a module-level function of the progressive package.")
        return cast(Result, self._call(module, name, arguments, seconds))

    def _call(self, module: str, name: str, arguments: tuple[object, ...], seconds: float) -> Any:
        worker = self._acquire(module)
        try:
            try:
                return worker.call(module, name, arguments, seconds)
            except WorkerDied:
                # Something else may have killed it, so the work gets one more try.
                worker = self._replace(worker, module)
            try:
                return worker.call(module, name, arguments, seconds)
            except WorkerDied:
                self._require_open()
                if not worker.greeted:
                    raise SandboxError("Worker processes end as soon as they start.") from None
                raise
        finally:
            self._release(worker)

    def _require_open(self) -> None:
        if self._closed:
            raise SandboxError("The sandbox is closed.")

    def _acquire(self, module: str) -> WorkerProcess:
        turn = object()
        with self._changed:
            self._waiting.append(turn)
            try:
                self._changed.wait_for(
                    lambda: self._closed or (self._waiting[0] is turn and len(self._busy) < self.size)
                )
            finally:
                self._waiting.remove(turn)
                self._changed.notify_all()
            self._require_open()
            self._idle = [worker for worker in self._idle if worker.usable]
            if self._idle:
                # Among equals, the one that has rested longest has had time to prepare its next context.
                worker = max(self._idle, key=lambda worker: (worker.ready, module in worker.modules))
                self._idle.remove(worker)
            else:
                worker = WorkerProcess([module])
            self._busy.add(worker)
            is_hurried = module == _ENGINE and time.monotonic() - worker.last_reply < _REST_SECONDS
            if is_hurried and len(self._idle) + len(self._busy) < self.size:
                self._idle.append(WorkerProcess([module]))
            return worker

    def _replace(self, worker: WorkerProcess, module: str) -> WorkerProcess:
        with self._changed:
            self._require_open()
            fresh = WorkerProcess([module])
            self._busy.remove(worker)
            self._busy.add(fresh)
            return fresh

    def _release(self, worker: WorkerProcess) -> None:
        with self._changed:
            self._busy.remove(worker)
            if not self._closed and worker.greeted:
                self._idle.append(worker if worker.usable else WorkerProcess(worker.modules))
            self._changed.notify_all()


def _failure(kind: ErrorKind, message: str) -> Execution:
    return Execution(error=ProgramError(kind, message))


_shared: Sandbox | None = None
_shared_lock = threading.Lock()


def shared_sandbox() -> Sandbox:
    """The pool of this process. It is closed at exit."""
    global _shared
    with _shared_lock:
        if _shared is None or _shared._closed:
            _shared = Sandbox()
        return _shared


@atexit.register
def _close_shared() -> None:
    if _shared is not None:
        _shared.close()


def _forget_shared() -> None:
    """A forked child, such as Celery's, cannot use its parent's workers."""
    global _shared, _shared_lock
    _shared, _shared_lock = None, threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_shared)
