"""Whether an adapter helps: the same questions, solved with it and without it.

Each question is solved once, with its key as the judge, which ProG needs. Accuracy counts only the first
answer, which the model gave before any judgment: it is what solving with no judge gives.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from progressive.evaluation.measure import Method
from progressive.evaluation.outcome import Outcome
from progressive.evaluation.report import Report, summarise
from progressive.loop import Judge, Rules

METHOD = Method("quick", Rules(judge=Judge.KEY))
FEWEST_HELD_OUT = 5


class Finding(StrEnum):
    """From the worst to the best. `MIXED` is better on the held-out questions, and worse in another way."""

    WORSE = "worse"
    UNTESTED = "untested"
    SAME = "same"
    MIXED = "mixed"
    BETTER = "better"


@dataclass(frozen=True)
class Showing:
    """How one model did on one group of questions."""

    outcomes: Sequence[Outcome]

    @cached_property
    def report(self) -> Report:
        """Its accuracy is that of the first answers. There must be an outcome."""
        return summarise([replace(one, correct=_right_at_first(one)) for one in self.outcomes])

    @property
    def right(self) -> int:
        return sum(map(_right_at_first, self.outcomes))

    @property
    def summed_prog(self) -> float:
        return sum(one.prog or 0.0 for one in self.outcomes)


@dataclass(frozen=True)
class Side:
    held_out: Showing
    solved: Showing


def finding(new: Side, rivals: Sequence[Side]) -> Finding:
    """The least favourable, against each of the models that the adapter could replace."""
    return min((_against(new, rival) for rival in rivals), key=list(Finding).index)


def _against(new: Side, old: Side) -> Finding:
    gain, kept = new.held_out.right - old.held_out.right, new.solved.right - old.solved.right
    prog = new.held_out.summed_prog - old.held_out.summed_prog
    if gain < 0 or gain + kept < 0:
        return Finding.WORSE
    if len(new.held_out.outcomes) < FEWEST_HELD_OUT:
        return Finding.UNTESTED
    if not gain:
        return Finding.SAME
    return Finding.MIXED if kept < 0 or prog < 0 else Finding.BETTER


def _right_at_first(outcome: Outcome) -> bool:
    """The one judgment that it may have had is the one that accepted it."""
    return bool(outcome.correct) and outcome.h <= (1 if outcome.prog else 0)
