from django.conf import settings
from django.db import models

from notebooks_app.models.question import Question


class Note(models.Model):
    """One user's private notes on one question."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notes")
    question = models.ForeignKey(Question, models.CASCADE, related_name="notes")
    text = models.TextField(blank=True)
    updated = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["author", "question"], name="one_note_for_each_question")
        ]

    def __str__(self) -> str:
        return f"Notes on {self.question}"
