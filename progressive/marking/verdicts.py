"""What reading and marking an answer give."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Mark:
    """A verdict, with a reason that a student may read: it never gives the key away.

    `position` is the offset, from 0, of the character at which the given answer became unreadable.
    """

    verdict: Verdict
    reason: str = ""
    position: int | None = None


RIGHT = Mark(Verdict.CORRECT, "Correct.")
WRONG = Mark(Verdict.INCORRECT, "Not the right answer. Check your working.")


@dataclass(frozen=True)
class Reading:
    """How typed text was read: its `latex`, or else the `problem` and its `position`."""

    latex: str = ""
    problem: str = ""
    position: int | None = None


class Unreadable(ValueError):
    """Text that cannot be read as an answer. `position` is a character offset from 0."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message, position)
        self.message = message
        self.position = position

    def __str__(self) -> str:
        return self.message
