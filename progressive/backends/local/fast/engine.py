"""Write and score with a converted model.

A pass costs mostly the reading of the weights, so a second or third token in it is cheap. One reply fills
that room with guessed tokens; several replies fill it with each other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from progressive.backends.local.fast.drafting import Drafter
from progressive.backends.local.fast.network import Network
from progressive.backends.local.fast.prefixes import Prefixes
from progressive.backends.local.writing import Floats, Pulse, Writing, log_probability

_CHUNK = 32  # A cancel waits for the chunk in hand.
_LONG_PROMPT = 4 * _CHUNK
_SIDE_BY_SIDE = 6


@dataclass
class _Branch:
    """Writings that are the same so far. `visible` marks the slots of all but their last token."""

    writings: list[Writing]
    visible: np.ndarray

    @property
    def tokens(self) -> list[int]:
        return self.writings[0].tokens


class FastEngine:
    name = "ONNX Runtime on CPU, 4-bit weights"

    def __init__(self, network: Network) -> None:
        self.context = network.slots
        self._network = network
        self._prefixes = Prefixes(network)
        self._drafter = Drafter()

    def write(self, writings: Sequence[Writing], pulse: Pulse) -> None:
        # A window counts slots, so it would count other replies' tokens too.
        width = 1 if self._network.windowed else _SIDE_BY_SIDE
        rounds = -(-len(writings) // width)
        for start in range(rounds):
            together = list(writings[start::rounds])
            if len(together) > 1:
                self._write_together(together, pulse)
            for writing in together:
                if not writing.done:
                    self._write_alone(writing, pulse)
                self._drafter.remember(writing.prompt[-4:] + writing.tokens)

    def score(self, prompt: list[int], texts: Sequence[list[int]], pulse: Pulse) -> list[float]:
        first = self._read(prompt, pulse)
        scores = []
        for text in texts:
            score = log_probability(first[None], text[:1]) if text else 0.0
            self._prefixes.make_room(len(prompt) + len(text))
            for start in range(0, len(text) - 1, _CHUNK):
                pulse(None)
                chunk = text[:-1][start : start + _CHUNK]
                logits = self._network.forward(chunk, len(prompt) + start, logits=len(chunk))
                score += log_probability(logits, text[start + 1 : start + 1 + _CHUNK])
            scores.append(score)
        return scores

    def _read(self, tokens: list[int], pulse: Pulse) -> Floats:
        """Leave exactly these tokens in the cache, and return the logits that follow them."""
        known = self._prefixes.recall(tokens[:-1])
        self._prefixes.make_room(len(tokens))
        for start in range(known, len(tokens), _CHUNK):
            pulse((start - known) / (len(tokens) - known) if len(tokens) - known > _LONG_PROMPT else None)
            chunk = tokens[start : start + _CHUNK]
            logits = self._network.forward(chunk, start)
            self._prefixes.tokens += chunk
        return logits.reshape(-1)

    def _write_alone(self, writing: Writing, pulse: Pulse) -> None:
        token = writing.advance(self._read(writing.prompt + writing.tokens, pulse))
        read = self._prefixes.tokens
        draft = self._drafter.begin([*read, token], len(writing.prompt), writing.chat.spell)
        while not writing.done:
            pulse(None)
            tried = [token, *draft.guess(self.context - len(read) - 1)]
            self._prefixes.make_room(len(read) + len(tried))
            rows = self._network.forward(tried, len(read), logits=len(tried))
            # Every token is chosen from the model's own logits. A guess only has the next row ready.
            for guessed, row in zip(tried, rows, strict=True):
                if guessed != token or writing.done:
                    break
                read.append(token)
                draft.follow(token := writing.advance(row))

    def _write_together(self, writings: list[Writing], pulse: Pulse) -> None:
        """The replies take turns in the cache's slots, until they are done or the cache is full."""
        prompt = writings[0].prompt
        used = len(prompt)
        branches = _advance(_Branch(writings, np.arange(self.context) < used), self._read(prompt, pulse))
        while branches and used + len(branches) <= self.context:
            pulse(None)
            self._prefixes.make_room(used + len(branches))
            for slot, branch in enumerate(branches, start=used):
                branch.visible[slot] = True
            rows = self._network.forward(
                [branch.tokens[-1] for branch in branches],
                used,
                logits=len(branches),
                positions=[len(prompt) + len(branch.tokens) - 1 for branch in branches],
                visible=[branch.visible for branch in branches],
            )
            used += len(branches)
            branches = [new for old, row in zip(branches, rows, strict=True) for new in _advance(old, row)]


def _advance(branch: _Branch, logits: Floats) -> list[_Branch]:
    """Each writing draws its own token. Those that draw the same one still share a slot."""
    by_token: dict[int, list[Writing]] = {}
    for writing in branch.writings:
        token = writing.advance(logits)
        if not writing.done:
            by_token.setdefault(token, []).append(writing)
    return [_Branch(writings, branch.visible.copy()) for writings in by_token.values()]
