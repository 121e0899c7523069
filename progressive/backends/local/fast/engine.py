"""Write and score with a converted model.

A pass costs mostly the reading of the weights, so a second or third token in it is cheap. One reply fills
that room with guessed tokens; several replies fill it with each other.
"""

from collections.abc import Sequence
from functools import partial

from progressive.backends.local.fast.drafting import Drafter
from progressive.backends.local.fast.network import Network
from progressive.backends.local.fast.prefixes import Prefixes
from progressive.backends.local.fast.together import Together
from progressive.backends.local.writing import Floats, Pulse, Writing, company, log_probability

_CHUNK = 32  # A cancel waits for the chunk in hand.
_LONG_PROMPT = 4 * _CHUNK


class FastEngine:
    name = "ONNX Runtime on CPU, 4-bit weights"

    def __init__(self, network: Network) -> None:
        self.context = network.slots
        self._network = network
        self._prefixes = Prefixes(network)
        self._drafter = Drafter()

    def write(self, writings: Sequence[Writing], pulse: Pulse) -> None:
        while waiting := [writing for writing in writings if not writing.done]:
            # A window counts slots, so it would count other replies' tokens too.
            together = waiting[:1] if self._network.windowed else company(waiting, self.context)
            try:
                if together[1:]:
                    load = partial(self._load, pulse=pulse)
                    Together(self._network, self._prefixes, load).write(together, pulse)
                else:
                    self._write_alone(together[0], pulse)
            finally:
                for writing in together:
                    if writing.done:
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
        return self._read_on(tokens, self._prefixes.recall(tokens[:-1]), pulse)

    def _load(self, tokens: list[int], pulse: Pulse) -> None:
        if (known := self._prefixes.recall(tokens)) < len(tokens):
            self._read_on(tokens, known, pulse)

    def _read_on(self, tokens: list[int], known: int, pulse: Pulse) -> Floats:
        self._prefixes.make_room(len(tokens))
        for start in range(known, len(tokens), _CHUNK):
            pulse((start - known) / (len(tokens) - known) if len(tokens) - known > _LONG_PROMPT else None)
            chunk = tokens[start : start + _CHUNK]
            logits = self._network.forward(chunk, start)
            self._prefixes.tokens += chunk
        return logits.reshape(-1)

    def _write_alone(self, writing: Writing, pulse: Pulse) -> None:
        token = writing.advance(self._read(writing.so_far, pulse))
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
