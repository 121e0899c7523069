"""What a teacher sets for a question's variants, and what a variant is. Both are stored."""

from dataclasses import dataclass
from typing import Literal

from progressive.marking import MarkingSettings
from progressive.solutions.worked import Worked


class CannotVary(Exception):
    """No variant can be made. The message tells the teacher why."""


@dataclass(frozen=True)
class Range:
    """For the given that is written as `text` at `start` in the question. The ends are plain decimals."""

    start: int
    text: str
    low: str = ""
    high: str = ""
    fixed: bool = False


@dataclass(frozen=True)
class VariantSettings:
    ranges: tuple[Range, ...] = ()
    format: Literal[1] = 1


@dataclass(frozen=True)
class NewGiven:
    """`start` is its place in the variant's text."""

    start: int
    text: str
    original: str


@dataclass(frozen=True)
class Variant:
    """`text` is the whole question. It opens with the original's stem, whose numbers never change."""

    text: str
    key: str
    marking: MarkingSettings
    worked: Worked
    givens: tuple[NewGiven, ...]
    format: Literal[1] = 1
