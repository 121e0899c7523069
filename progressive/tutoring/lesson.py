"""What the tutor knows of one student's work on one question. It holds no names."""

from dataclasses import dataclass

from progressive.marking import MarkingSettings, Verdict
from progressive.marking.settings import DEFAULTS
from progressive.sheet_questions import is_formula
from progressive.solutions.worked import Worked, WorkedStep
from progressive.spreadsheets import Table


@dataclass(frozen=True)
class Attempt:
    text: str
    verdict: Verdict


@dataclass(frozen=True)
class Turn:
    """`replied` is what the student was shown."""

    asked: str
    replied: str


@dataclass(frozen=True)
class Lesson:
    """`level` is in free words, such as "Year 7". `step` or `formula` is what the student asks about.

    With a `table`, the student is to write a spreadsheet formula.
    """

    question: str
    key: str
    worked: Worked | None = None
    settings: MarkingSettings = DEFAULTS
    solution_open: bool = False
    hints_opened: int = 0
    steps_opened: int = 0
    attempts: tuple[Attempt, ...] = ()
    turns: tuple[Turn, ...] = ()
    level: str = ""
    step: int | None = None
    formula: str = ""
    table: Table | None = None

    @property
    def key_formula(self) -> str:
        return self.key if self.table is not None and is_formula(self.key) else ""

    @property
    def steps(self) -> tuple[WorkedStep, ...]:
        return self.worked.steps if self.worked else ()

    @property
    def hints(self) -> tuple[str, ...]:
        return self.worked.hints if self.worked else ()

    @property
    def answers(self) -> tuple[str, ...]:
        """The key, and the program's result where that is written otherwise."""
        result = self.worked.answer.text if self.worked and self.worked.answer else ""
        key = "" if self.key_formula else self.key.strip()
        return tuple(dict.fromkeys(text for text in (key, result) if text))

    def written(self, message: str) -> tuple[str, ...]:
        """All that the student has typed."""
        return (*(attempt.text for attempt in self.attempts), *(turn.asked for turn in self.turns), message)
