from tutor.classroom.models.assignment import AssignedQuestion, Assignment
from tutor.classroom.models.attempt import Attempt
from tutor.classroom.models.classroom import Classroom
from tutor.classroom.models.join_request import JoinRequest
from tutor.classroom.models.membership import Membership
from tutor.classroom.models.message import Message
from tutor.classroom.models.own_question import OwnQuestion
from tutor.classroom.models.report import MistakeReport
from tutor.classroom.models.work import Work

__all__ = [
    "AssignedQuestion",
    "Assignment",
    "Attempt",
    "Classroom",
    "JoinRequest",
    "Membership",
    "Message",
    "MistakeReport",
    "OwnQuestion",
    "Work",
]
