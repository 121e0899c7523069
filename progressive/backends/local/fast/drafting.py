"""Guess the next tokens from the prompt and from earlier replies. The model checks every guess.

A program copies its question's numbers, its own names and the phrasing of earlier programs. So every
earlier place that ends like the reply votes for the token that came next there, longer matches more
heavily. A wrong guess costs about a third of a pass, so we learn how often each kind of vote proves right,
and guess only while the whole guess is likely to hold.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_WORTH_TRYING = 0.4
_LONGEST_GUESS = 11
_HISTORY = 16_000  # Tokens.
_LONGEST_MATCH = 12
_VOTES = np.array([0.0, *(3.0**length for length in range(_LONGEST_MATCH))])
_RECENT_VOTES = 4.0
_QUESTION = 80  # About this many tokens at the end of a prompt count as recent, as does the reply.
_PRIOR_WEIGHT = 4

Lengths = NDArray[np.int64]


class _Kind(NamedTuple):
    length: int
    agreement: int  # In fifths.
    recent: bool
    repeated: bool


class Drafter:
    def __init__(self) -> None:
        self._history: list[int] = []
        self._record: defaultdict[_Kind, list[int]] = defaultdict(lambda: [0, 0])

    def remember(self, tokens: list[int]) -> None:
        self._history = (self._history + tokens)[-_HISTORY:]

    def begin(self, context: list[int], prompt_length: int) -> "Draft":
        """`context` is the prompt and the reply so far."""
        recent = len(self._history) + max(0, prompt_length - _QUESTION)
        return Draft(self._history + context, recent, self._record)


class Draft:
    """Follows one reply. `_lengths[i]` is how many tokens before place i match the end of the text."""

    def __init__(self, text: list[int], recent: int, record: defaultdict[_Kind, list[int]]) -> None:
        self._text = np.array(text)
        self._recent = recent
        self._record = record
        self._lengths = np.zeros(len(text), np.int64)
        for token in text[-_LONGEST_MATCH:]:
            self._lengths = self._after(self._lengths, token)

    def follow(self, token: int) -> None:
        """The model wrote this token. Every vote teaches, whether or not it was tried."""
        if vote := self._vote(self._lengths):
            self._record[vote[1]][0] += vote[0] == token
            self._record[vote[1]][1] += 1
        self._text = np.append(self._text, token)
        self._lengths = self._after(np.append(self._lengths, 0), token)

    def guess(self, most: int) -> list[int]:
        tokens: list[int] = []
        lengths, chance = self._lengths, 1.0
        while len(tokens) < min(most, _LONGEST_GUESS) and (vote := self._vote(lengths)):
            token, kind = vote
            right, tried = self._record[kind]
            prior = (kind.agreement + 0.5) / 5 * kind.length / (kind.length + 1)
            chance *= (right + _PRIOR_WEIGHT * prior) / (tried + _PRIOR_WEIGHT)
            if chance < _WORTH_TRYING:
                break
            tokens.append(token)
            lengths = self._after(lengths, token)
        return tokens

    def _after(self, lengths: Lengths, token: int) -> Lengths:
        longer = np.zeros_like(lengths)
        places = np.flatnonzero(self._text[:-1] == token)
        longer[places + 1] = np.minimum(lengths[places] + 1, _LONGEST_MATCH)
        return longer

    def _vote(self, lengths: Lengths) -> tuple[int, _Kind] | None:
        places = np.flatnonzero(lengths)
        if not len(places):
            return None
        weights = _VOTES[lengths[places]] * np.where(places >= self._recent, _RECENT_VOTES, 1.0)
        candidates, voters = np.unique(self._text[places], return_inverse=True)
        tally = np.bincount(voters, weights)
        backers = places[voters == tally.argmax()]
        longest = int(lengths[backers].max())
        kind = _Kind(
            length=min(longest, 4) if longest < 7 else 7,
            agreement=min(4, int(5 * tally.max() / tally.sum())),
            recent=bool(backers[-1] >= self._recent),
            repeated=len(backers) > 2,
        )
        return int(candidates[tally.argmax()]), kind
