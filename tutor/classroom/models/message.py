from django.db import models

from tutor.classroom.models.work import Work


class Message(models.Model):
    """One thing that a student asked, and the reply that they were shown."""

    class Status(models.TextChoices):
        WRITING = "writing"
        SHOWN = "shown"
        REPLACED = "replaced"
        FAILED = "failed"
        STOPPED = "stopped"

    work = models.ForeignKey(Work, models.CASCADE, related_name="messages")
    created = models.DateTimeField(auto_now_add=True)
    text = models.TextField()
    step = models.PositiveSmallIntegerField(null=True, help_text="The step that it asks about.")
    formula = models.TextField(blank=True, help_text="The formula that it asks about.")

    status = models.CharField(max_length=20, choices=Status, default=Status.WRITING)
    finding = models.TextField(blank=True, help_text="What computing the student's working found.")
    reply = models.TextField(blank=True)
    gave_answer = models.BooleanField(default=False, help_text="Possible only once the solution is open.")
    held_back = models.JSONField(default=list, help_text="For the teacher alone: each `text` and `reason`.")
    model = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
