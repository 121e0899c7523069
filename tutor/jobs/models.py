from django.db import models
from django.utils import timezone

from progressive.reasoning import without_reasoning


class Job(models.Model):
    """Work that is still to do on one subject. Finishing it, or cancelling it, deletes the row.

    A job is free once `lease_ends` has passed, which covers both a new job and one whose worker died.
    """

    class Priority(models.IntegerChoices):
        CHAT = 0
        BATCH = 10
        TRAINING = 20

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
    def visible_text(self) -> str:
        return without_reasoning(self.text)
