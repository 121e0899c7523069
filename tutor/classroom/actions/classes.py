from typing import Any

from django.db import transaction
from django.utils import timezone

from tutor.accounts.models import User
from tutor.classroom import topics
from tutor.classroom.models import Classroom
from tutor.classroom.models.classroom import end_of_joining, new_join_code


def add_class(teacher: User, name: str, **choices: Any) -> Classroom:
    return Classroom.objects.create(teacher=teacher, name=name, **choices)


@transaction.atomic
def edit_class(classroom: Classroom, **changes: Any) -> None:
    """In a new time zone, what was due at 23:59 is still due at 23:59."""
    stored = Classroom.objects.filter(pk=classroom.pk)
    old = stored.get().zone
    stored.update(**changes)
    if (new := stored.get().zone) != old:
        for assignment in classroom.assignments.all():
            assignment.due = assignment.due and assignment.due.astimezone(old).replace(tzinfo=new)
            assignment.save(update_fields=["due"])
    topics.announce_class(classroom)


def renew_join_code(classroom: Classroom) -> None:
    edit_class(classroom, join_code=new_join_code(), joinable_until=end_of_joining())


def set_joining(classroom: Classroom, *, is_open: bool) -> None:
    edit_class(classroom, joinable_until=end_of_joining() if is_open else None)


def archive_class(classroom: Classroom) -> None:
    edit_class(classroom, archived=timezone.now())


def restore_class(classroom: Classroom) -> None:
    edit_class(classroom, archived=None)
