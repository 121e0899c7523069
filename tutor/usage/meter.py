"""The one way from the site to a model: it holds each call to the caps, and counts its tokens."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import cast

from django.db import DatabaseError

from progressive.backends.base import (
    Backend,
    Likelihood,
    Listener,
    Message,
    ModelInfo,
    ModelUnavailable,
    Reply,
    Request,
    Scorer,
)
from tutor.usage.actions import record_use
from tutor.usage.caps import cap_reached
from tutor.usage.models import Activity

logger = logging.getLogger(__name__)
_CHARS_PER_TOKEN = 4


@dataclass(frozen=True)
class Charge:
    """Who pays, and for what. With no teacher it counts towards the school's cap alone."""

    teacher_id: int | None
    activity: Activity


TO_THE_SCHOOL = Charge(None, Activity.OTHER)


class CapReached(ModelUnavailable):
    """Work treats it as any outage: it pauses, uses no round, and can go on later."""


def metered(backend: Backend, model: str, charge: Charge) -> Backend:
    """It is a `Scorer` if `backend` is one."""
    return (_MeteredScorer if isinstance(backend, Scorer) else _Metered)(backend, model, charge)


class _Metered:
    def __init__(self, backend: Backend, model: str, charge: Charge) -> None:
        self.reply_tokens = backend.reply_tokens
        self._backend, self._model, self._charge = backend, model, charge

    def prepare(self, listener: Listener) -> ModelInfo:
        return self._backend.prepare(listener)

    def generate(self, request: Request, listener: Listener) -> Reply:
        return self._write(request, listener, lambda watched: (self._backend.generate(request, watched),))[0]

    def sample(self, request: Request, count: int, listener: Listener) -> tuple[Reply, ...]:
        return self._write(request, listener, lambda watched: self._backend.sample(request, count, watched))

    def close(self) -> None:
        self._backend.close()

    def _write(
        self, request: Request, listener: Listener, call: Callable[[Listener], tuple[Reply, ...]]
    ) -> tuple[Reply, ...]:
        self._require_room()
        replies: tuple[Reply, ...] = ()

        def on_text(text: str) -> None:
            # A reply that is stopped or cut never reports its tokens, but they have been spent.
            nonlocal replies
            replies = (Reply(text),) if text else replies
            listener.on_text(text)

        try:
            replies = call(replace(listener, on_text=on_text))
        finally:
            prompt = "".join(message.content for message in request.messages)
            for reply in replies:
                self._count(reply, prompt)
        return replies

    def _require_room(self) -> None:
        # An administrator must be able to try a model whatever has been spent.
        if self._charge.activity is not Activity.TESTING and (reason := cap_reached(self._charge.teacher_id)):
            raise CapReached(reason)

    def _count(self, reply: Reply, prompt: str) -> None:
        try:
            record_use(
                self._charge.teacher_id,
                self._charge.activity,
                self._model,
                calls=1,
                estimated_calls=int(reply.prompt_tokens is None or reply.reply_tokens is None),
                prompt_tokens=_or_estimate(reply.prompt_tokens, prompt),
                reply_tokens=_or_estimate(reply.reply_tokens, reply.text),
            )
        except DatabaseError:
            # The reply is worth more than its count.
            logger.warning("Could not record the tokens of a call", exc_info=True)


class _MeteredScorer(_Metered):
    def score(
        self, messages: tuple[Message, ...], texts: Sequence[str], listener: Listener
    ) -> tuple[Likelihood, ...]:
        self._require_room()
        scores = cast(Scorer, self._backend).score(messages, texts, listener)
        self._count(Reply("", prompt_tokens=sum(score.tokens for score in scores), reply_tokens=0), "")
        return scores


def _or_estimate(reported: int | None, text: str) -> int:
    return -(-len(text) // _CHARS_PER_TOKEN) if reported is None else max(reported, 0)
