from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from tutor.classroom import topics
from tutor.classroom.actions.study.works import locked
from tutor.classroom.models import Message, Work

_MOST_UNREAD = 5


@transaction.atomic
def report_mistake(work: Work, text: str, message: Message | None = None) -> None:
    work = locked(work.pk)
    unread = work.reports.filter(resolved=None)
    if unread.filter(text=text, message=message).exists():
        return
    if unread.count() >= _MOST_UNREAD:
        raise Refusal(_("Your teacher already has your reports on this question. Wait for them to look."))
    work.reports.create(text=text, message=message)
    topics.announce_work(work)
