"""How the jobs stand, for administrators. It names no job's subject or text."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.accounts.selectors import require_administrator
from tutor.jobs.models import Job
from tutor.jobs.queues import Queue
from tutor.jobs.selectors import priorities_of, worker_count

_PATIENCE = timedelta(minutes=2)
_LABELS = {Queue.CHAT: _("Chat"), Queue.BATCH: _("Batch"), Queue.TRAINING: _("Training")}


@dataclass(frozen=True)
class QueueState:
    """A job is `stuck` if its worker died, or if it has waited long while nothing in its queue runs."""

    label: str
    workers: int
    running: int
    waiting: int
    stuck: int
    waiting_since: datetime | None


def queues(user: User) -> list[QueueState]:
    require_administrator(user)
    return [_state_of(queue, timezone.now()) for queue in Queue]


def _state_of(queue: Queue, now: datetime) -> QueueState:
    free, unclaimed = Q(lease_ends__lte=now), Q(lease=None)
    counts = Job.objects.filter(priority__in=priorities_of(queue)).aggregate(
        total=Count("pk"),
        running=Count("pk", filter=~free & ~unclaimed),
        dropped=Count("pk", filter=free & ~unclaimed),
        overdue=Count("pk", filter=unclaimed & Q(lease_ends__lte=now - _PATIENCE)),
        since=Min("lease_ends", filter=free),
    )
    running = counts["running"]
    stuck = counts["dropped"] + (0 if running else counts["overdue"])
    waiting = counts["total"] - running - stuck
    return QueueState(str(_LABELS[queue]), worker_count(queue), running, waiting, stuck, counts["since"])
