"""A worker's main program. Its arguments name the modules to load before the first call."""

import ctypes
import faulthandler
import importlib
import os
import pickle
import queue
import signal
import sys
import threading
from types import ModuleType
from typing import IO

import psutil

from progressive.sandbox.meter import meter, unmetered
from progressive.sandbox.wire import Signal, is_ours, read_frame, write_frame

_PR_SET_PDEATHSIG = 1


class Worker:
    def __init__(self, replies: IO[bytes]) -> None:
        self._replies = replies
        self._process = psutil.Process()
        self._modules: dict[str, ModuleType] = {}

    def send(self, kind: Signal, payload: object = None) -> None:
        write_frame(self._replies, pickle.dumps((int(kind), self._process.memory_info().rss, payload)))

    def load(self, name: str) -> ModuleType:
        """Import a module and call its `warm_up`, if it has one."""
        if name not in self._modules:
            with unmetered():
                module = importlib.import_module(name)
                if hasattr(module, "warm_up"):
                    module.warm_up()
            self._modules[name] = module
        return self._modules[name]

    def answer(self, request: bytes) -> None:
        module, name, arguments, lifetime = pickle.loads(request)
        # If the parent is killed while a long C call holds the interpreter, no Python thread can notice.
        # This watchdog needs no interpreter. On Linux the kernel ends the worker, at no cost to each call.
        if sys.platform != "linux":
            faulthandler.dump_traceback_later(lifetime, exit=True)
        try:
            function = getattr(self.load(module), name)
            self.send(Signal.RETURNED, function(*pickle.loads(arguments)))
        except Exception as error:
            self._send_error(error)
        faulthandler.cancel_dump_traceback_later()

    def _send_error(self, error: Exception) -> None:
        kind = type(error)
        if is_ours(kind.__module__):
            self.send(Signal.RAISED, (kind, error.args, vars(error)))
        elif kind.__module__ == "builtins" and not issubclass(kind, UnicodeError):
            self.send(Signal.RAISED, (kind, (str(error),), {}))
        else:
            self.send(Signal.RAISED, (RuntimeError, (f"{kind.__name__}: {error}",), {}))


def _listen(pipe: IO[bytes], requests: queue.SimpleQueue[bytes]) -> None:
    while (frame := read_frame(pipe)) is not None:
        requests.put(frame)
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Exact answers can be long, and the deadline bounds the cost of printing them.
    sys.set_int_max_str_digits(0)

    # Whatever a library prints must not land among the replies.
    worker = Worker(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(os.fdopen(os.dup(0), "rb"), requests), daemon=True).start()

    try:
        for name in sys.argv[1:]:
            worker.load(name)
    except Exception as error:
        worker.send(Signal.RAISED, f"{type(error).__name__}: {error}")
        os._exit(1)
    meter.notify = worker.send
    worker.send(Signal.READY, os.getpid())
    while True:
        worker.answer(requests.get())
        while meter.chores and requests.empty():
            meter.chores.pop(0)()


if __name__ == "__main__":
    try:
        main()
    finally:
        # An open V8 context can hang an orderly exit.
        os._exit(1)
