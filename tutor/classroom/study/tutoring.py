"""Gets a checked reply to one message, with no name in what the model is sent."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from progressive.backends.base import Backend, Listener
from progressive.masking import Disguise
from progressive.tutoring import Attempt, Fault, Lesson, Turn, tutor_reply
from tutor.classroom.marking import scheme_of
from tutor.classroom.models import Message, Work
from tutor.classroom.selectors.study import access, solutions
from tutor.classroom.study.leaks import gives_closed_answer

_REMEMBERED = 6


@dataclass(frozen=True)
class Outcome:
    """With no `text`, no reply passed the checks. `held_back` is for the teacher alone."""

    lesson: Lesson
    text: str
    gave_answer: bool
    held_back: list[dict[str, str]]

    def fits(self, now: Lesson) -> bool:
        then = self.lesson
        is_same = all(
            getattr(then, name) == getattr(now, name) for name in ("question", "key", "worked", "table")
        )
        return is_same and (now.solution_open or not then.solution_open)


def lesson_of(work: Work) -> Lesson:
    scheme = scheme_of(work)
    attempts = work.attempts.order_by("-pk")[:_REMEMBERED]
    answered = work.messages.exclude(reply="").order_by("-pk")[:_REMEMBERED]
    is_open = solutions.is_open(work)
    return Lesson(
        question=scheme.question,
        key=scheme.key,
        worked=solutions.worked_of(work),
        settings=scheme.settings,
        solution_open=is_open or work.solved,
        hints_opened=work.hints_opened,
        steps_opened=work.steps_opened if is_open else 0,
        attempts=tuple(Attempt(each.text, each.final_verdict) for each in reversed(attempts)),
        turns=tuple(Turn(each.text, each.reply) for each in reversed(answered)),
        level=work.item.assignment.classroom.level,
        table=scheme.table,
    )


def reply_to(message: Message, backend: Backend, listener: Listener) -> Outcome:
    work = access.work_as_stored(message.work_id)
    lesson = lesson_of(work)
    typed = [
        *lesson.written(message.text),
        *(turn.replied for turn in lesson.turns),
        lesson.level,
        message.formula,
    ]
    disguise = Disguise(access.roster_around(work.student), typed, _set_by_teacher(lesson))
    hide = disguise.hide
    step = message.step if lesson.worked and (message.step or 0) <= lesson.steps_opened else None
    sent = replace(
        lesson,
        attempts=tuple(replace(each, text=hide(each.text)) for each in lesson.attempts),
        turns=tuple(Turn(hide(turn.asked), hide(turn.replied)) for turn in lesson.turns),
        level=hide(lesson.level),
        step=step,
        formula=hide(message.formula),
    )
    reply = tutor_reply(sent, "" if step or message.formula else hide(message.text), backend, listener)
    held_back = [
        {"text": disguise.restore(draft.text), "reason": " ".join(map(_in_words, draft.faults))}
        for draft in reply.drafts
        if draft.faults
    ]
    text = "" if reply.needs_hint else disguise.restore(reply.text)
    if text and (reason := _other_leak(work, lesson, message, text)):
        held_back.append({"text": text, "reason": reason})
        text = ""
    gave_answer = bool(text and lesson.solution_open) and scheme_of(work).is_stated_in(text, (message.text,))
    return Outcome(lesson, text, gave_answer, held_back)


def _set_by_teacher(lesson: Lesson) -> str:
    cells = [cell for row in lesson.table.rows for cell in row] if lesson.table else []
    return "\n".join([lesson.question, *cells, *(step.words for step in lesson.steps), *lesson.hints])


def _other_leak(work: Work, lesson: Lesson, message: Message, reply: str) -> str:
    """The answers that the tutor's own check cannot know of."""
    asked = "\n".join([*(turn.asked for turn in lesson.turns), message.text])
    if gives_closed_answer(work.student, asked, reply, on=work):
        return _("It states the answer to another question.")
    # With no key and no verified solution, the draft's answer is not taught from, but is still closed.
    is_secret = not (lesson.key or lesson.solution_open)
    if is_secret and solutions.secret_of(work).is_stated_in(reply, lesson.written(message.text)):
        return _in_words(Fault.STATES_ANSWER)
    return ""


def _in_words(fault: Fault) -> str:
    return {
        Fault.EMPTY: _("The model wrote nothing."),
        Fault.CUT_OFF: _("It was cut off."),
        Fault.STATES_ANSWER: _("It states the answer."),
        Fault.JUDGES_GUESS: _("It says whether a guess is right."),
        Fault.FALSE_CALCULATION: _("It has a false calculation."),
        Fault.WRONG_ANSWER: _("It gives a wrong answer."),
        Fault.UNFOUNDED_NUMBER: _("It has a number that does not follow from the question."),
        Fault.BUILDS_ON_MISTAKE: _("It goes on from the student's mistake."),
        Fault.RECITES_HINT: _("It gives away a hint that is not open."),
        Fault.PROGRAM: _("It holds program code."),
    }.get(fault, _("It failed a check."))
