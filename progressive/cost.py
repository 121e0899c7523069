"""The tokens and time that a model took."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from progressive.backends.base import Reply


@dataclass(frozen=True)
class Cost:
    """A token count is None where a server did not report some part of it."""

    prompt_tokens: int | None = 0
    reply_tokens: int | None = 0
    seconds: float = 0.0

    @classmethod
    def of(cls, parts: Iterable["Reply | Cost"]) -> Self:
        parts = list(parts)
        return cls(
            _total([part.prompt_tokens for part in parts]),
            _total([part.reply_tokens for part in parts]),
            sum((part.seconds for part in parts), 0.0),
        )

    def charged_to(self, reply: Reply) -> Reply:
        return replace(
            reply, prompt_tokens=self.prompt_tokens, reply_tokens=self.reply_tokens, seconds=self.seconds
        )


def _total(counts: list[int | None]) -> int | None:
    return None if None in counts else sum(filter(None, counts))
