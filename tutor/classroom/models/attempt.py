from django.db import models

from notebooks_app.models import QuestionVersion
from progressive.marking import Verdict
from tutor.classroom.models.work import Work


class Attempt(models.Model):
    """An answer that could be read. `verdict` is the marker's, and the teacher's `override` beats it."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="attempts")
    version = models.ForeignKey(QuestionVersion, models.CASCADE, related_name="attempts")
    variant_text = models.TextField(blank=True, help_text="The student's own numbers, as they then read.")
    created = models.DateTimeField(auto_now_add=True)

    text = models.TextField()
    value = models.TextField(blank=True, help_text="The same for answers of equal value, as 1/2 and 0.5.")
    verdict = models.CharField(max_length=20)
    reason = models.TextField(blank=True)
    after_solution = models.BooleanField(
        default=False, help_text="The student had seen some of the worked solution, or been told the answer."
    )
    stale = models.BooleanField(default=False, help_text="It is yet to be marked against a corrected key.")

    remarked = models.BooleanField(default=False, help_text="A corrected key changed its verdict.")
    override = models.CharField(max_length=20, blank=True)
    comment = models.TextField(blank=True, help_text="What the teacher told the student with their mark.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text

    @property
    def final_verdict(self) -> Verdict:
        return Verdict(self.override or self.verdict)
