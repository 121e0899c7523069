from dataclasses import dataclass, field

from notebooks_app.models import Figure, Question
from progressive.marking import MarkingSettings
from progressive.records import to_json
from progressive.sheet_questions import is_formula
from progressive.spreadsheets import Table
from progressive.teacher_checks import Checks


@dataclass(frozen=True)
class Draft:
    """A question, or one part of a question, as its author gives it.

    A part has a label in `part`, such as "a". Its `text` is its own words, and `stem` is the opening that it
    shares with the other parts. `by_hand` marks a proof or a construction, which no program solves. One with
    a `table`, even an empty one, is answered by a formula. An `old_key` counts only where there is no `key`.
    """

    text: str
    key: str = ""
    marking: MarkingSettings = field(default_factory=MarkingSettings)
    rounding_from_text: bool = True
    tags: tuple[str, ...] = ()
    stem: str = ""
    part: str = ""
    figures: tuple[Figure, ...] = ()
    by_hand: bool = False
    checks: Checks = field(default_factory=Checks)
    table: Table | None = None
    old_key: str = ""

    @classmethod
    def of(cls, question: Question) -> "Draft":
        return cls(
            question.own_text,
            question.key,
            question.marking_settings,
            question.rounding_from_text,
            tuple(tag.name for tag in question.tags.all()),
            question.stem,
            question.part,
            question.shown_figures,
            question.by_hand,
            question.teacher_checks,
            question.table,
            question.old_key,
        )

    @property
    def has_formula_key(self) -> bool:
        return self.table is not None and is_formula(self.key)

    @property
    def whole_text(self) -> str:
        return f"{self.stem}\n\n{self.text}" if self.stem else self.text

    @property
    def wording(self) -> dict[str, object]:
        return {
            "text": self.whole_text,
            "stem": self.stem,
            "figures": [to_json(figure) for figure in self.figures],
            "key": self.key,
            "old_key": "" if self.key else self.old_key,
            "marking": to_json(self.marking),
            "rounding_from_text": self.rounding_from_text,
            "sheet": None if self.table is None else to_json(self.table),
        }

    @property
    def handling(self) -> dict[str, object]:
        """How it is solved. Unlike its wording, this can change without a new version."""
        return {"by_hand": self.by_hand, "checks": to_json(self.checks)}

    def follows(self, previous: "Draft") -> bool:
        """Whether, placed after `previous`, this is a later part of the same question."""
        return bool(self.part and previous.part) and self.stem == previous.stem and self.part > previous.part
