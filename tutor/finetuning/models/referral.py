from django.conf import settings
from django.db import models

from notebooks_app.models import Question


class Referral(models.Model):
    """A question that waits for the stronger model. One job works through each teacher's, oldest first."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="+")
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    reason = models.TextField(blank=True, help_text="Why the work has paused.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Referral of question {self.question_id}"
