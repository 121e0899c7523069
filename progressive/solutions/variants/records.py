"""What variants are made from, what a teacher sets for them, and what one is."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from progressive.marking import MarkingSettings
from progressive.solutions.script import Basis, Script
from progressive.solutions.worked import Worked


class CannotVary(Exception):
    """No variant can be made. The message tells the teacher why."""


class Fixed(StrEnum):
    """Why a number never varies. `docs/solutions.md` explains each."""

    STEM = "stem"
    NOTATION = "notation"
    FACT = "fact"
    ONE = "one"
    UNUSED = "unused"
    CONSTANT = "constant"
    REPEATED = "repeated"
    COUNT = "count"
    TIED = "tied"
    OTHER_PART = "other_part"
    WORDING = "wording"


@dataclass(frozen=True)
class Part:
    """`program` is empty where none has been approved."""

    text: str
    program: str = ""
    refers_back: bool = False


@dataclass(frozen=True)
class Source:
    """A solution, with what else is known of its question."""

    basis: Basis
    script: Script
    has_figures: bool = False
    stem: str = ""
    later_parts: tuple[Part, ...] = ()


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
    """A number that changed, as it is written."""

    original: str
    text: str


@dataclass(frozen=True)
class Variant:
    """`text` is the whole question. It opens with the original's stem, whose numbers never change."""

    text: str
    key: str
    marking: MarkingSettings
    worked: Worked
    givens: tuple[NewGiven, ...]
    format: Literal[1] = 1
