from collections.abc import Iterable

from tutor.jobs.models import Job


def jobs_by_subject(task: str, subject_ids: Iterable[int]) -> dict[int, Job]:
    """For subjects that the caller has already been allowed to see."""
    return {job.subject_id: job for job in Job.objects.filter(task=task, subject_id__in=subject_ids)}
