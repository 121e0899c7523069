from datetime import date
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Activity(models.TextChoices):
    SOLVING = "solving", _("Solving")
    EXPLAINING = "explaining", _("Explaining")
    STUDENTS = "students", _("Students' tutor")
    COMPARING = "comparing", _("Comparing settings")
    TESTING = "testing", _("Testing a model")
    OTHER = "other", _("Other")


class TokenUse(models.Model):
    """A running total. Two first calls at once may each start a row, so reads always sum."""

    day = models.DateField()
    teacher = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", help_text="Null: the school."
    )
    activity = models.CharField(max_length=20, choices=Activity)
    model = models.TextField()

    calls = models.PositiveBigIntegerField(default=0)
    estimated_calls = models.PositiveBigIntegerField(default=0, help_text="Those that gave no count.")
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    reply_tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["day", "teacher"], name="token_use_by_day")]

    def __str__(self) -> str:
        return f"{self.activity} on {self.day}"


class SchoolCaps(models.Model):
    """One row at most. A cap is in tokens a day, and null means none."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    school = models.PositiveBigIntegerField(null=True)
    each_teacher = models.PositiveBigIntegerField(null=True)
    time_zone = models.CharField(max_length=64, default="UTC")

    def __str__(self) -> str:
        return f"{self.school}, {self.each_teacher}"

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.time_zone))


class TeacherCap(models.Model):
    """It stands in place of `SchoolCaps.each_teacher`."""

    teacher = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    tokens = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return str(self.tokens)
