from collections.abc import Iterable

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from tutor.jobs.models import Job, Worker
from tutor.jobs.queues import Queue


def jobs_by_subject(task: str, subject_ids: Iterable[int]) -> dict[int, Job]:
    """For subjects that the caller has already been allowed to see."""
    return {job.subject_id: job for job in Job.objects.filter(task=task, subject_id__in=subject_ids)}


def free_jobs() -> QuerySet[Job]:
    # A new job is free whatever the time, since the machine that added it may have a clock that is ahead.
    return Job.objects.filter(Q(lease=None) | Q(lease_ends__lte=timezone.now()))


def priorities_of(queue: Queue) -> list[Job.Priority]:
    return [priority for priority in Job.Priority if Job.QUEUES[priority] is queue]


def workers() -> QuerySet[Worker]:
    return Worker.running()


def worker_count(queue: Queue) -> int:
    """Without Redis, the one worker is the `serve` process."""
    return workers().filter(queue=queue).count() if settings.REDIS_URL else 1
