"""Students by questions, and who is stuck. These take a class or an assignment that is the teacher's."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import Count, Exists, OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from notebooks_app.solutions.selectors import verified_version
from progressive.marking import Verdict
from tutor.classroom.models import AssignedQuestion, Assignment, Attempt, Classroom, Membership, Work
from tutor.classroom.numbering import numbers
from tutor.classroom.selectors.answers import marked
from tutor.classroom.selectors.assignments import items_in
from tutor.classroom.selectors.classes import register
from tutor.classroom.selectors.enrolment import standing_items

STUCK_WINDOW = timedelta(minutes=15)
STUCK_EFFORTS = 3


class State(models.TextChoices):
    RIGHT = "right", _("Right")
    HELPED = "helped", _("Right after seeing the solution")
    WRONG = "wrong", _("Not right yet")
    WAITING = "waiting", _("Waits for your mark")
    STARTED = "started", _("Started, no answer yet")
    UNTOUCHED = "untouched", _("Not started")

    @property
    def sign(self) -> str:
        return {
            "right": "✓",
            "helped": "✓*",
            "wrong": "✗",
            "waiting": "?",
            "started": "…",
            "untouched": "·",
        }[self]


@dataclass(frozen=True)
class Cell:
    work: Work | None = None
    solved_at: datetime | None = None
    late: bool = False

    @cached_property
    def state(self) -> State:
        if self.work is None or not (self.work.tries or self.work.last_activity):
            return State.UNTOUCHED
        if self.work.solved:
            return State.HELPED if self.work.after_solution else State.RIGHT
        if self.work.waiting:
            return State.WAITING
        return State.WRONG if self.work.tries else State.STARTED

    @cached_property
    def description(self) -> str:
        tries, hints = (self.work.tries, self.work.hints_opened) if self.work else (0, 0)
        parts = [
            str(self.state.label),
            ngettext("%s try", "%s tries", tries) % tries,
            ngettext("%s hint", "%s hints", hints) % hints,
        ]
        return ", ".join([*parts, str(_("late"))] if self.late else parts)


@dataclass(frozen=True)
class Total:
    """`right` leaves out those that are `helped`: right after seeing the solution."""

    right: int
    helped: int

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> Self:
        counts = Counter(cell.state for cell in cells)
        return cls(counts[State.RIGHT], counts[State.HELPED])


@dataclass(frozen=True)
class Row:
    label: str
    place: Membership
    cells: list[Cell]

    @cached_property
    def total(self) -> Total:
        return Total.of(self.cells)


@dataclass(frozen=True)
class Column:
    item: AssignedQuestion
    number: str
    total: Total

    @property
    def verified(self) -> bool:
        return verified_version(self.item.question) is not None


@dataclass(frozen=True)
class Grid:
    columns: list[Column]
    rows: list[Row]


def grid(assignment: Assignment) -> Grid:
    items = items_in(assignment)
    cells, labels = _cells(assignment, items), numbers(items)
    rows = [
        Row(label, place, [cells.get((place.student_id, item.pk), Cell()) for item in items])
        for label, place in register(assignment.classroom)
    ]
    columns = [
        Column(item, labels[item.pk], Total.of(row.cells[index] for row in rows))
        for index, item in enumerate(items)
    ]
    return Grid(columns, rows)


def _cells(assignment: Assignment, items: Sequence[AssignedQuestion]) -> dict[tuple[int, int], Cell]:
    right = Attempt.objects.filter(marked(Verdict.CORRECT), work=OuterRef("pk"))[:1]
    works = Work.objects.filter(item__in=items, practice=0).defer("variant")
    return {
        (work.student_id, work.item_id): Cell(
            work,
            work.solved_at,
            late=bool(work.solved_at and assignment.due and work.solved_at > assignment.due),
        )
        for work in works.annotate(solved_at=Subquery(right.values("created")))
    }


def stuck(classroom: Classroom) -> list[Work]:
    """The question that each student touched last, if that was lately and several efforts have not solved it.

    A wrong answer, a hint and a message are each an effort. Those who made the most come first.
    """
    works = Work.objects.filter(
        item__in=standing_items().filter(assignment__classroom=classroom, assignment__deleted=None),
        student__in=classroom.memberships.filter(removed=None).values("student"),
        last_activity__gte=timezone.now() - STUCK_WINDOW,
    )
    moved_on = Exists(works.filter(student=OuterRef("student"), last_activity__gt=OuterRef("last_activity")))
    found = works.filter(~moved_on, solved=False, waiting=False).annotate(asked=Count("messages"))
    found = found.alias(efforts=models.F("tries") + models.F("hints_opened") + models.F("asked"))
    return list(
        found.filter(efforts__gte=STUCK_EFFORTS).select_related("item__question").order_by("-efforts", "pk")
    )
