"""Which of the waiting jobs the model works on: a person's before a batch's, and several replies at once."""

import queue
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from progressive.backends.base import Cancelled, Likelihood, Progress, Reply
from progressive.backends.local.loading import Model
from progressive.backends.local.protocol import Done, Order, Score, Update, Write
from progressive.backends.local.writing import SIDE_BY_SIDE, Writing

Tell = Callable[[int, Update], None]
Fail = Callable[[list[int], Exception], None]
_WAITING = Progress("Waiting for the model to finish another reply.")


class _Regroup(Exception):
    """The jobs in hand have changed. An engine leaves its writings so that they can go on later."""


@dataclass(eq=False)
class _Job:
    """`seconds` is its share of the model's time."""

    number: int
    order: Write | Score
    writings: list[Writing] = field(default_factory=list)
    prompt_tokens: int = 0
    seconds: float = 0.0
    shown: Update | None = None


class Scheduler:
    """`wanted` holds the numbers of the jobs that no one has cancelled. Another thread keeps it."""

    def __init__(
        self, model: Model, orders: queue.SimpleQueue[tuple[int, Order]], wanted: set[int], tell: Tell
    ) -> None:
        self._model, self._orders, self._wanted, self._tell = model, orders, wanted, tell
        self._jobs: list[_Job] = []
        self._in_hand: list[_Job] = []
        self._clock = 0.0

    def work(self, fail: Fail) -> None:
        """Take what has arrived, or wait for a job, and go on until the jobs in hand change."""
        while not (self._jobs and self._orders.empty()):
            number, order = self._orders.get()
            try:
                self._jobs.append(self._admit(number, order))
            except Exception as error:
                fail([number], error)
        self._jobs = [job for job in self._jobs if job.number in self._wanted]
        self._in_hand, self._clock = self._choose(), time.monotonic()
        for job in self._jobs:
            if job not in self._in_hand:
                self._show(job, _WAITING)
        try:
            if self._in_hand and isinstance(order := self._in_hand[0].order, Score):
                self._finish(self._in_hand[0], self._score(self._in_hand[0].number, order))
            elif self._in_hand:
                self._model.engine.write(
                    [each for job in self._in_hand for each in job.writings], self._pulse
                )
                self._report(None)
        except (_Regroup, Cancelled):
            pass
        except Exception as error:
            self._jobs = [job for job in self._jobs if job not in self._in_hand]
            fail([job.number for job in self._in_hand], error)

    def _admit(self, number: int, order: Order) -> _Job:
        if isinstance(order, Score):
            return _Job(number, order)
        assert isinstance(order, Write)
        request, chat, context = order.request, self._model.chat, self._model.engine.context
        prompt = chat.prompt(request.messages, request.prefix, context - min(order.max_tokens, context // 4))
        limit = min(order.max_tokens, context - len(prompt))
        writings = [Writing(chat, prompt, request, limit) for _ in range(order.count)]
        return _Job(number, order, writings, len(prompt), shown=request.prefix)

    def _choose(self) -> list[_Job]:
        """The oldest job of a person, or else of a batch, with those like it that there is room for."""
        ready = [job for job in self._jobs if not job.order.can_wait] or self._jobs
        if not ready or isinstance(ready[0].order, Score):
            return ready[:1]
        chosen, width = [], 0
        for job in ready:
            if isinstance(job.order, Write) and width < SIDE_BY_SIDE:
                chosen.append(job)
                width += sum(not writing.done for writing in job.writings)
        return chosen

    def _pulse(self, share_read: float | None) -> None:
        self._report(share_read)
        is_cancelled = any(job.number not in self._wanted for job in self._in_hand)
        if is_cancelled or not self._orders.empty() or self._choose() != self._in_hand:
            raise _Regroup

    def _report(self, share_read: float | None) -> None:
        now = time.monotonic()
        share, self._clock = (now - self._clock) / max(1, len(self._in_hand)), now
        for job in list(self._in_hand):
            job.seconds += share
            going = next((writing for writing in job.writings if not writing.done), None)
            if going and share_read is not None and not going.tokens:
                self._show(job, Progress("The model is reading the question.", share_read))
            elif job.writings and (going or job.writings[-1]).tokens:
                self._show(job, (going or job.writings[-1]).text)
            if going is None:
                seconds = job.seconds / max(1, len(job.writings))
                replies = (
                    Reply(w.text, w.cut_off, job.prompt_tokens, len(w.tokens), seconds) for w in job.writings
                )
                self._finish(job, tuple(replies))

    def _score(self, number: int, order: Score) -> tuple[Likelihood, ...]:
        def pulse(share_read: float | None) -> None:
            if number not in self._wanted:
                raise Cancelled

        chat, engine = self._model.chat, self._model.engine
        texts = [chat.encode(chat.as_text(text)) for text in order.texts]
        room = engine.context - max(map(len, texts), default=0)
        scores = engine.score(chat.prompt(order.messages, "", max(room, 0)), texts, pulse)
        return tuple(Likelihood(score, len(text)) for score, text in zip(scores, texts, strict=True))

    def _show(self, job: _Job, update: Update) -> None:
        if update != job.shown:
            job.shown = update
            self._tell(job.number, update)

    def _finish(self, job: _Job, result: tuple[Reply, ...] | tuple[Likelihood, ...]) -> None:
        self._jobs.remove(job)
        self._in_hand.remove(job)
        self._wanted.discard(job.number)
        self._tell(job.number, Done(result))
