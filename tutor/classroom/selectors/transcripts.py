"""What students answered and asked, as their teacher reads it. Their notes are never among it."""

from django.db.models import Count, Max, Q, QuerySet

from tutor.accounts.models import User
from tutor.classroom.models import Attempt, Classroom, Membership, Message, MistakeReport, OwnQuestion, Work


def works(teacher: User) -> QuerySet[Work]:
    found = Work.objects.filter(item__assignment__classroom__teacher=teacher)
    return found.select_related("student", "item__assignment__classroom", "item__question__notebook")


def works_of(teacher: User, place: Membership) -> QuerySet[Work]:
    found = works(teacher).filter(student=place.student_id, item__assignment__classroom=place.classroom_id)
    return found.exclude(last_activity=None).annotate(asked=Count("messages")).order_by("-last_activity")


def conversations(teacher: User, classroom: Classroom, *, only_held_back: bool = False) -> QuerySet[Work]:
    found = works(teacher).filter(item__assignment__classroom=classroom, messages__isnull=False)
    counted = found.annotate(
        asked=Count("messages"),
        held_back=Count("messages", filter=Q(messages__held_back__0__isnull=False)),
        latest=Max("messages__created"),
    )
    return (counted.filter(held_back__gt=0) if only_held_back else counted).order_by("-latest")


def own_questions(teacher: User, classroom: Classroom) -> QuerySet[OwnQuestion]:
    return OwnQuestion.objects.filter(classroom=classroom, classroom__teacher=teacher).order_by("-pk")


def timeline(work: Work) -> list[tuple[str, Attempt | Message | MistakeReport]]:
    """Each thing that happened, in order, with the name of its kind."""
    events: list[tuple[str, Attempt | Message | MistakeReport]] = [
        *(("attempt", attempt) for attempt in work.attempts.select_related("version")),
        *(("message", message) for message in work.messages.all()),
        *(("report", report) for report in work.reports.select_related("message")),
    ]
    return sorted(events, key=lambda event: event[1].created)
