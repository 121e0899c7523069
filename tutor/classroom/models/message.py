from django.db import models

from tutor.classroom.models.work import Work


class Message(models.Model):
    """One thing that a student asked, and the reply that they were shown."""

    class Status(models.TextChoices):
        WRITING = "writing"
        SHOWN = "shown"
        REPLACED = "replaced"
        FAILED = "failed"

    work = models.ForeignKey(Work, models.CASCADE, related_name="messages")
    created = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    status = models.CharField(max_length=20, choices=Status, default=Status.WRITING)
    reply = models.TextField(blank=True)
    held_back = models.JSONField(default=list, help_text="For the teacher alone: each `text` and `reason`.")
    model = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
