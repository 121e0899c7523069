import secrets
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone

# No vowels, so that a code spells nothing, and none of the signs that look alike on a projector.
_CODE_SIGNS = "BCDFGHJKMNPQRTVWXY346789"
CODE_LENGTH = 8
CODE_LIFE = timedelta(hours=24)


def new_join_code() -> str:
    return "".join(secrets.choice(_CODE_SIGNS) for _ in range(CODE_LENGTH))


def end_of_joining() -> datetime:
    return timezone.now() + CODE_LIFE


class Classroom(models.Model):
    """A class. Once archived it is hidden from its students, and its results stay."""

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="classes")
    name = models.CharField(max_length=100)
    level = models.CharField(max_length=100, blank=True, help_text="In free words, for the tutor's prompt.")
    time_zone = models.CharField(max_length=64, default="UTC")
    own_questions_allowed = models.BooleanField(default=False)
    daily_messages = models.PositiveSmallIntegerField(default=30, help_text="For each student. 0: no chat.")

    join_code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_join_code)
    joinable_until = models.DateTimeField(
        null=True, default=end_of_joining, help_text="Null once it is closed."
    )
    created = models.DateTimeField(auto_now_add=True)
    archived = models.DateTimeField(null=True)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def open_to_join(self) -> bool:
        return self.joinable_until is not None and timezone.now() < self.joinable_until

    @property
    def shown_code(self) -> str:
        return f"{self.join_code[:4]}-{self.join_code[4:]}"

    def start_of_today(self) -> datetime:
        """When the daily allowance was last renewed."""
        return timezone.now().astimezone(self.zone).replace(hour=0, minute=0, second=0, microsecond=0)
