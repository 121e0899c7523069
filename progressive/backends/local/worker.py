"""The model's process: load once, then take jobs. It ends when its parent's pipe closes."""

import os
import queue
import threading
from functools import partial
from typing import IO

from progressive.backends.base import ModelUnavailable
from progressive.backends.local import machine, protocol
from progressive.backends.local.protocol import Cancel, Done, Failed, Load, Order, Update


def main() -> None:
    incoming, outgoing = protocol.take_pipes()
    machine.yield_to_others()
    orders: queue.SimpleQueue[tuple[int, Order]] = queue.SimpleQueue()
    wanted: set[int] = set()
    threading.Thread(target=_listen, args=(incoming, orders, wanted), daemon=True).start()

    def tell(number: int, update: Update) -> None:
        protocol.send(outgoing, (number, update))

    number, order = orders.get()
    assert isinstance(order, Load)
    try:
        # Only now, so that what the libraries print and the threads they start are under control.
        from progressive.backends.local.loading import load
        from progressive.backends.local.scheduling import Scheduler

        model = load(order, partial(tell, number))
    except Exception as error:
        tell(number, _failure(error, order.name or "The local model", "could not be loaded"))
        os._exit(0)
    tell(number, Done(model.info))

    def fail(numbers: list[int], error: Exception) -> None:
        for number in numbers:
            wanted.discard(number)
            tell(number, _failure(error, model.info.name, "failed"))
        if "CUDA error" in str(error):
            # Every later call in this process would fail too. The next job starts a new one.
            os._exit(0)

    scheduler = Scheduler(model, orders, wanted, tell)
    while True:
        scheduler.work(fail)


def _listen(incoming: IO[bytes], orders: queue.SimpleQueue[tuple[int, Order]], wanted: set[int]) -> None:
    for number, order in protocol.receive(incoming):
        if isinstance(order, Cancel):
            wanted.discard(number)
        else:
            wanted.add(number)
            orders.put((number, order))
    os._exit(0)


def _failure(error: Exception, name: str, what: str) -> Failed:
    if isinstance(error, ModelUnavailable):
        return Failed(str(error))
    words = " ".join(str(error).split())
    if machine.is_out_of_memory(error):
        return Failed(f"{name} ran out of memory. {machine.smaller_model_advice(name)}")
    return Failed(f"{name} {what} ({words[:200] or type(error).__name__}). Choose another model in Settings.")


if __name__ == "__main__":
    main()
