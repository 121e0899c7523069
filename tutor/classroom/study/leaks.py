"""Keeps a student from getting one question's closed answer by asking it somewhere else."""

from progressive.calculations import states_answer
from tutor.accounts.models import User
from tutor.classroom.selectors.study.solutions import ClosedQuestion, closed_questions
from tutor.classroom.study.resemblance import Gist


def copies_closed_question(student: User, text: str) -> bool:
    return any(_gist(text, closed).copies(closed.gist) for closed in closed_questions(student))


def gives_closed_answer(student: User, asked: str, reply: str, *, on: str = "") -> bool:
    """Whether `reply` states the answer of a closed question that `asked` is like.

    `on` is the question whose chat this is: its numbers may be mentioned, and its own answer is not checked.
    """
    return any(
        states_answer(
            reply, scheme.key, question=scheme.question, written=(asked, on), settings=scheme.settings
        )
        for closed in closed_questions(student)
        if (scheme := closed.scheme).key
        and scheme.question != on
        and _gist(asked, closed).touches(closed.gist)
    )


def _gist(text: str, closed: ClosedQuestion) -> Gist:
    return Gist.of(text, decimal_comma=closed.scheme.settings.decimal_comma)
