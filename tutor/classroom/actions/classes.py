from typing import Any

from django.utils import timezone

from tutor.accounts.models import User
from tutor.classroom import topics
from tutor.classroom.models import Classroom
from tutor.classroom.models.classroom import new_join_code


def add_class(teacher: User, name: str, **choices: Any) -> Classroom:
    return Classroom.objects.create(teacher=teacher, name=name, **choices)


def edit_class(classroom: Classroom, **changes: Any) -> None:
    Classroom.objects.filter(pk=classroom.pk).update(**changes)
    topics.announce_class(classroom)


def renew_join_code(classroom: Classroom) -> None:
    edit_class(classroom, join_code=new_join_code(), open_to_join=True)


def archive_class(classroom: Classroom) -> None:
    edit_class(classroom, archived=timezone.now())


def restore_class(classroom: Classroom) -> None:
    edit_class(classroom, archived=None)
