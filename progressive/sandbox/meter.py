"""For code that runs in a worker: work that is not charged to the caller."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from progressive.sandbox.wire import Signal


class Meter:
    """A worker sets `notify`. In any other process the meter does nothing."""

    def __init__(self) -> None:
        self.notify: Callable[[Signal], None] | None = None
        self.paused = False
        self.chores: list[Callable[[], None]] = []


meter = Meter()


@contextmanager
def unmetered() -> Iterator[None]:
    """Stop the deadline and the memory cap for set-up that no input controls, such as importing SymPy."""
    if meter.notify is None or meter.paused:
        yield
        return
    meter.paused = True
    meter.notify(Signal.PAUSED)
    try:
        yield
    finally:
        meter.paused = False
        meter.notify(Signal.RESUMED)


def after_reply(chore: Callable[[], None]) -> None:
    """Do `chore` once the caller has its result, and no other call is waiting."""
    if meter.notify is None:
        chore()
    elif chore not in meter.chores:
        meter.chores.append(chore)
