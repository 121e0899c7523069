from django.conf import settings
from django.db import models

from notebooks_app.models import Notebook, Question


class Batch(models.Model):
    """One press of Solve all. Its runs start a few at a time, so that a person in chat never waits long."""

    class Status(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        DONE = "done"
        CANCELLED = "cancelled"

    OPEN = (Status.RUNNING, Status.PAUSED)

    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="batches")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="batches")
    created = models.DateTimeField(auto_now_add=True)
    rules = models.JSONField()
    waiting = models.ManyToManyField(Question, related_name="+", help_text="Those not yet started.")
    total = models.PositiveIntegerField()
    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    reason = models.TextField(blank=True, help_text="Why it paused by itself.")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["notebook"],
                condition=models.Q(status__in=["running", "paused"]),
                name="one_open_batch_for_each_notebook",
            )
        ]

    def __str__(self) -> str:
        return f"Batch {self.pk}"
