"""The students' jobs. Neither passes the model's text or progress on, since nothing has checked it yet."""

import logging
import re
from functools import partial

from progressive import loop, solver
from progressive.backends.base import Listener, ModelUnavailable
from progressive.masking import Disguise
from progressive.records import from_json
from tutor.classroom import topics
from tutor.classroom.actions.study import messages, own_questions
from tutor.classroom.models import Message, OwnQuestion
from tutor.classroom.selectors.study.access import roster_around
from tutor.classroom.study.leaks import gives_closed_answer
from tutor.classroom.study.own_answers import as_text, worked_from
from tutor.classroom.study.tutoring import reply_to
from tutor.jobs.registry import TASKS, Commit
from tutor.language_models import backends
from tutor.language_models.models import Purpose
from tutor.language_models.selectors import config_for
from tutor.pages import live
from tutor.usage.meter import Charge
from tutor.usage.models import Activity

logger = logging.getLogger(__name__)


class ReplyToMessage:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        writing = Message.objects.filter(pk=subject_id, status=Message.Status.WRITING)
        message = writing.select_related("work__item__assignment__classroom").first()
        if message is None:
            return lambda: False
        quiet = Listener(cancel=listener.cancel)
        charge = Charge(message.work.item.assignment.classroom.teacher_id, Activity.STUDENTS)
        backend, info = backends.prepare(config_for(Purpose.TUTORING), quiet, charge)
        outcome = reply_to(message, backend, quiet)
        return lambda: writing.exists() and not messages.show_reply(message, outcome, info.name)

    def give_up(self, subject_id: int, reason: str) -> None:
        logger.warning("Message %s got no reply. %s", subject_id, _unquoted(reason))
        messages.fail(subject_id)

    def audience(self, subject_id: int) -> str:
        return live.ADMINISTRATORS


class SolveOwnQuestion:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        own = OwnQuestion.objects.filter(pk=subject_id, status=OwnQuestion.Status.SOLVING).first()
        if own is None:
            return lambda: False
        problem = solver.Problem.from_text(own.text)
        disguise = Disguise(roster_around(own.student), [problem.text])
        problem = solver.Problem(disguise.hide(problem.text), marking=problem.marking)
        state = from_json(loop.State, own.state)
        if state.effect is None:
            return _ending(own, state, disguise)
        quiet = Listener(cancel=listener.cancel)
        generates = state.effect is loop.Effect.GENERATE
        charge = Charge(own.classroom.teacher_id, Activity.STUDENTS)
        backend = backends.prepare(config_for(Purpose.SOLVING), quiet, charge)[0] if generates else None
        event = solver.perform(state, problem, backend, quiet)
        if isinstance(event, loop.Paused):
            raise ModelUnavailable(event.reason)

        def commit() -> bool:
            own_questions.record_step(own, loop.advance(state, event))
            return True

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        logger.warning("Own question %s got no answer. %s", subject_id, _unquoted(reason))
        if own := OwnQuestion.objects.filter(pk=subject_id).first():
            own_questions.pause(own)

    def audience(self, subject_id: int) -> str:
        return live.ADMINISTRATORS


def _ending(own: OwnQuestion, state: loop.State, disguise: Disguise) -> Commit:
    worked = worked_from(state, disguise)
    if worked is None:
        end = partial(own_questions.fail, own)
    elif gives_closed_answer(own.student, own.text, as_text(worked)):
        end = partial(own_questions.withhold, own)
    else:
        end = partial(own_questions.show_answer, own, worked)

    def commit() -> bool:
        end()
        return False

    return commit


TASKS[topics.MESSAGE_TASK] = ReplyToMessage()
TASKS[topics.OWN_QUESTION_TASK] = SolveOwnQuestion()


def _unquoted(reason: str) -> str:
    """A server's own words stand in brackets or after a colon, and may repeat the student's."""
    return re.split(r"\(|: |\n", reason)[0].strip()
