"""The names under which changes in a class are announced."""

from tutor.classroom.models import Classroom, Work
from tutor.pages import live

REMARK_TASK = "remark"
MESSAGE_TASK = "message"
OWN_QUESTION_TASK = "own-question"
# On a teacher's pages: the count of what waits for them.
INBOX = "inbox"
# On a student's pages: whatever the teacher or a job may have changed.
STUDY = "study"


def class_topic(classroom_id: int) -> str:
    return f"class-{classroom_id}"


def announce_to_teacher(classroom: Classroom) -> None:
    live.announce(live.audience(classroom.teacher_id), class_topic(classroom.pk), INBOX)


def announce_to_student(student_id: int) -> None:
    live.announce(live.audience(student_id), STUDY)


def announce_place(classroom: Classroom, student_id: int) -> None:
    announce_to_teacher(classroom)
    announce_to_student(student_id)


def announce_work(work: Work) -> None:
    announce_place(work.item.assignment.classroom, work.student_id)


def announce_class(classroom: Classroom) -> None:
    announce_to_teacher(classroom)
    for student_id in classroom.memberships.values_list("student", flat=True):
        announce_to_student(student_id)
