"""Guess the next tokens from the prompt and from earlier replies. The model checks every guess.

A program copies its question's numbers, its own names and the phrasing of earlier programs. So every earlier
place that ends like the reply, or stands at the same point of a line, votes for the token that came next
there; longer matches weigh more. A wrong guess wastes time, so we learn how often each kind of vote proves
right, and guess only while the whole guess is likely enough to hold.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The kernels multiply two rows for little more than one, so the first guess is nearly free.
_WORTH_A_FIRST, _WORTH_ANOTHER = 0.2, 0.6
_LONGEST_GUESS = 11
_HISTORY = 16_000  # Tokens.
_QUESTION = 80  # About this many tokens at the end of a prompt count as recent, as does the reply.
_LONGEST_MATCH = 12
_VOTES = np.array([0.002, *(3.0**length for length in range(_LONGEST_MATCH))])
_RECENT_VOTES = 4.0
_SAME_POINT_VOTES = 10.0
_PRIOR_WEIGHT = 3

Numbers = NDArray[np.int64]
Spell = Callable[[int], str]


class _Point(NamedTuple):
    """Where the text stands in its line. At a line's start, `opening` is still that of the line before."""

    opening: str = ""
    past_equals: bool = False
    last: str = "\n"

    def after(self, piece: str) -> "_Point":
        if "\n" in piece:
            return _Point(self.opening)
        last = "0" if piece[-1:].isdigit() else "a" if piece[-1:].isalpha() else piece[-1:]
        if self.last == "\n":
            return _Point(piece.strip(), "=" in piece, "^")
        return _Point(self.opening, self.past_equals or "=" in piece, last)


class _Kind(NamedTuple):
    length: int
    agreement: int  # In fifths.
    recent: bool
    same_point: bool


Record = defaultdict[_Kind, list[int]]


class Drafter:
    def __init__(self) -> None:
        self._history: list[int] = []
        self._record: Record = defaultdict(lambda: [0, 0])

    def remember(self, tokens: list[int]) -> None:
        self._history = (self._history + tokens)[-_HISTORY:]

    def begin(self, context: list[int], prompt_length: int, spell: Spell) -> "Draft":
        """`context` is the prompt and the reply so far. `spell` gives a token's text."""
        recent = len(self._history) + max(0, prompt_length - _QUESTION)
        return Draft(self._history + context, recent, self._record, spell)


class Draft:
    """Follows one reply. `_lengths[i]` is how many tokens before place i match the end of the text."""

    def __init__(self, text: list[int], recent: int, record: Record, spell: Spell) -> None:
        self._text = np.array(text)
        self._recent = recent
        self._record = record
        self._spell = spell
        self._point = _Point()
        points = []
        for token in text:
            points.append(hash(self._point))
            self._point = self._point.after(spell(token))
        self._points = np.array(points)
        self._lengths: Numbers = np.zeros(len(text), np.int64)
        for token in text[-_LONGEST_MATCH:]:
            self._lengths = self._after(self._lengths, token)

    def follow(self, token: int) -> None:
        """The model wrote this token. Every vote teaches, whether or not it was tried."""
        if vote := self._vote(self._lengths, self._point):
            self._record[vote[1]][0] += vote[0] == token
            self._record[vote[1]][1] += 1
        self._text = np.append(self._text, token)
        self._points = np.append(self._points, hash(self._point))
        self._point = self._point.after(self._spell(token))
        self._lengths = self._after(np.append(self._lengths, 0), token)

    def guess(self, most: int) -> list[int]:
        tokens: list[int] = []
        lengths, point, chance = self._lengths, self._point, 1.0
        while len(tokens) < min(most, _LONGEST_GUESS) and (vote := self._vote(lengths, point)):
            token, kind = vote
            right, tried = self._record[kind]
            prior = (kind.agreement + 0.5) / 5 * (kind.length + 1) / (kind.length + 2)
            chance *= (right + _PRIOR_WEIGHT * prior) / (tried + _PRIOR_WEIGHT)
            if chance < (_WORTH_ANOTHER if tokens else _WORTH_A_FIRST):
                break
            tokens.append(token)
            lengths, point = self._after(lengths, token), point.after(self._spell(token))
        return tokens

    def _after(self, lengths: Numbers, token: int) -> Numbers:
        longer = np.zeros_like(lengths)
        places = np.flatnonzero(self._text[:-1] == token)
        longer[places + 1] = np.minimum(lengths[places] + 1, _LONGEST_MATCH)
        return longer

    def _vote(self, lengths: Numbers, point: _Point) -> tuple[int, _Kind] | None:
        same_point = self._points == hash(point)
        places = np.flatnonzero(same_point | (lengths > 0))
        if not len(places):
            return None
        weights = _VOTES[lengths[places]]
        weights[places >= self._recent] *= _RECENT_VOTES
        weights[same_point[places]] *= _SAME_POINT_VOTES
        candidates, voters = np.unique(self._text[places], return_inverse=True)
        tally = np.bincount(voters, weights)
        backers = places[voters == tally.argmax()]
        longest = int(lengths[backers].max())
        kind = _Kind(
            length=min(longest, 4) if longest < 7 else 7,
            agreement=min(4, int(5 * tally.max() / tally.sum())),
            recent=bool(backers[-1] >= self._recent),
            same_point=bool(same_point[backers].any()),
        )
        return int(candidates[tally.argmax()]), kind
