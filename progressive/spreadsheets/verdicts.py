"""What evaluating and marking a formula give."""

from dataclasses import dataclass

from progressive.marking.verdicts import Mark, Verdict
from progressive.program.execution import Execution

WRONG_FORMULA = Mark(Verdict.INCORRECT, "Not the right result. Check the cells and the function.")
ONLY_FITS = Mark(
    Verdict.INCORRECT,
    "The result is right for this table, but not when its values change. "
    "Let the formula find its values in the cells, and check its ranges and conditions.",
)


@dataclass(frozen=True)
class Evaluation:
    """`formula` is tidied, and the execution's steps are its parts. `cells` are the addresses that it reads.

    `position` is the offset of a fault in what was typed, for a formula that was never calculated.
    """

    formula: str
    execution: Execution
    cells: frozenset[str] = frozenset()
    position: int | None = None
