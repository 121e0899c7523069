"""Leaving a class, and a student's account."""

from django.db import transaction
from django.utils import timezone

from notebooks_app.models import Note
from tutor.accounts.actions import end_sessions
from tutor.accounts.models import User
from tutor.accounts.passwords import issue_password
from tutor.classroom import topics
from tutor.classroom.models import Classroom, Membership, Message, OwnQuestion, Work
from tutor.classroom.selectors.classes import has_other_teachers
from tutor.jobs.models import Job
from tutor.pages import live


def rename_student(membership: Membership, name: str) -> None:
    User.objects.filter(pk=membership.student_id).update(name=name)
    topics.announce_place(membership.classroom, membership.student_id)


def reset_password(membership: Membership) -> None:
    """It also signs them out everywhere."""
    issue_password(membership.student)
    membership.student.save(update_fields=["password", "slip_seed"])


def remove_student(membership: Membership) -> None:
    Membership.objects.filter(pk=membership.pk).update(removed=timezone.now())
    topics.announce_place(membership.classroom, membership.student_id)
    live.disconnect(live.audience(membership.student_id))


def restore_student(membership: Membership) -> None:
    Membership.objects.filter(pk=membership.pk).update(removed=None)
    topics.announce_place(membership.classroom, membership.student_id)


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
    student.join_requests.filter(classroom__teacher=membership.classroom.teacher_id).delete()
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
