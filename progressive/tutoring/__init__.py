"""A tutor that stands on a verified solution, and whose replies are checked. See `docs/tutoring.md`."""

from progressive.tutoring.checks import Fault
from progressive.tutoring.lesson import Attempt, Lesson, Turn
from progressive.tutoring.replies import Draft, TutorReply, tutor_reply
from progressive.tutoring.working import Mistake, MistakeKind, WorkingCheck, check_working

__all__ = [
    "Attempt",
    "Draft",
    "Fault",
    "Lesson",
    "Mistake",
    "MistakeKind",
    "Turn",
    "TutorReply",
    "WorkingCheck",
    "check_working",
    "tutor_reply",
]
