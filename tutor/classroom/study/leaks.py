"""Keeps a student from getting one question's closed answer by asking it somewhere else."""

from tutor.accounts.models import User
from tutor.classroom.models import Work
from tutor.classroom.selectors.study.sheet import text_of
from tutor.classroom.selectors.study.solutions import ClosedQuestion, closed_questions, is_open
from tutor.classroom.study.resemblance import Gist


def copies_closed_question(student: User, text: str) -> bool:
    return any(_gist(text, closed).copies(closed.gist) for closed in closed_questions(student))


def gives_closed_answer(student: User, asked: str, reply: str, *, on: Work | None = None) -> bool:
    """Whether `reply` states the answer of a closed question that `asked` is like, or another part of `on`.

    `on` is the work whose chat this is: its numbers may be mentioned, and its own answer is not checked.
    """
    posed = text_of(on) if on else ""
    return any(
        scheme.is_stated_in(reply, (asked, posed))
        for closed in closed_questions(student)
        if (scheme := closed.scheme).key
        and scheme.question != posed
        and (_is_other_part(closed, on) or _gist(asked, closed).touches(closed.gist))
    )


def _is_other_part(closed: ClosedQuestion, work: Work | None) -> bool:
    """One part's answer is often a step of the next, which the tutor would explain unasked."""
    if work is None or closed.question.group is None or is_open(work):
        return False
    return closed.question.group == work.item.question.group and closed.question != work.item.question


def _gist(text: str, closed: ClosedQuestion) -> Gist:
    return Gist.of(text, decimal_comma=closed.scheme.settings.decimal_comma)
