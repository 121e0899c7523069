"""Adding, cancelling and leasing jobs. Call `enqueue` in the transaction that makes the work necessary."""

import threading
import uuid
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tutor.jobs.models import Job

LEASE = timedelta(seconds=10)
wake_up = threading.Semaphore(0)


@transaction.atomic(savepoint=False)
def enqueue(task: str, subject_id: int, priority: Job.Priority = Job.Priority.CHAT) -> Job:
    # The lock waits for a worker that is finishing this job, which would otherwise take the request with it.
    job, _created = Job.objects.select_for_update().get_or_create(
        task=task, subject_id=subject_id, defaults={"priority": priority}
    )
    transaction.on_commit(wake_up.release)
    return job


def cancel(task: str, subject_id: int) -> None:
    """A worker that is busy with it finds its lease gone, stops, and commits nothing."""
    Job.objects.filter(task=task, subject_id=subject_id).delete()


def claim(**which: object) -> Job | None:
    """Lease the most urgent free job, if there is one."""
    free = Job.objects.filter(lease_ends__lte=timezone.now(), **which)
    for candidate in free.values_list("pk", flat=True)[:10]:
        lease = uuid.uuid4()
        # Several workers may have read the same candidate: the condition lets one of them through.
        if free.filter(pk=candidate).update(
            lease=lease, lease_ends=timezone.now() + LEASE, claims=F("claims") + 1
        ):
            return Job.objects.filter(pk=candidate, lease=lease).first()
    return None


def held(job: Job) -> QuerySet[Job]:
    """The job's row, as long as this lease on it stands."""
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def renew(job: Job, **changes: Any) -> bool:
    return bool(held(job).update(lease_ends=timezone.now() + LEASE, **changes))


def release(job: Job) -> None:
    """Hand the job back at once, on a clean shutdown."""
    held(job).update(lease=None, lease_ends=timezone.now(), claims=0, text="", activity="", fraction=None)
