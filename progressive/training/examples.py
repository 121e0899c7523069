"""What a model is trained on."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum

from progressive.backends.base import Message


class Kind(StrEnum):
    SOLVE = "solve"
    REPAIR = "repair"
    CONTINUE = "continue"


@dataclass(frozen=True)
class Example:
    """A prompt as the product sends it, and the right reply.

    `reply` is whole, and starts with `opening`: the half-written reply that the model is given after a
    teacher has edited a step. `rejected` is a wrong reply to the same prompt, where there is one.
    `question` is the `split.identity` of its question.
    """

    prompt: tuple[Message, ...]
    reply: str
    kind: Kind
    question: str
    opening: str = ""
    rejected: str = ""

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.prompt, self.opening, self.reply)).encode()).hexdigest()[:16]
