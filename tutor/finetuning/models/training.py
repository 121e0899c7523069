from functools import cached_property
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from progressive.records import from_json
from progressive.training.recipe import USUAL_HELD_OUT, USUAL_SOLVED
from progressive.training.reports import Trained
from tutor import data_folder
from tutor.language_models.models import Adapter


class Training(models.Model):
    """Makes one adapter from the plain model, and then measures it.

    Its stage only moves on: gathering, learning, comparing, finished. It can stop in any of the first three,
    and go on from there.
    """

    class Stage(models.TextChoices):
        GATHERING = "gathering", _("Gathering examples")
        LEARNING = "learning", _("Training")
        COMPARING = "comparing", _("Testing")
        FINISHED = "finished", _("Finished")

    class Status(models.TextChoices):
        RUNNING = "running", _("Running")
        DONE = "done", _("Finished")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    name = models.CharField(max_length=50, unique=True, help_text="Also that of its adapter.")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    automatic = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    model = models.CharField(max_length=500, blank=True, help_text="Empty until the default is known.")
    recipe = models.JSONField()
    most_held_out = models.PositiveIntegerField(default=USUAL_HELD_OUT)
    most_solved = models.PositiveIntegerField(default=USUAL_SOLVED)
    activate_if_better = models.BooleanField(default=False)

    stage = models.CharField(max_length=20, choices=Stage, default=Stage.GATHERING)
    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    reason = models.TextField(blank=True, help_text="Why it failed, or why its adapter was not activated.")

    examples = models.JSONField(default=list, help_text="Digests, so that a withdrawn example is not kept.")
    losses = models.JSONField(default=list)
    steps = models.PositiveIntegerField(default=0)
    seconds_left = models.FloatField(null=True, help_text="Of this stage.")
    result = models.JSONField(null=True)

    adapter = models.OneToOneField(Adapter, models.SET_NULL, null=True, related_name="training")
    rival = models.CharField(max_length=50, blank=True, help_text="The adapter in use when this was made.")
    finding = models.CharField(max_length=20, blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["status"], condition=models.Q(status="running"), name="one_running_training"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        return data_folder.training(self.name)

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def is_stopped(self) -> bool:
        return self.status in {self.Status.FAILED, self.Status.CANCELLED}

    @cached_property
    def trained(self) -> Trained | None:
        return from_json(Trained, self.result) if self.result else None


class TrainingTrial(models.Model):
    """One question under one adapter, or none. It is no run, so nothing of it is ever trained on."""

    training = models.ForeignKey(Training, models.CASCADE, related_name="trials")
    adapter = models.CharField(max_length=50, blank=True)
    held_out = models.BooleanField(help_text="Or else a question that the model had solved.")
    problem = models.JSONField(null=True, help_text="Dropped once it has an outcome.")
    outcome = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Trial {self.pk} of training {self.training_id}"


class AutomaticTraining(models.Model):
    """The administrator's setting. There is at most one row."""

    enabled = models.BooleanField(default=False)
    threshold = models.PositiveIntegerField(default=50)
    activate_if_better = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"After {self.threshold} new examples" if self.enabled else "Off"


class ExampleCount(models.Model):
    """For the training page, since counting builds every example in the school. There is at most one row."""

    ready = models.PositiveIntegerField()
    held_out = models.PositiveIntegerField()
    new = models.PositiveIntegerField(null=True, help_text="Since the last training, if there has been one.")

    def __str__(self) -> str:
        return f"{self.ready} examples"
