from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.models import Question
from notebooks_app.refusal import Refusal
from tutor.classroom import topics
from tutor.classroom.models import AssignedQuestion, Assignment, Classroom
from tutor.classroom.selectors.enrolment import standing_items


@dataclass(frozen=True)
class Plan:
    """`due` is a time on the wall clock, which each class reads in its own zone."""

    title: str
    questions: Sequence[Question]
    due: datetime | None = None
    opens: str = Assignment.Opens.AFTER_TRIES
    tries_to_open: int = 3
    own_numbers: bool = False

    def fields(self, classroom: Classroom) -> dict[str, Any]:
        return {
            "title": self.title,
            "due": self.due and self.due.replace(tzinfo=classroom.zone),
            "opens": self.opens,
            "tries_to_open": self.tries_to_open,
            "own_numbers": self.own_numbers,
        }


@transaction.atomic
def assign(classes: Sequence[Classroom], plan: Plan) -> list[Assignment]:
    made = [classroom.assignments.create(**plan.fields(classroom)) for classroom in classes]
    for assignment in made:
        _place(assignment, plan.questions)
    return made


@transaction.atomic
def edit_assignment(assignment: Assignment, plan: Plan) -> int:
    """Returns how many of the questions that were taken out had been worked on."""
    Assignment.objects.filter(pk=assignment.pk).update(**plan.fields(assignment.classroom))
    taken_out = standing_items().filter(assignment=assignment).exclude(question__in=plan.questions)
    worked_on = taken_out.filter(works__last_activity__isnull=False).distinct().count()
    taken_out.update(withdrawn=True)
    _place(assignment, plan.questions)
    return worked_on


def open_solutions(assignment: Assignment) -> None:
    _change(assignment, opened=timezone.now())


def close_solutions(assignment: Assignment) -> None:
    """Its own rule holds again."""
    _change(assignment, opened=None)


def delete_assignment(assignment: Assignment) -> None:
    _change(assignment, deleted=timezone.now())


def restore_assignment(assignment: Assignment) -> None:
    if assignment.deleted is None:
        raise Refusal(_("This assignment has already been restored."))
    _change(assignment, deleted=None)


def _change(assignment: Assignment, **changes: datetime | None) -> None:
    Assignment.objects.filter(pk=assignment.pk).update(**changes)
    topics.announce_class(assignment.classroom)


def _place(assignment: Assignment, questions: Sequence[Question]) -> None:
    AssignedQuestion.objects.bulk_create(
        [
            AssignedQuestion(assignment=assignment, question=question, position=position)
            for position, question in enumerate(questions, 1)
        ],
        update_conflicts=True,
        unique_fields=["assignment", "question"],
        update_fields=["position", "withdrawn"],
    )
    topics.announce_class(assignment.classroom)
