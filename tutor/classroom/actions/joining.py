"""Joining a class by its code. A namesake may be a student's second account, and waits for the teacher."""

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from tutor.accounts.actions import end_sessions
from tutor.accounts.models import User
from tutor.accounts.usernames import free_username
from tutor.classroom import topics
from tutor.classroom.models import Classroom, JoinRequest
from tutor.classroom.selectors.classes import has_student_called, students_called, with_password

MOST_STUDENTS = 500
MOST_WAITING = 50


@transaction.atomic
def join_class(classroom: Classroom, student: User) -> bool:
    """Returns whether they are in, or else wait. One who is not saved yet gets a username and an account."""
    classroom = Classroom.objects.select_for_update().get(pk=classroom.pk)
    place = classroom.memberships.filter(student=student.pk).first()
    if place and place.removed:
        raise Refusal(_("Your teacher took you out of this class. Ask them to bring you back."))
    if place or classroom.join_requests.filter(student=student.pk).exists():
        return place is not None
    if classroom.archived or not classroom.open_to_join:
        raise Refusal(_("This class is closed to new students. Ask your teacher to open it."))
    check_room(classroom, 1)
    waits = has_student_called(classroom, student.name)
    if waits and classroom.join_requests.count() >= MOST_WAITING:
        raise Refusal(_("Too many people are waiting to join this class. Tell your teacher."))
    if not student.pk:
        student.is_student, student.username = True, free_username(student.name)
        student.save()
    (classroom.join_requests if waits else classroom.memberships).create(student=student)
    topics.announce_place(classroom, student.pk)
    return not waits


def sign_up(classroom: Classroom, name: str, password: str) -> User:
    """The same name and password again are the same student, who pressed twice or scanned the code again."""
    # Hashing is slow, and a transaction holds up every other writer.
    known = students_called(classroom, name)
    student = with_password(known, password) or User(name=name, password=make_password(password))
    with transaction.atomic():
        classroom = Classroom.objects.select_for_update().get(pk=classroom.pk)
        since = [each for each in students_called(classroom, name) if each not in known]
        student = with_password(since, password) or student
        join_class(classroom, student)
    return student


def check_room(classroom: Classroom, newcomers: int) -> None:
    if classroom.memberships.filter(removed=None).count() + newcomers > MOST_STUDENTS:
        raise Refusal(_("A class holds up to %s students. The rest need another class.") % MOST_STUDENTS)


@transaction.atomic
def let_in(request: JoinRequest) -> None:
    _settle(request)
    check_room(request.classroom, 1)
    request.classroom.memberships.create(student=request.student)


@transaction.atomic
def turn_away(request: JoinRequest) -> None:
    """An account that was made only to ask goes with the request."""
    _settle(request)
    student = request.student
    if not (student.memberships.exists() or student.join_requests.exists()):
        end_sessions(student)
        student.delete()


def _settle(request: JoinRequest) -> None:
    deleted, _kinds = JoinRequest.objects.filter(pk=request.pk).delete()
    if not deleted:
        raise Refusal(_("This student is no longer waiting."))
    topics.announce_place(request.classroom, request.student_id)
