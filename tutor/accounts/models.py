from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from progressive.loop import DEFAULT_H, DEFAULT_R, MOST_ROUNDS, FeedbackMode
from progressive.setups import SETUPS, Setup


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class Effort(models.TextChoices):
    QUICK = "quick", _("Quick")
    THOROUGH = "thorough", _("Thorough")
    ADVANCED = "advanced", _("Advanced")


class User(AbstractBaseUser):
    username = models.CharField(
        _("username"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    name = models.CharField(_("your name"), max_length=150)
    is_administrator = models.BooleanField(default=False)
    is_student = models.BooleanField(default=False)
    slip_seed = models.CharField(
        max_length=32, blank=True, default="", help_text="Set while a student has the password on their slip."
    )
    is_active = models.BooleanField(default=True)
    joined = models.DateTimeField(auto_now_add=True)

    max_r = models.PositiveSmallIntegerField(
        default=DEFAULT_R, validators=[MinValueValidator(1), MaxValueValidator(MOST_ROUNDS)]
    )
    max_h = models.PositiveSmallIntegerField(default=DEFAULT_H, validators=[MaxValueValidator(MOST_ROUNDS)])
    wait_for_execute = models.BooleanField(default=False)
    effort = models.CharField(max_length=20, choices=Effort, default=Effort.QUICK)
    feedback = models.CharField(max_length=20, default=FeedbackMode.EXECUTION.value)
    samples = models.PositiveSmallIntegerField(default=5)
    ranker = models.CharField(max_length=20, default="vote")
    learns_from_approvals = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    REQUIRED_FIELDS = ["name"]

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_in_any_case",
                violation_error_message=_("That username is taken. Choose another."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def efforts(self) -> list[Effort]:
        return list(Effort)

    @property
    def setup(self) -> Setup:
        """`feedback`, `samples` and `ranker` count only under Advanced."""
        if self.effort != Effort.ADVANCED:
            return SETUPS[self.effort]
        return Setup(self.effort, FeedbackMode(self.feedback), self.samples, self.ranker)

    def set_password(self, raw_password: str | None) -> None:
        # Strengthening a hash comes this way too, but saves only the password.
        super().set_password(raw_password)
        self.slip_seed = ""

    @property
    def home(self) -> str:
        """The name of the route that they start from."""
        return "study" if self.is_student else "workspace"


class Invitation(models.Model):
    """A link that makes one account. Using it deletes it. Only its token's hash is kept."""

    token_hash = models.CharField(max_length=64, unique=True)
    makes_administrator = models.BooleanField(default=False)
    invitee = models.CharField(max_length=150, blank=True)
    expires = models.DateTimeField()

    class Meta:
        ordering = ["expires"]

    def __str__(self) -> str:
        return self.invitee


class GuessCount(models.Model):
    """The wrong guesses under one of `throttling`'s limits, until its window ends."""

    key = models.CharField(max_length=64, primary_key=True)
    wrong = models.PositiveIntegerField()
    ends = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.wrong} until {self.ends}"
