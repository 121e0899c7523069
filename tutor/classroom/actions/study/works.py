"""Starting on a question, and opening its hints and steps."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from tutor.classroom import topics
from tutor.classroom.models import Work
from tutor.classroom.selectors.study.access import work_as_stored
from tutor.classroom.selectors.study.sheet import sheet_of


def locked(work_id: int) -> Work:
    """The work as it is now. Nothing else changes it until the transaction ends."""
    if not Work.objects.select_for_update().filter(pk=work_id).values_list("pk"):
        raise Refusal(_("This question is no longer in your work."))
    return work_as_stored(work_id)


def record_activity(work: Work, *changed: str) -> None:
    work.last_activity = timezone.now()
    work.save(update_fields=["last_activity", *changed])
    topics.announce_work(work)


@transaction.atomic
def open_hint(work: Work, number: int) -> None:
    """Asking by number is what makes a doubled request open one hint."""
    work = locked(work.pk)
    if number <= work.hints_opened:
        return
    if number != sheet_of(work).next_hint:
        raise Refusal(_("That hint is not there to open. The page now shows what is."))
    work.hints_opened = number
    record_activity(work, "hints_opened")


@transaction.atomic
def open_step(work: Work, number: int) -> None:
    work = locked(work.pk)
    sheet = sheet_of(work)
    if sheet.why_closed:
        raise Refusal(sheet.why_closed)
    if number <= work.steps_opened:
        return
    if number != sheet.next_step:
        raise Refusal(_("The steps open one at a time, in order."))
    work.steps_opened = number
    record_activity(work, "steps_opened")
