"""What a ranker is given, and what it may ask for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from progressive.backends.base import Message
from progressive.ranking.candidates import Candidate, Weight

Prompt = tuple[Message, ...]


@dataclass(frozen=True)
class Target:
    """One kind of program, such as JavaScript, in a model's conversations.

    `as_reply` is a program as a model writes it, and `as_code` the same without comments. `coding` asks for
    such code from a description, and `describing` asks for the description of a program.
    """

    as_reply: Callable[[str], str]
    as_code: Callable[[str], str]
    coding: Callable[[str], Prompt]
    describing: Callable[[str], Prompt]


class Models(Protocol):
    """Nothing is loaded until a ranker asks. Probabilities are natural logarithms."""

    def likelihoods(self, prompt: Prompt, replies: Sequence[str]) -> list[float]: ...

    def describe(self, prompt: Prompt) -> str: ...

    def verify(self, question: str, candidates: Sequence[Candidate]) -> list[float]:
        """For each, the probability that it is correct."""


@dataclass(frozen=True)
class Contest:
    """`prompt` is the conversation that the candidates reply to."""

    question: str
    prompt: Prompt
    candidates: tuple[Candidate, ...]
    target: Target
    models: Models

    def likelihoods(self) -> list[float]:
        replies = [self.target.as_reply(one.program) for one in self.candidates]
        return self.models.likelihoods(self.prompt, replies)


@dataclass(frozen=True)
class Ranker:
    """`score` gives a logarithm for each candidate. The highest wins, and a tie goes to the earlier.

    With no `score`, the first program wins whether or not it ran. One with a `weight` is a vote, and
    stops drawing samples once it is settled. One that `cross_checks` first sets a program that follows the
    model's reasoning against one written at once, and draws none if they agree.
    """

    name: str
    score: Callable[[Contest], Sequence[float]] | None = None
    weight: Weight | None = None
    cross_checks: bool = False
    needs_scorer: bool = False
    needs_verifier: bool = False


def log_sum(logs: Sequence[float]) -> float:
    """The logarithm of a sum of probabilities that may be too small for a float."""
    top = max(logs)
    return top + math.log(sum(math.exp(log - top) for log in logs))


def normalised(logs: Sequence[float]) -> list[float]:
    total = log_sum(logs)
    return [log - total for log in logs]
