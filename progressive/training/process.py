"""Trains an adapter in a process of its own, which gives all its memory back when it ends."""

import os
import queue
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from progressive.backends.base import Cancelled, Listener, ModelUnavailable, Progress
from progressive.backends.defaults import LOCAL_MODEL
from progressive.backends.local import protocol
from progressive.backends.local.packages import require_local_model
from progressive.backends.local.protocol import Failed
from progressive.training.examples import Example
from progressive.training.recipe import Recipe
from progressive.training.reports import Course, Order, OutOfMemory, Trained

WORKER = "progressive.training.worker"
NICENESS = 10  # Below the local model, which is below the pages.
_POLL_SECONDS = 0.05
_CRASHES = (signal.SIGSEGV, signal.SIGILL, signal.SIGFPE)


def train(
    model: str,
    examples: Sequence[Example],
    recipe: Recipe,
    folder: Path,
    listener: Listener,
    on_course: Callable[[Course], None] = lambda course: None,
) -> Trained:
    """Write an adapter to the folder. Called again after any kind of stop, it goes on from its checkpoint.

    Raises `Cancelled`, or `ModelUnavailable` with a message that says what to do.
    """
    require_local_model("So it cannot train one either.")
    if not examples:
        raise ModelUnavailable("There is no example to train on.")
    device = os.environ.get("PROGTUTOR_DEVICE", "").strip().lower()
    order = Order(model or LOCAL_MODEL, tuple(examples), recipe, folder, device)
    listener.on_progress(Progress("Starting the training."))
    while isinstance(result := _attempt(order, listener, on_course), OutOfMemory):
        if order.at_once == 1:
            raise ModelUnavailable(
                "The training ran out of memory, even with one example at a time. Close other programs and "
                "try again, or train a smaller model. What it has learnt so far is kept."
            )
        order = replace(order, at_once=max(1, (order.at_once or recipe.suited_to(len(examples)).batch) // 2))
        listener.on_progress(Progress(f"Memory ran out. Going on with a smaller batch of {order.at_once}."))
    return result


def _attempt(order: Order, listener: Listener, on_course: Callable[[Course], None]) -> Trained | OutOfMemory:
    updates: queue.SimpleQueue[object] = queue.SimpleQueue()
    with tempfile.TemporaryFile() as log:
        child = protocol.spawn(WORKER, log)
        talker = threading.Thread(target=_talk, args=(child, order, updates), name="training", daemon=True)
        talker.start()
        try:
            while not listener.cancel.is_set():
                try:
                    update = updates.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    continue
                match update:
                    case Progress():
                        listener.on_progress(update)
                    case Course():
                        on_course(update)
                    case Trained() | OutOfMemory():
                        return update
                    case Failed(message):
                        raise ModelUnavailable(message)
                    case None:
                        return _after_death(child.wait(), log)
            raise Cancelled
        finally:
            child.kill()
            assert child.stdin
            with suppress(OSError):
                child.stdin.close()  # On Windows the child is only a launcher; the real one ends with this.
            child.wait()
            talker.join()


def _talk(child: subprocess.Popen[bytes], order: Order, updates: queue.SimpleQueue[object]) -> None:
    assert child.stdin
    assert child.stdout
    with suppress(OSError, ValueError):
        protocol.send(child.stdin, (order, NICENESS))
    with child.stdout:
        for update in protocol.receive(child.stdout):
            updates.put(update)
    updates.put(None)


def _after_death(status: int, log: IO[bytes]) -> OutOfMemory:
    """A system that kills a process for its memory leaves no word. Python's own errors exit with 1."""
    log.seek(0)
    words = log.read().decode(errors="replace").strip()
    if status == 1 and "Traceback" in words:
        raise ModelUnavailable(f"The training stopped. Its last message was: {words.splitlines()[-1][:200]}")
    if -status in _CRASHES:
        raise ModelUnavailable(
            f"The training crashed ({signal.Signals(-status).name}). Try again; if it crashes again, "
            "reinstall PyTorch, or set PROGTUTOR_DEVICE to cpu."
        )
    return OutOfMemory()
