"""Several replies in one key-value cache, each blind to the others, so that one pass serves them all."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from progressive.backends.local.fast.network import Network
from progressive.backends.local.fast.prefixes import Prefixes
from progressive.backends.local.writing import Floats, Pulse, Writing, shared_length


@dataclass
class _Branch:
    """Writings that are the same so far. `slots` says where the cache has each token that has been `read`."""

    writings: list[Writing]
    read: list[int]
    slots: list[int]


class Together:
    """`load` leaves the given tokens in the cache's first slots."""

    def __init__(self, network: Network, prefixes: Prefixes, load: Callable[[list[int]], object]) -> None:
        self._network, self._prefixes, self._load = network, prefixes, load
        self._branches: list[_Branch] = []
        self._used = 0

    def write(self, writings: Sequence[Writing], pulse: Pulse) -> None:
        """Until at most one is left, or the cache is full. However it ends, what was read is kept."""
        self._lay_out(writings)
        try:
            while sum(len(branch.writings) for branch in self._branches) > 1:
                going = [branch for branch in self._branches if branch.writings]
                if self._used + len(going) > self._network.slots:
                    break
                self._pass(going)
                pulse(None)
        finally:
            self._put_away()

    def _lay_out(self, writings: Sequence[Writing]) -> None:
        """In sorted order each text shares most with the next, so only its rest needs slots of its own."""
        by_text: dict[tuple[int, ...], list[Writing]] = defaultdict(list)
        for writing in writings:
            by_text[tuple(writing.so_far)].append(writing)
        branches = [_Branch(by_text[text], list(text[:-1]), []) for text in sorted(by_text)]
        starts = [shared_length(one.read, other.read) for one, other in pairwise(branches)]
        rests = []
        for branch, start in zip(branches, starts, strict=False):
            self._load(branch.read)
            rests.append(self._network.cache[:, :, start : len(branch.read)].copy())
        self._load(branches[-1].read)
        self._used = len(branches[-1].read)
        branches[-1].slots = list(range(self._used))
        for index in reversed(range(len(rests))):
            own = range(self._used, self._used + rests[index].shape[2])
            self._prefixes.make_room(own.stop)
            self._network.cache[:, :, own.start : own.stop] = rests.pop()
            branches[index].slots = [*branches[index + 1].slots[: starts[index]], *own]
            self._used = own.stop
        self._branches = branches

    def _pass(self, going: list[_Branch]) -> None:
        self._prefixes.make_room(self._used + len(going))
        tokens = [branch.writings[0].so_far[-1] for branch in going]
        visible = np.zeros((len(going), self._used + len(going)), bool)
        for row, branch in enumerate(going):
            visible[row, [*branch.slots, self._used + row]] = True
        positions = [len(branch.read) for branch in going]
        rows = self._network.forward(tokens, self._used, len(going), positions, list(visible))
        for branch, token, logits in zip(going, tokens, rows, strict=True):
            branch.read.append(token)
            branch.slots.append(self._used)
            self._used += 1
            self._advance(branch, logits)

    def _advance(self, branch: _Branch, logits: Floats) -> None:
        """Each writing draws its own token. Those that draw the same one still share a branch."""
        by_token: dict[int, list[Writing]] = defaultdict(list)
        for writing in branch.writings:
            token = writing.advance(logits)
            if not writing.done:
                by_token[token].append(writing)
        branch.writings, *others = by_token.values() or [[]]
        self._branches += [_Branch(writings, list(branch.read), list(branch.slots)) for writings in others]

    def _put_away(self) -> None:
        trunk = self._prefixes.tokens
        for branch in sorted(self._branches, key=lambda branch: bool(branch.writings)):
            start = shared_length(trunk, branch.read)
            self._prefixes.set_aside(branch.read, start, self._network.cache[:, :, branch.slots[start:]])
