"""The right programs for questions, worked out from the judgments and approvals as they stand now.

Nothing here is stored. So withdrawing an approval, editing a question or correcting a key withdraws the
examples that stood on it, with no write of its own. `tutor.workspace.withdrawals` adds what teachers have
taken back in other copies of a question.
"""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db import models
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy as _

from notebooks_app.models import Question, SolutionVersion, WorkedSolution
from progressive.loop import Judge
from progressive.program.execution import Finding
from progressive.records import from_json
from progressive.training.building import Right
from tutor.finetuning.models import Failure
from tutor.workspace.models import Round, Run
from tutor.workspace.models.withdrawal import ASKED, subject_from
from tutor.workspace.withdrawals import Withdrawn

# Questions of one notebook that agree in all of these are repeats, as `progtutor solve` makes them.
_WORDING = (*ASKED, "notebook", "group", "part", "key", "marking")


class Origin(models.TextChoices):
    MODEL = "model", _("The solving model")
    STEP_EDIT = "step_edit", _("A teacher's edit of a step")
    PROGRAM_EDIT = "program_edit", _("A teacher's edit of the code")
    STRONGER = "stronger", _("The stronger model")
    SOLUTION = "solution", _("A worked solution")


_ORIGINS: dict[str, Origin] = {
    Run.Origin.PROGRAM_EDIT: Origin.PROGRAM_EDIT,
    Run.Origin.STRONGER: Origin.STRONGER,
}


@dataclass(frozen=True)
class Target(Right):
    """`since` is when it came to count. An approved one is its question's worked solution."""

    approved: bool
    since: datetime
    origin: Origin
    model: str
    question_id: int
    run_id: int | None = None
    round_id: int | None = None

    @property
    def digest(self) -> str:
        """Lets a page say which program it showed."""
        return hashlib.sha256(self.program.encode()).hexdigest()[:16]


class Targets:
    """Of these questions, in seven queries."""

    def __init__(self, questions: QuerySet[Question]) -> None:
        firsts: dict[str, int] = {}
        rows = list(questions.order_by("pk").values_list("pk", *_WORDING))
        self._first_of = {pk: firsts.setdefault(repr(wording), pk) for pk, *wording in rows}
        self._asked = {pk: wording[: len(ASKED)] for pk, *wording in rows}
        self._withdrawn = Withdrawn()
        self._overruled: set[int] = set()
        self._found: dict[int, list[Target]] = defaultdict(list)
        self._refused: set[tuple[int, str]] = set()
        self._origins: dict[tuple[int, str], Origin] = {}
        self._read_judgments(questions)
        self._read_approvals(questions)
        failures = Failure.objects.filter(round__run__question__in=questions).exclude(withdrawn=[])
        for question, programs in failures.values_list("round__run__question", "withdrawn"):
            self._refused |= {(self.first_of(question), program) for program in programs}

    def first_of(self, question_id: int) -> int:
        """The same for a question and its repeats."""
        return self._first_of.get(question_id, question_id)

    def of(self, question_id: int, run_id: int | None = None) -> list[Target]:
        """The best first: what a teacher approved, then what that run found itself, then the oldest."""
        first = self.first_of(question_id)
        standing = (
            target
            for target in self._found.get(first, ())
            if target.approved or (first, target.program) not in self._refused
        )
        return sorted(standing, key=lambda target: (not target.approved, target.run_id != run_id))

    def had_one(self, question_id: int) -> bool:
        """Whether a program that would count for it has been withdrawn, here or in a copy."""
        return self.first_of(question_id) in self._overruled

    def _subject(self, question_id: int, program: str) -> str:
        # A question that was added between two of the queries has no wording here.
        text, figures, sheet = self._asked.get(question_id, ("", [], None))
        return subject_from(text, figures, sheet, program)

    def _read_judgments(self, questions: QuerySet[Question]) -> None:
        judged = Round.objects.filter(
            run__question__in=questions, run__version__text=F("run__question__text"), judgment__isnull=False
        )
        rows = judged.order_by("pk").values(
            *("pk", "run", "program", "answer", "judgment", "edit", "judged", "created"),
            question=F("run__question"),
            origin=F("run__origin"),
            model=F("run__model"),
            findings=F("execution__findings"),
            versions_behind=F("run__question__version") - F("run__version__number"),
        )
        for row in rows:
            first, program, judgment = self.first_of(row["question"]), row["program"], row["judgment"]
            origin = Origin.STEP_EDIT if row["edit"] else _ORIGINS.get(row["origin"], Origin.MODEL)
            origin = self._origins.setdefault((first, program), origin)
            if judgment["judge"] == Judge.TEACHER and not judgment["accepted"]:
                self._refused.add((first, program))
            elif judgment["judge"] == Judge.KEY and judgment["accepted"] and not row["versions_behind"]:
                facts = row["judged"] or row["created"], origin, row["model"], row["question"]
                target = Target(program, row["answer"]["text"], False, *facts, row["run"], row["pk"])
                if self._subject(row["question"], program) in self._withdrawn:
                    self._overruled.add(first)
                elif not any(from_json(Finding, each).blocks_approval for each in row["findings"] or ()):
                    self._found[first].append(target)

    def _read_approvals(self, questions: QuerySet[Question]) -> None:
        """A solution that was published and no longer is has been withdrawn, until it is approved anew."""
        taken_back = SolutionVersion.objects.filter(
            solution__question__in=questions, solution__published=None, was_published=True
        )
        withdrawn = set(taken_back.values_list("solution__question", "program", "approved"))
        self._refused |= {(self.first_of(question), program) for question, program, _when in withdrawn}
        current = WorkedSolution.objects.filter(
            question__in=questions, question_version__number=F("question__version"), held=False
        ).exclude(program="")
        rows = current.order_by("pk").values_list(
            "question", "program", "approved", "approver", "answer", "model"
        )
        for question, program, approved, approver, answer, model in rows:
            if self._withdrawn.overrules(self._subject(question, program), approved, approver):
                self._overruled.add(self.first_of(question))
            elif answer and (question, program, approved) not in withdrawn:
                first = self.first_of(question)
                origin = self._origins.get((first, program), Origin.SOLUTION)
                target = Target(program, answer["text"], True, approved, origin, model, question)
                self._found[first].append(target)
