"""A worked solution as it is written and stored: wording, with references where computed numbers go."""

import re
from dataclasses import dataclass
from typing import Literal

from progressive.marking import MarkingSettings
from progressive.program.execution import Execution, Value
from progressive.spreadsheets import Table

REFERENCE = re.compile(r"\[ *(?:(?P<kind>step|working) *(?P<step>\d{1,6})|answer) *\]", re.IGNORECASE)
ANSWER = "[answer]"
# The `source` of a step that shows the program's result, rounded and written as the question asks.
RESULT = 0


def reference_to(number: int) -> str:
    return f"[step {number}]"


def working_of(number: int) -> str:
    return f"[working {number}]"


@dataclass(frozen=True)
class ScriptStep:
    """`source` counts the trace's steps from 1. A step that is written by hand has none."""

    words: str
    source: int | None = None


@dataclass(frozen=True)
class Script:
    """`[step 3]` is the third step's value, `[working 3]` its maths, and `[answer]` the answer."""

    steps: tuple[ScriptStep, ...] = ()
    conclusion: str = ""
    hints: tuple[str, ...] = ()
    format: Literal[1] = 1

    @property
    def texts(self) -> tuple[str, ...]:
        return (*(step.words for step in self.steps), self.conclusion, *self.hints)

    def without_blanks(self) -> "Script":
        steps = tuple(step for step in self.steps if step.source is not None or step.words.strip())
        return Script(steps, self.conclusion, tuple(hint for hint in self.hints if hint.strip()))


@dataclass(frozen=True)
class Basis:
    """What a script is about. `answer` is the result as rounded. One by hand has no `execution`.

    With a `table`, the program is a formula, and the key may be one too.
    """

    question: str
    key: str
    marking: MarkingSettings
    program: str = ""
    execution: Execution | None = None
    answer: Value | None = None
    table: Table | None = None
