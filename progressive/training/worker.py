"""The training's process. It takes one order, and ends early if its parent's pipe closes."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock

from progressive.backends.base import ModelUnavailable
from progressive.backends.local import machine, protocol
from progressive.backends.local.protocol import Failed
from progressive.training.reports import Order, OutOfMemory


def main() -> None:
    incoming, outgoing = protocol.take_pipes()
    order: Order
    order, niceness = next(protocol.receive(incoming))
    machine.yield_to_others(niceness)
    protocol.exit_with_parent(incoming)
    with suppress(OSError):  # If Linux must kill a process for its memory, let it be this one.
        Path("/proc/self/oom_score_adj").write_text("1000", encoding="utf-8")
    tell = partial(protocol.send, outgoing)
    try:
        from progressive.training.trainer import train_here

        order.folder.mkdir(parents=True, exist_ok=True)
        # After a lost lease, the process that trained before may take a moment to end.
        with FileLock(order.folder / ".lock"):
            tell(train_here(order, tell))
    except Exception as error:
        tell(_failure(error, order))
    os._exit(0)


def _failure(error: Exception, order: Order) -> Failed | OutOfMemory:
    if isinstance(error, ModelUnavailable):
        return Failed(str(error))
    if machine.is_out_of_memory(error):
        return OutOfMemory()
    words = " ".join(str(error).split())[:200] or type(error).__name__
    if isinstance(error, OSError) and error.errno:
        return Failed(f"The training could not use {order.folder} ({words}). Check the disk, then try again.")
    return Failed(f"{order.model or 'The local model'} could not be trained ({words}).")


if __name__ == "__main__":
    main()
