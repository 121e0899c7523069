"""Which classes and questions a student has."""

from django.db.models import QuerySet

from tutor.accounts.models import User
from tutor.classroom.models import AssignedQuestion, Assignment, Classroom, Membership


def classes_of(student: User) -> QuerySet[Classroom]:
    places = Membership.objects.filter(student=student, removed=None)
    return Classroom.objects.filter(pk__in=places.values("classroom"), archived=None)


def awaited_by(student: User) -> QuerySet[Classroom]:
    """The classes whose teachers have yet to let them in."""
    return Classroom.objects.filter(join_requests__student=student, archived=None)


def assignments_of(student: User) -> QuerySet[Assignment]:
    found = Assignment.objects.filter(classroom__in=classes_of(student), deleted=None)
    return found.select_related("classroom")


def standing_items() -> QuerySet[AssignedQuestion]:
    """Those that were not taken out, and whose question was not deleted."""
    return AssignedQuestion.objects.filter(
        withdrawn=False, question__deleted=None, question__notebook__deleted=None
    )


def items_of(student: User) -> QuerySet[AssignedQuestion]:
    found = standing_items().filter(assignment__in=assignments_of(student))
    return found.select_related("assignment__classroom", "question__notebook")
