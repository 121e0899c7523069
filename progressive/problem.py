from dataclasses import dataclass, field
from typing import Self

from progressive.examples import Solved
from progressive.limits import QUESTION_CHARS
from progressive.marking import MarkingSettings, propose_rounding
from progressive.spreadsheets.table import Spreadsheet
from progressive.teacher_checks import Checks


@dataclass(frozen=True)
class Problem:
    """A question as the engine takes it. `examples` are approved solutions of similar questions.

    With a `spreadsheet`, the program that answers it is a formula.
    """

    text: str
    key: str = ""
    marking: MarkingSettings = field(default_factory=MarkingSettings)
    checks: Checks = field(default_factory=Checks)
    examples: tuple[Solved, ...] = ()
    spreadsheet: Spreadsheet | None = None

    @property
    def has_key(self) -> bool:
        """Whether a run can be judged without a teacher: by the key, or by a reference formula."""
        return bool(self.key or (self.spreadsheet and self.spreadsheet.reference))

    @classmethod
    def from_text(cls, text: str, key: str = "", spreadsheet: Spreadsheet | None = None) -> Self:
        """A problem that has no settings but the rounding which its text asks for. Raises `ValueError`."""
        text, key = text.strip(), key.strip()
        if not text:
            raise ValueError("The question is empty. Type one.")
        if len(text) > QUESTION_CHARS:
            raise ValueError(
                f"The question has {len(text):,} characters, and the limit is {QUESTION_CHARS:,}."
            )
        return cls(text, key, propose_rounding(text), spreadsheet=spreadsheet)
