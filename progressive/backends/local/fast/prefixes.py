"""Keep what the model has read, so that it never reads the same opening twice."""

from dataclasses import dataclass

import numpy as np

from progressive.backends.local.fast.network import CACHE_BYTES, Network
from progressive.backends.local.writing import shared_length

_WORTH_KEEPING = 24  # Tokens. Unrelated prompts share fewer than this, from the chat template.
_MOST_BYTES = 600_000_000


@dataclass(frozen=True, eq=False)
class _Ending:
    """The cache's slots for `tokens[start:]`."""

    tokens: list[int]
    start: int
    slots: np.ndarray


class Prefixes:
    """`tokens` fill the cache's first slots. An ending that a new prompt displaces is set aside."""

    def __init__(self, network: Network) -> None:
        self.tokens: list[int] = []
        self._network = network
        self._endings: list[_Ending] = []
        self._most_slots = 0

    def recall(self, wanted: list[int]) -> int:
        """Fill the cache with as long an opening of `wanted` as is known, and return its length."""
        known = shared_length(self.tokens, wanted)
        displaced = []
        if len(self.tokens) - known >= _WORTH_KEEPING or self._is_continued(known):
            slots = self._network.cache[:, :, known : len(self.tokens)]
            if slots.nbytes <= self._room():
                displaced.append(_Ending(self.tokens, known, slots.copy()))
        while fitting := [
            (length, ending)
            for ending in self._endings
            if ending.start <= known < (length := shared_length(ending.tokens, wanted))
        ]:
            length, ending = max(fitting, key=lambda pair: pair[0])
            self._network.cache[:, :, known:length] = ending.slots[
                :, :, known - ending.start : length - ending.start
            ]
            if length - known >= _WORTH_KEEPING or len(ending.tokens) == length:
                self._endings.remove(ending)
                if len(ending.tokens) - length >= _WORTH_KEEPING:
                    rest = ending.slots[:, :, length - ending.start :].copy()
                    self._endings.append(_Ending(ending.tokens, length, rest))
            known = length
        self._endings += displaced
        self.tokens = wanted[:known]
        self.make_room(known)
        return known

    def set_aside(self, tokens: list[int], start: int, slots: np.ndarray) -> None:
        """Keep the slots of `tokens[start:]`, in place of any for the same text when it was shorter."""
        if start < len(tokens):
            self._endings = [
                ending
                for ending in self._endings
                if ending.start < start or ending.tokens != tokens[: len(ending.tokens)]
            ]
            self._endings.append(_Ending(tokens, start, slots))
            self.make_room(0)

    def _is_continued(self, known: int) -> bool:
        """Whether an ending is of use only after the cache's tokens from `known` on."""
        return any(known < each.start <= shared_length(each.tokens, self.tokens) for each in self._endings)

    def make_room(self, slots: int) -> None:
        """The cache and the endings share one budget. Old questions go first, and whole openings last."""
        self._most_slots = max(self._most_slots, slots)
        while self._endings and sum(ending.slots.nbytes for ending in self._endings) > self._room():
            self._endings.remove(min(self._endings, key=lambda ending: ending.start < _WORTH_KEEPING))

    def _room(self) -> int:
        return min(_MOST_BYTES, CACHE_BYTES - self._most_slots * self._network.slot_bytes)
