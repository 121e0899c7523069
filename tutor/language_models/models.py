from django.db import models
from django.utils.translation import gettext_lazy as _


class Purpose(models.TextChoices):
    SOLVING = "solving", _("Solving model")
    TUTORING = "tutoring", _("Tutoring model")


class Source(models.TextChoices):
    SAME = "same", _("The same as the solving model")
    LOCAL = "local", _("On this computer")
    SERVER = "server", _("On an OpenAI-compatible server")


class ModelChoice(models.Model):
    """What an administrator chose for one purpose. Environment variables win over it."""

    purpose = models.CharField(max_length=20, choices=Purpose, unique=True)
    source = models.CharField(max_length=20, choices=Source)
    name = models.CharField(max_length=500, blank=True)
    base_url = models.CharField(max_length=500, blank=True)
    api_key = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.purpose


class ModelReport(models.Model):
    """What last answered under one configuration, which may be a fallback, and how its last test went."""

    fingerprint = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=500, blank=True)
    engine = models.CharField(max_length=500, blank=True)
    notice = models.TextField(blank=True)
    passed = models.BooleanField(null=True)
    result = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name
