"""How the jobs stand, for administrators. It names no job's subject or text."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.accounts.selectors import require_administrator
from tutor.jobs.models import Job

_PATIENCE = timedelta(minutes=2)
_LABELS = {
    Job.Priority.CHAT: _("Chat"),
    Job.Priority.BATCH: _("Batch"),
    Job.Priority.TRAINING: _("Training"),
}


@dataclass(frozen=True)
class Queue:
    """A job is `stuck` if its worker died, or if it has waited long while nothing that is ahead runs."""

    label: str
    running: int
    waiting: int
    stuck: int
    waiting_since: datetime | None


def queues(user: User) -> list[Queue]:
    require_administrator(user)
    now = timezone.now()
    free, unclaimed = Q(lease_ends__lte=now), Q(lease=None)
    found, worker_is_busy = [], False
    for priority, label in _LABELS.items():
        counts = Job.objects.filter(priority=priority).aggregate(
            total=Count("pk"),
            running=Count("pk", filter=~free & ~unclaimed),
            dropped=Count("pk", filter=free & ~unclaimed),
            overdue=Count("pk", filter=unclaimed & Q(lease_ends__lte=now - _PATIENCE)),
            since=Min("lease_ends", filter=free),
        )
        worker_is_busy = worker_is_busy or counts["running"] > 0
        stuck = counts["dropped"] + (0 if worker_is_busy else counts["overdue"])
        waiting = counts["total"] - counts["running"] - stuck
        found.append(Queue(str(label), counts["running"], waiting, stuck, counts["since"]))
    return found
