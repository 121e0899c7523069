"""The model's process: load once, then take jobs in order. It ends when its parent's pipe closes."""

import os
import queue
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import IO, TYPE_CHECKING

from progressive.backends.base import Cancelled, Likelihood, ModelUnavailable, Progress, Reply
from progressive.backends.local import machine, protocol
from progressive.backends.local.protocol import Cancel, Done, Failed, Load, Order, Score, Update, Write

if TYPE_CHECKING:
    from progressive.backends.local.loading import Model
    from progressive.backends.local.writing import Pulse

Tell = Callable[[Update], None]


def main() -> None:
    incoming, outgoing = protocol.take_pipes()
    machine.yield_to_others()
    orders: queue.SimpleQueue[tuple[int, Order]] = queue.SimpleQueue()
    wanted: set[int] = set()
    threading.Thread(target=_listen, args=(incoming, orders, wanted), daemon=True).start()

    def tell(number: int, update: Update) -> None:
        protocol.send(outgoing, (number, update))

    def pulse(number: int, share_read: float | None) -> None:
        if number not in wanted:
            raise Cancelled
        if share_read is not None:
            tell(number, Progress("The model is reading the question.", share_read))

    number, order = orders.get()
    assert isinstance(order, Load)
    try:
        # Only now, so that what the libraries print and the threads they start are under control.
        from progressive.backends.local.loading import load

        model = load(order, partial(tell, number))
    except Exception as error:
        tell(number, _failure(error, order.name or "The local model", "could not be loaded"))
        os._exit(0)
    tell(number, Done(model.info))

    while True:
        number, order = orders.get()
        try:
            pulse(number, None)
            if isinstance(order, Write):
                tell(number, Done(_write(model, order, partial(tell, number), partial(pulse, number))))
            elif isinstance(order, Score):
                tell(number, Done(_score(model, order, partial(pulse, number))))
        except Cancelled:
            pass
        except Exception as error:
            tell(number, _failure(error, model.info.name, "failed"))
            if "CUDA error" in str(error):
                # Every later call in this process would fail too. The next job starts a new one.
                os._exit(0)
        wanted.discard(number)


def _listen(incoming: IO[bytes], orders: queue.SimpleQueue[tuple[int, Order]], wanted: set[int]) -> None:
    for number, order in protocol.receive(incoming):
        if isinstance(order, Cancel):
            wanted.discard(number)
        else:
            wanted.add(number)
            orders.put((number, order))
    os._exit(0)


def _write(model: "Model", order: Write, tell: Tell, pulse: "Pulse") -> tuple[Reply, ...]:
    from progressive.backends.local.writing import Writing

    started = time.monotonic()
    request, context = order.request, model.engine.context
    prompt = model.chat.prompt(
        request.messages, request.prefix, context - min(order.max_tokens, context // 4)
    )
    limit = min(order.max_tokens, context - len(prompt))
    writings = [Writing(model.chat, prompt, request, limit) for _ in range(order.count)]
    shown = request.prefix

    def show(share_read: float | None) -> None:
        nonlocal shown
        pulse(share_read)
        text = next((writing for writing in writings if not writing.done), writings[-1]).text
        if text != shown:
            tell(shown := text)

    if writings:
        model.engine.write(writings, show)
        show(None)
    seconds = (time.monotonic() - started) / max(1, order.count)
    return tuple(Reply(one.text, one.cut_off, len(prompt), len(one.tokens), seconds) for one in writings)


def _score(model: "Model", order: Score, pulse: "Pulse") -> tuple[Likelihood, ...]:
    texts = [model.chat.encode(model.chat.as_text(text)) for text in order.texts]
    room = model.engine.context - max(map(len, texts), default=0)
    scores = model.engine.score(model.chat.prompt(order.messages, "", max(room, 0)), texts, pulse)
    return tuple(Likelihood(score, len(text)) for score, text in zip(scores, texts, strict=True))


def _failure(error: Exception, name: str, what: str) -> Failed:
    if isinstance(error, ModelUnavailable):
        return Failed(str(error))
    words = " ".join(str(error).split())
    if machine.is_out_of_memory(error):
        return Failed(f"{name} ran out of memory. {machine.smaller_model_advice(name)}")
    return Failed(f"{name} {what} ({words[:200] or type(error).__name__}). Choose another model in Settings.")


if __name__ == "__main__":
    main()
