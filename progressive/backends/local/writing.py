"""One reply as it is written: which token comes next, and when to stop. Both engines share it."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from progressive.backends.base import Request
from progressive.backends.fences import program_end
from progressive.backends.local.chat import ChatFormat

Floats = NDArray[np.float32]
Pulse = Callable[[float | None], None]
"""Called between passes, with the share of a long prompt read so far. It raises to interrupt."""

SIDE_BY_SIDE = 6
_ROOM_TO_GROW = 24
_TOP_K, _TOP_P = 64, 0.95
_LEAD_IN = 8
_LOOP_TOKENS, _LOOP_TURNS = 96, 3


class Writing:
    """Engines feed it the logits that follow `prompt + tokens` until it is `done`."""

    def __init__(self, chat: ChatFormat, prompt: list[int], request: Request, limit: int) -> None:
        self.tokens: list[int] = []
        self.text = request.prefix
        self.done = False
        self.cut_off = False
        self.chat = chat
        self._request = request
        self._limit = limit
        self._random = np.random.default_rng()
        # A prefix may stop inside what the model would write as one token, such as "\n" of "\n  ".
        # So its last token is written again, as any token that starts the same way.
        self._first_choices = chat.extensions(prompt[-1]) if request.prefix else []
        self.prompt = prompt[:-1] if self._first_choices else prompt
        # A token's text can depend on its neighbours, so the reply is decoded after a few of the prompt's.
        self._lead_in = prompt[-_LEAD_IN : len(self.prompt)]
        self._known = len(chat.decode(prompt[-_LEAD_IN:]))
        self._stops_at_program = request.wants_program and program_end(request.prefix) is None

    @property
    def so_far(self) -> list[int]:
        return self.prompt + self.tokens

    def advance(self, logits: Floats) -> int:
        if self._first_choices and not self.tokens:
            token = self._first_choices[self._choose(logits[self._first_choices])]
        else:
            token = self._choose(logits)
        self.add(token)
        return token

    def add(self, token: int) -> None:
        if token in self.chat.end_tokens:
            self.done = True
            return
        self.tokens.append(token)
        written = self.chat.decode(self._lead_in + self.tokens)[self._known :].rstrip("\ufffd")
        self.text = self._request.prefix + written
        if self.chat.end_text and self.chat.end_text in written:
            self.text = self._request.prefix + written.partition(self.chat.end_text)[0]
            self.done = True
        elif self._stops_at_program and (end := program_end(self.text)):
            self.text = self.text[:end]
            self.done = True
        elif len(self.tokens) >= self._limit or is_stuck(self.tokens, self.prompt):
            self.done = self.cut_off = True

    def _choose(self, logits: Floats) -> int:
        if self._request.temperature <= 0:
            return int(logits.argmax())
        best = np.argpartition(logits, -min(_TOP_K, len(logits)))[-_TOP_K:]
        best = best[np.argsort(-logits[best])]
        shares = np.exp((logits[best] - logits[best[0]]).astype(np.float64) / self._request.temperature)
        shares[np.cumsum(shares) - shares >= _TOP_P * shares.sum()] = 0
        return int(self._random.choice(best, p=shares / shares.sum()))


class Engine(Protocol):
    name: str
    context: int

    def write(self, writings: Sequence[Writing], pulse: Pulse) -> None:
        """Finish the writings, several at a time. If `pulse` raises, they can be given again to go on."""

    def score(self, prompt: list[int], texts: Sequence[list[int]], pulse: Pulse) -> list[float]:
        """The log probability of each text after the prompt."""


def company(waiting: Sequence[Writing], slots: int) -> list[Writing]:
    """The first, and those that open like it and fit beside it in a cache of so many tokens."""
    chosen, used = [waiting[0]], len(waiting[0].so_far)
    for writing in waiting[1:]:
        text = writing.so_far
        shared = max(shared_length(other.so_far[:-1], text[:-1]) for other in chosen)
        fits = used + len(text) - shared + _ROOM_TO_GROW * (len(chosen) + 1) <= slots
        if fits and len(chosen) < SIDE_BY_SIDE and 4 * shared >= len(writing.prompt):
            chosen.append(writing)
            used += len(text) - shared
    return chosen


def is_stuck(tokens: list[int], prompt: list[int]) -> bool:
    """Whether the reply ends in a long loop that it is not copying from the prompt."""
    for period in range(1, len(tokens) // _LOOP_TURNS + 1):
        span = max(_LOOP_TOKENS, _LOOP_TURNS * period)
        if span <= len(tokens) and tokens[-1] == tokens[-1 - period]:
            loop = tokens[-span:]
            if loop[period:] == loop[:-period]:
                return not any(prompt[start : start + span] == loop for start in range(len(prompt)))
    return False


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))


def log_probability(logits: Floats, tokens: Sequence[int]) -> float:
    """The sum over rows of the log softmax at each row's token."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    chosen = shifted[np.arange(len(tokens)), list(tokens)]
    return float((chosen - np.log(np.exp(shifted).sum(axis=1))).sum())
