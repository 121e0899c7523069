from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from tutor.classroom.models import Classroom, Message, OwnQuestion, Work
from tutor.classroom.selectors.study.sheet import text_of

PAGE = 30


@dataclass(frozen=True)
class Allowance:
    daily: int
    left: int


@dataclass(frozen=True)
class Chat:
    """`earlier` is the size that shows more, if there is more."""

    question: str
    messages: Sequence[Message]
    size: int
    earlier: int | None


def allowance_of(student_id: int, classroom: Classroom) -> Allowance:
    """What the model did not answer is free, unless the student stopped it once their working was checked.

    That check tells a right answer from a wrong one at no try, so it must not be had without end.
    """
    free = Q(status=Message.Status.FAILED) | Q(status=Message.Status.STOPPED, finding="")
    today = classroom.start_of_today()
    messages = Message.objects.filter(
        work__student=student_id, work__item__assignment__classroom=classroom, created__gte=today
    ).exclude(free)
    questions = classroom.own_questions.filter(student=student_id, created__gte=today).exclude(
        status=OwnQuestion.Status.PAUSED
    )
    spent = messages.count() + questions.count()
    return Allowance(classroom.daily_messages, max(0, classroom.daily_messages - spent))


def chat_of(work: Work, size: int = PAGE) -> Chat:
    latest = list(work.messages.defer("held_back").order_by("-pk")[: size + 1])
    return Chat(text_of(work), latest[:size][::-1], size, size + PAGE if len(latest) > size else None)
