from collections.abc import Sequence

from django.db import transaction

from tutor.accounts.models import User
from tutor.accounts.passwords import issue_password
from tutor.accounts.usernames import free_username
from tutor.classroom import topics
from tutor.classroom.actions.joining import check_room
from tutor.classroom.models import Classroom
from tutor.classroom.roster.matching import Match, match
from tutor.classroom.roster.reading import Entry


@transaction.atomic
def import_roster(classroom: Classroom, entries: Sequence[Entry]) -> list[Match]:
    """They are matched again here, so a second press adds no one."""
    classroom = Classroom.objects.select_for_update().get(pk=classroom.pk)
    matches = match(classroom, entries)
    check_room(classroom, sum(each.joins for each in matches))
    for each in matches:
        if each.joins:
            student = each.student or _new_student(each.entry)
            classroom.memberships.create(student=student, school_id=each.entry.school_id)
            classroom.join_requests.filter(student=student).delete()
        elif each.gets_id:
            classroom.memberships.filter(student=each.student).update(school_id=each.entry.school_id)
    topics.announce_class(classroom)
    return matches


def _new_student(entry: Entry) -> User:
    student = User(name=entry.name, username=free_username(entry.name, entry.username), is_student=True)
    issue_password(student)
    student.save()
    return student
