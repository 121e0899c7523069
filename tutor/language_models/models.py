from pathlib import Path

from django.db import models
from django.utils.translation import gettext_lazy as _

from tutor import data_folder


class Purpose(models.TextChoices):
    SOLVING = "solving", _("Solving model")
    TUTORING = "tutoring", _("Tutoring model")
    STRONGER = "stronger", _("Stronger model")


class Source(models.TextChoices):
    SAME = "same", _("The same as the solving model")
    LOCAL = "local", _("On this computer")
    SERVER = "server", _("On an OpenAI-compatible server")


class ModelChoice(models.Model):
    """What an administrator chose for one purpose. `plain_config` says which variables win over it."""

    purpose = models.CharField(max_length=20, choices=Purpose, unique=True)
    source = models.CharField(max_length=20, choices=Source)
    name = models.CharField(max_length=500, blank=True)
    base_url = models.CharField(max_length=500, blank=True)
    api_key = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.purpose


class LocalModel(models.Model):
    """The model that runs here when no name is given. Its one row outlasts a change of the default."""

    name = models.CharField(max_length=500)
    recommended = models.CharField(
        max_length=500,
        blank=True,
        help_text="ProgTutor's default when this was settled. A later one is news.",
    )

    def __str__(self) -> str:
        return self.name


class Adapter(models.Model):
    """A trained change to one local model, for solving.

    Those that have been activated form a stack: the latest is in use, and rolling it back uncovers the next.
    """

    name = models.CharField(max_length=50, unique=True)
    model = models.CharField(max_length=500)
    activated = models.DateTimeField(null=True)
    problem = models.TextField(blank=True, help_text="Why it could not be loaded when it was last activated.")

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        """Where this computer's copy goes: see `adapter_files`."""
        return data_folder.adapter(self.name)


class AdapterPiece(models.Model):
    """A part of one of an adapter's files, small enough to be read and written at once."""

    adapter = models.ForeignKey(Adapter, models.CASCADE, related_name="pieces")
    file = models.CharField(max_length=100)
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["adapter", "file", "number"], name="one_piece_in_each_place")
        ]

    def __str__(self) -> str:
        return f"Piece {self.number} of {self.file}"


class ModelReport(models.Model):
    """What last answered under one configuration, and how its last test went."""

    fingerprint = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=500, blank=True)
    engine = models.CharField(max_length=500, blank=True)
    notice = models.TextField(blank=True)
    passed = models.BooleanField(null=True)
    result = models.TextField(blank=True)
    offers = models.JSONField(default=list, help_text="The models that its server last listed.")

    def __str__(self) -> str:
        return self.name
