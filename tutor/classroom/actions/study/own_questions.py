"""A student's own question. Its loop is kept on its own row, so nothing of it can reach the failure queue."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive import loop
from progressive.records import to_json
from progressive.solutions.worked import Worked
from tutor.accounts.models import User
from tutor.classroom import topics
from tutor.classroom.actions.study.allowance import hold_allowance, require_allowance
from tutor.classroom.models import Classroom, OwnQuestion
from tutor.classroom.study.leaks import copies_closed_question
from tutor.jobs import actions as jobs

Status = OwnQuestion.Status


def ask_own_question(student: User, classroom: Classroom, text: str) -> None:
    if copies_closed_question(student, text):
        raise Refusal(
            _("That looks like a question your teacher set. Open it in My work for hints and help with it.")
        )
    state = loop.State(loop.Rules(max_h=0))
    _start(OwnQuestion(classroom=classroom, student=student, text=text, state=to_json(state)))


@transaction.atomic
def ask_again(own: OwnQuestion) -> None:
    """It goes on from where the model stopped answering."""
    if paused := OwnQuestion.objects.select_for_update().filter(pk=own.pk, status=Status.PAUSED).first():
        paused.status, paused.reason, paused.created = Status.SOLVING, "", timezone.now()
        _start(paused)


def record_step(own: OwnQuestion, state: loop.State) -> None:
    OwnQuestion.objects.filter(pk=own.pk).update(state=to_json(state))


def show_answer(own: OwnQuestion, worked: Worked) -> None:
    assert worked.answer is not None
    _end(own, status=Status.ANSWERED, worked=to_json(worked), answer=worked.answer.text)


def fail(own: OwnQuestion) -> None:
    reason = _(
        "The computer could not work this one out. Check that nothing is missing, or ask your teacher."
    )
    _end(own, status=Status.FAILED, reason=reason)


def withhold(own: OwnQuestion) -> None:
    reason = _("This is too close to work that your teacher set. Ask for help on that question's own page.")
    _end(own, status=Status.FAILED, reason=reason)


def pause(own: OwnQuestion) -> None:
    reason = _("The tutor could not answer just now. That did not use up a message.")
    _end(own, status=Status.PAUSED, reason=reason)


@transaction.atomic
def _start(own: OwnQuestion) -> None:
    hold_allowance(own.student_id, own.classroom)
    if unanswered := own.classroom.own_questions.filter(student=own.student, status=Status.SOLVING).first():
        if unanswered.text == own.text:
            return
        raise Refusal(_("Wait for the answer to your last question, then ask this one."))
    require_allowance(own.student_id, own.classroom)
    own.save()
    jobs.enqueue(topics.OWN_QUESTION_TASK, own.pk)
    _announce(own)


def _end(own: OwnQuestion, **fields: object) -> None:
    OwnQuestion.objects.filter(pk=own.pk).update(**fields)
    _announce(own)


def _announce(own: OwnQuestion) -> None:
    topics.announce_to_student(own.student_id)
    topics.announce_to_teacher(own.classroom)
