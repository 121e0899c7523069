"""A student's messages to the tutor, and what becomes of them."""

import re

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive.tutoring import check_working
from tutor.classroom import topics
from tutor.classroom.actions.study.allowance import hold_allowance, require_allowance
from tutor.classroom.actions.study.works import locked, record_activity
from tutor.classroom.models import Message, Work
from tutor.classroom.selectors.study.sheet import sheet_of
from tutor.classroom.selectors.study.solutions import worked_of
from tutor.classroom.study.tutoring import Outcome, lesson_of
from tutor.jobs import actions as jobs

Status = Message.Status
_MARKDOWN_SIGN = re.compile(r"[^\w\s]|_", re.ASCII)


def ask(work: Work, text: str) -> None:
    """Any working in it is computed here and now, so that the student has that even with no model."""
    require_allowance(work.student_id, work.item.assignment.classroom)
    _send(work, Message(text=text, finding=_finding(work, text)))


def ask_about_formula(work: Work, formula: str) -> None:
    _send(work, Message(text=_("Explain this formula: %s") % formula, formula=formula))


def ask_about_step(work: Work, number: int) -> None:
    if not 1 <= number <= len(sheet_of(work).opened.steps):
        raise Refusal(_("Open that step first, then ask about it."))
    _send(work, Message(text=_("Explain step %s.") % number, step=number))


@transaction.atomic
def ask_again(message: Message) -> None:
    work = locked(message.work_id)
    if failed := work.messages.filter(pk=message.pk, status__in=[Status.FAILED, Status.STOPPED]).first():
        # Unanswered, it is paid for once: by the sending that follows.
        work.messages.filter(pk=failed.pk).update(status=Status.FAILED)
        failed.status, failed.created = Status.WRITING, timezone.now()
        _send(work, failed)


def fail(message_id: int) -> None:
    _end_unanswered(message_id, Status.FAILED)


def stop(message: Message) -> None:
    _end_unanswered(message.pk, Status.STOPPED)


@transaction.atomic
def _end_unanswered(message_id: int, status: Message.Status) -> None:
    writing = Message.objects.filter(pk=message_id, status=Status.WRITING)
    if message := writing.first():
        jobs.cancel(topics.MESSAGE_TASK, message_id)
        writing.update(status=status)
        topics.announce_work(message.work)


@transaction.atomic
def show_reply(message: Message, outcome: Outcome, model: str) -> bool:
    """Returns false, and shows nothing, if what the reply was checked against has changed meanwhile."""
    work = locked(message.work_id)
    if not outcome.fits(lesson_of(work)):
        return False
    status, reply = (Status.SHOWN, outcome.text) if outcome.text else (Status.REPLACED, _open_next_hint(work))
    work.messages.filter(pk=message.pk).update(
        status=status, reply=reply, gave_answer=outcome.gave_answer, held_back=outcome.held_back, model=model
    )
    topics.announce_work(work)
    return True


@transaction.atomic
def _send(work: Work, message: Message) -> None:
    work = locked(work.pk)
    classroom = work.item.assignment.classroom
    hold_allowance(work.student_id, classroom)
    if unanswered := work.messages.filter(status=Status.WRITING).first():
        if unanswered.text == message.text:
            return
        raise Refusal(_("Wait for the reply to your last message, then send this one."))
    require_allowance(work.student_id, classroom)
    message.work = work
    message.save()
    jobs.enqueue(topics.MESSAGE_TASK, message.pk)
    record_activity(work)


def _finding(work: Work, text: str) -> str:
    check = check_working(lesson_of(work), text)
    if mistake := check.mistake:
        line = _MARKDOWN_SIGN.sub(lambda sign: f"&#{ord(sign[0])};", mistake.text)
        return f"> {line}\n\n{mistake.message}"
    return _("The calculations that you wrote are right.") if check.checked else ""


def _open_next_hint(work: Work) -> str:
    worked = worked_of(work)
    hints = worked.hints if worked else ()
    if work.hints_opened < len(hints):
        work.hints_opened += 1
        work.save(update_fields=["hints_opened"])
        return _("Here is a hint from your teacher:") + f"\n\n{hints[work.hints_opened - 1]}"
    if hints:
        return _("I could not find a good way to say it. Here is your teacher's last hint again:") + (
            f"\n\n{hints[-1]}"
        )
    return _("I could not find a good way to say it. Ask in other words, or ask your teacher.")
