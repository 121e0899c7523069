from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from progressive.reasoning import without_reasoning
from tutor.jobs.queues import Queue


class Job(models.Model):
    """Work that is still to do on one subject. Finishing it, or cancelling it, deletes the row.

    A job is free once `lease_ends` has passed, which covers both a new job and one whose worker died.
    """

    class Priority(models.IntegerChoices):
        CHAT = 0
        BATCH = 10
        UPKEEP = 15
        TRAINING = 20

    QUEUES = {
        Priority.CHAT: Queue.CHAT,
        Priority.BATCH: Queue.BATCH,
        Priority.UPKEEP: Queue.BATCH,
        Priority.TRAINING: Queue.TRAINING,
    }

    task = models.CharField(max_length=50)
    subject_id = models.BigIntegerField()
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.CHAT)
    lease = models.UUIDField(null=True)
    lease_ends = models.DateTimeField(default=timezone.now)
    claims = models.PositiveSmallIntegerField(default=0, help_text="Claims since a step last finished.")

    text = models.TextField(blank=True, help_text="What the model has written so far.")
    activity = models.TextField(blank=True, help_text="What it is doing before that, such as a download.")
    fraction = models.FloatField(null=True)

    class Meta:
        ordering = ["priority", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["task", "subject_id"], name="one_job_for_each_subject")
        ]

    def __str__(self) -> str:
        return f"{self.task}-{self.subject_id}"

    @property
    def queue(self) -> Queue:
        return self.QUEUES[self.Priority(self.priority)]

    @property
    def unattended(self) -> bool:
        """Whether it waits because no worker is running for its queue."""
        if not settings.REDIS_URL or (self.lease and self.lease_ends > timezone.now()):
            return False
        return not Worker.running().filter(queue=self.queue).exists()

    @property
    def visible_text(self) -> str:
        return without_reasoning(self.text)


class Worker(models.Model):
    """A `progtutor worker` process on one of its queues. It renews `seen` for as long as it runs."""

    name = models.CharField(max_length=300)
    queue = models.CharField(max_length=20)
    seen = models.DateTimeField()

    class Meta:
        ordering = ["name", "queue"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def running(cls) -> "models.QuerySet[Worker]":
        return cls.objects.filter(seen__gt=timezone.now() - timedelta(seconds=3 * settings.LEASE_SECONDS))
