from django.conf import settings
from django.db import models

from progressive.records import from_json
from progressive.solutions.worked import Worked
from tutor.classroom.models.classroom import Classroom


class OwnQuestion(models.Model):
    """A student's own question. It is no `Run`, so nothing of it can reach the failure queue."""

    class Status(models.TextChoices):
        SOLVING = "solving"
        ANSWERED = "answered"
        FAILED = "failed"
        PAUSED = "paused"

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="own_questions")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="own_questions")
    created = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    status = models.CharField(max_length=20, choices=Status, default=Status.SOLVING)
    reason = models.TextField(blank=True)
    state = models.JSONField(null=True, help_text="The loop's state.")
    worked = models.JSONField(null=True, help_text="The steps that the student is shown.")
    answer = models.TextField(blank=True, help_text="As the student saw it.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text

    @property
    def shown(self) -> Worked | None:
        return from_json(Worked, self.worked) if self.worked else None
