"""Everything besides the key that decides a mark."""

from dataclasses import dataclass

from progressive.marking.demands import Demands
from progressive.marking.settings import MarkingSettings, Tolerance
from progressive.marking.syntax import Unit
from progressive.marking.verdicts import RIGHT, WRONG, Mark, Verdict


@dataclass(frozen=True)
class Rules:
    """`is_result` marks a program's unrounded result; `is_approximate`, one that is not exact."""

    settings: MarkingSettings
    demands: Demands
    tolerance: Tolerance | None = None
    required_unit: Unit | None = None
    is_result: bool = False
    is_approximate: bool = False


def right(reminder: str) -> Mark:
    return Mark(Verdict.CORRECT, f"Correct. {reminder}") if reminder else RIGHT


def wrong(reason: str) -> Mark:
    return Mark(Verdict.INCORRECT, reason)


def undecided(reason: str) -> Mark:
    return Mark(Verdict.UNDECIDED, reason)


def rank(mark: Mark) -> int:
    """Higher is better for the person marked. A near miss is above a plain wrong answer."""
    if mark.verdict is Verdict.CORRECT:
        return 5 if mark == RIGHT else 4
    if mark.verdict is Verdict.INCORRECT:
        return 1 if mark == WRONG else 2
    return 3 if mark.verdict is Verdict.UNDECIDED else 0


def best(*marks: Mark) -> Mark:
    return max(marks, key=rank)


def worst(*marks: Mark) -> Mark:
    return min(marks, key=rank, default=RIGHT)
