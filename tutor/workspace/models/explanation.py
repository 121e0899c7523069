from django.conf import settings
from django.db import models

from notebooks_app.models import Question
from progressive.reasoning import without_reasoning


class Explanation(models.Model):
    """One thing that a user asked about a question, and the tutoring model's reply. Only they see it."""

    class Status(models.TextChoices):
        WRITING = "writing"
        WRITTEN = "written"
        STOPPED = "stopped"
        PAUSED = "paused"

    question = models.ForeignKey(Question, models.CASCADE, related_name="explanations")
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="explanations")
    created = models.DateTimeField(auto_now_add=True)
    asked = models.TextField(help_text="As the chat shows it. The model's wording ends the prompt.")
    prompt = models.JSONField()

    status = models.CharField(max_length=20, choices=Status, default=Status.WRITING)
    reason = models.TextField(blank=True)
    model = models.CharField(max_length=500, blank=True)
    reply = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.asked

    @property
    def text(self) -> str:
        return without_reasoning(self.reply["text"]) if self.reply else ""
