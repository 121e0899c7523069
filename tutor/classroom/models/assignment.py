from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from notebooks_app.models import Question
from tutor.classroom.models.classroom import Classroom


class Assignment(models.Model):
    """Deleting one only hides it, so that its results can be brought back."""

    class Opens(models.TextChoices):
        AT_ONCE = "at_once", _("At once")
        AFTER_TRIES = "after_tries", _("After a number of tries")
        AFTER_DUE = "after_due", _("After the due date")
        WHEN_TOLD = "when_told", _("When I say")

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=200)
    due = models.DateTimeField(null=True)
    opens = models.CharField(max_length=20, choices=Opens, default=Opens.AFTER_TRIES)
    tries_to_open = models.PositiveSmallIntegerField(default=3)
    opened = models.DateTimeField(null=True, help_text="When the teacher opened it, whatever the rule.")
    own_numbers = models.BooleanField(default=False, help_text="For questions whose variants are turned on.")
    created = models.DateTimeField(auto_now_add=True)
    deleted = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_past_due(self) -> bool:
        return self.due is not None and self.due <= timezone.now()

    @property
    def open_to_all(self) -> bool:
        by_date = self.opens == self.Opens.AFTER_DUE and self.is_past_due
        return self.opened is not None or self.opens == self.Opens.AT_ONCE or by_date

    def solution_is_open(self, *, tries: int, solved: bool) -> bool:
        """A right answer counts as enough tries. It does not bring forward a date or the teacher's word."""
        enough = solved or tries >= self.tries_to_open
        return self.open_to_all or (self.opens == self.Opens.AFTER_TRIES and enough)


class AssignedQuestion(models.Model):
    """One that was taken out is `withdrawn`: putting it back brings back the work on it."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items")
    question = models.ForeignKey(Question, models.CASCADE, related_name="assigned")
    position = models.PositiveIntegerField()
    withdrawn = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["assignment", "question"], name="assigned_once")]

    def __str__(self) -> str:
        return f"Question {self.position} of {self.assignment}"
