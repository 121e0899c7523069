"""What the training process is asked to do, and what it reports."""

from dataclasses import dataclass
from pathlib import Path

from progressive.training.examples import Example
from progressive.training.recipe import Recipe

CHECKPOINT = ".checkpoint.pt"


@dataclass(frozen=True)
class Order:
    """`model` is a local model's name, or empty for the default. The adapter is written to `folder`.

    `at_once` is set after memory has run out: the most examples in one pass through the model. A step then
    adds up several passes, so it learns the same.
    """

    model: str
    examples: tuple[Example, ...]
    recipe: Recipe
    folder: Path
    device: str = ""
    at_once: int | None = None


@dataclass(frozen=True)
class Course:
    """The loss of each step so far, in nats for each token of the replies."""

    losses: tuple[float, ...]
    steps: int
    seconds_left: float | None = None


@dataclass(frozen=True)
class Trained:
    """`tokens` went through the model. `example_tokens` also counts each repeat of a shared opening.

    `too_long` counts the examples that were left out. `peak_memory` is in bytes, of the GPU if one was used.
    """

    model: str
    device: str
    recipe: Recipe
    examples: int
    too_long: int
    losses: tuple[float, ...]
    seconds: float
    tokens: int
    example_tokens: int
    peak_memory: int
    at_once: int

    @property
    def tokens_per_second(self) -> float:
        return self.tokens / self.seconds

    @property
    def epoch_losses(self) -> list[float]:
        steps = len(self.losses) // self.recipe.epochs
        return [sum(self.losses[at : at + steps]) / steps for at in range(0, len(self.losses), steps)]


@dataclass(frozen=True)
class OutOfMemory:
    pass
