from django.conf import settings
from django.db import models

from notebooks_app.models import SolutionVersion
from tutor.classroom.models.assignment import AssignedQuestion


class Work(models.Model):
    """One student on one assigned question. `practice` 0 is the one that counts; the rest are extra."""

    item = models.ForeignKey(AssignedQuestion, models.CASCADE, related_name="works")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="works")
    practice = models.PositiveIntegerField(default=0)
    variant = models.JSONField(null=True, help_text="Its own numbers, with at least their `text` and `key`.")
    seed = models.CharField(max_length=32, blank=True, help_text="What the variant was drawn with.")
    solution = models.ForeignKey(
        SolutionVersion, models.SET_NULL, null=True, related_name="+", help_text="What it was made from."
    )

    hints_opened = models.PositiveSmallIntegerField(default=0)
    steps_opened = models.PositiveSmallIntegerField(default=0)
    # Copies of what the attempts give, kept by `actions.tallies.recount`.
    tries = models.PositiveIntegerField(default=0)
    solved = models.BooleanField(default=False)
    after_solution = models.BooleanField(
        default=False, help_text="It is solved, but the first right answer came after seeing the solution."
    )
    waiting = models.BooleanField(default=False, help_text="An attempt waits for the teacher's mark.")

    started = models.DateTimeField(auto_now_add=True)
    last_activity = models.DateTimeField(null=True, help_text="The student's last answer, hint or message.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["item", "student", "practice"], name="one_work_each")]

    def __str__(self) -> str:
        return f"Work {self.pk}"
