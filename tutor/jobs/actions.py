"""Adding, cancelling and leasing jobs. Call `enqueue` in the transaction that makes the work necessary."""

import uuid
from collections.abc import Collection
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tutor.jobs import selectors, waking
from tutor.jobs.models import Job, Worker
from tutor.jobs.queues import Queue


@transaction.atomic(savepoint=False)
def enqueue(task: str, subject_id: int, priority: Job.Priority = Job.Priority.CHAT) -> Job:
    """The priority chooses the queue."""
    job, created = Job.objects.get_or_create(
        task=task, subject_id=subject_id, defaults={"priority": priority}
    )
    if created:
        transaction.on_commit(partial(waking.wake, job.queue))
    return job


def cancel(task: str, subject_id: int) -> None:
    """A worker that is busy with it finds its lease gone, stops, and commits nothing."""
    Job.objects.filter(task=task, subject_id=subject_id).delete()


def claim(**which: object) -> Job | None:
    """Lease the most urgent free job, if there is one."""
    free = selectors.free_jobs().filter(**which)
    for candidate in free.values_list("pk", flat=True)[:10]:
        lease = uuid.uuid4()
        # Several workers may have read the same candidate: the condition lets one of them through.
        if free.filter(pk=candidate).update(lease=lease, lease_ends=_lease_end(), claims=F("claims") + 1):
            return Job.objects.filter(pk=candidate, lease=lease).first()
    return None


def held(job: Job) -> QuerySet[Job]:
    """The job's row, as long as this lease on it stands."""
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def renew(job: Job, **changes: Any) -> bool:
    return bool(held(job).update(lease_ends=_lease_end(), **changes))


def release(job: Job) -> None:
    """Hand the job back at once, on a clean shutdown."""
    held(job).update(lease=None, lease_ends=timezone.now(), claims=0, text="", activity="", fraction=None)


def report_worker(name: str, queues: Collection[Queue]) -> None:
    now = timezone.now()
    if Worker.objects.filter(name=name).update(seen=now) < len(queues):
        with transaction.atomic():
            Worker.objects.exclude(pk__in=selectors.workers().exclude(name=name)).delete()
            Worker.objects.bulk_create(Worker(name=name, queue=queue, seen=now) for queue in queues)


def retire_worker(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
