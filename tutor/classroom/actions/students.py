"""Joining and leaving a class, and a student's account."""

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.models import Note
from notebooks_app.refusal import Refusal
from tutor.accounts.actions import end_sessions
from tutor.accounts.models import User
from tutor.accounts.passwords import issue_password
from tutor.accounts.usernames import free_username
from tutor.classroom import topics
from tutor.classroom.models import Classroom, Membership, Message, OwnQuestion, Work
from tutor.classroom.selectors.classes import has_other_teachers, students_called, with_password
from tutor.jobs.models import Job
from tutor.pages import live

MOST_STUDENTS = 500


@transaction.atomic
def join_class(classroom: Classroom, student: User) -> None:
    """A student who is not saved yet gets a username and an account."""
    classroom = Classroom.objects.select_for_update().get(pk=classroom.pk)
    place = classroom.memberships.filter(student=student).first() if student.pk else None
    if place and place.removed:
        raise Refusal(_("Your teacher took you out of this class. Ask them to bring you back."))
    if place:
        return
    if classroom.archived or not classroom.open_to_join:
        raise Refusal(_("This class is closed to new students. Ask your teacher to open it."))
    check_room(classroom, 1)
    if not student.pk:
        student.is_student, student.username = True, free_username(student.name)
        student.save()
    _announce(classroom.memberships.create(student=student))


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


def rename_student(membership: Membership, name: str) -> None:
    User.objects.filter(pk=membership.student_id).update(name=name)
    _announce(membership)


def reset_password(membership: Membership) -> None:
    """It also signs them out everywhere."""
    issue_password(membership.student)
    membership.student.save(update_fields=["password", "slip_seed"])


def remove_student(membership: Membership) -> None:
    Membership.objects.filter(pk=membership.pk).update(removed=timezone.now())
    _announce(membership)
    live.disconnect(live.audience(membership.student_id))


def restore_student(membership: Membership) -> None:
    Membership.objects.filter(pk=membership.pk).update(removed=None)
    _announce(membership)


@transaction.atomic
def delete_student(membership: Membership) -> bool:
    """Erase all that they did in this teacher's classes, and the account unless a colleague teaches them.

    Returns whether the account went.
    """
    student = User.objects.select_for_update().get(pk=membership.student_id, is_student=True)
    account_stays = has_other_teachers(membership)
    classes = list(
        Classroom.objects.filter(teacher=membership.classroom.teacher_id, memberships__student=student)
    )
    works = Work.objects.filter(student=student, item__assignment__classroom__in=classes)
    own_questions = OwnQuestion.objects.filter(student=student, classroom__in=classes)
    # A job names its subject by number, so deleting the subject would leave it behind.
    messages = Message.objects.filter(work__in=works)
    Job.objects.filter(task=topics.MESSAGE_TASK, subject_id__in=messages.values("pk")).delete()
    Job.objects.filter(task=topics.OWN_QUESTION_TASK, subject_id__in=own_questions.values("pk")).delete()
    works.delete()
    own_questions.delete()
    student.memberships.filter(classroom__in=classes).delete()
    for classroom in classes:
        topics.announce_to_teacher(classroom)
    topics.announce_to_student(student.pk)
    if account_stays:
        live.disconnect(live.audience(student.pk))
        still_set = student.memberships.values("classroom__assignments__items__question")
        kept = Note.objects.filter(author=student, question__in=still_set)
        student.notes.exclude(pk__in=kept.values("pk")).delete()
    else:
        end_sessions(student)
        student.delete()
    return not account_stays


def _announce(membership: Membership) -> None:
    topics.announce_to_teacher(membership.classroom)
    topics.announce_to_student(membership.student_id)
