"""What waits for a teacher: answers to mark, reports of mistakes, and students who want to join."""

from collections import Counter

from django.db.models import Count, QuerySet

from progressive.marking import Verdict
from tutor.accounts.models import User
from tutor.classroom.models import Attempt, MistakeReport
from tutor.classroom.selectors.answers import marked
from tutor.classroom.selectors.classes import join_requests
from tutor.classroom.selectors.enrolment import standing_items

IN_CLASS = "work__item__assignment__classroom"


def attempts(teacher: User) -> QuerySet[Attempt]:
    return Attempt.objects.filter(work__item__assignment__classroom__teacher=teacher)


def waiting_attempts(teacher: User) -> QuerySet[Attempt]:
    found = attempts(teacher).filter(marked(Verdict.UNDECIDED), work__waiting=True)
    # The teacher is named again, since SQLite lists the whole subquery first.
    items = standing_items().filter(assignment__deleted=None, assignment__classroom__teacher=teacher)
    return found.filter(work__item__in=items).select_related(
        "version",
        "work__item__assignment",
        "work__item__question__notebook",
        "work__item__question__solution__published__question_version",
    )


def reports(teacher: User) -> QuerySet[MistakeReport]:
    found = MistakeReport.objects.filter(work__item__assignment__classroom__teacher=teacher)
    return found.select_related("message", "work__item__assignment", "work__item__question")


def counts(teacher: User) -> Counter[int]:
    """By the class's id. An archived class has nothing waiting."""
    total: Counter[int] = Counter()
    for found in (waiting_attempts(teacher), reports(teacher).filter(resolved=None)):
        current = found.filter(work__item__assignment__classroom__archived=None).order_by()
        total.update(dict(current.values_list(IN_CLASS).annotate(Count("pk"))))
    requests = join_requests(teacher).filter(classroom__archived=None)
    total.update(requests.values_list("classroom", flat=True))
    return total
