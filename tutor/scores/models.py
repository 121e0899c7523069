import hashlib
import json
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from notebooks_app.models import Notebook, Question, QuestionVersion
from progressive.cost import Cost
from progressive.evaluation.measure import Method
from progressive.evaluation.outcome import Judging, Outcome
from progressive.loop import Judge
from progressive.records import from_json, to_json
from tutor.workspace.models import Run


class Pattern(models.Model):
    """An outcome without its answer and cost. Many runs go the same way, so the database can count them."""

    digest = models.CharField(max_length=64, unique=True)
    outcome = models.JSONField()

    def __str__(self) -> str:
        return self.digest

    @cached_property
    def record(self) -> Outcome:
        return from_json(Outcome, self.outcome)


class Result(models.Model):
    """A token count is empty where the model's server did not report it."""

    pattern = models.ForeignKey(Pattern, models.PROTECT, related_name="+", db_index=False)
    prompt_tokens = models.PositiveIntegerField(null=True)
    reply_tokens = models.PositiveIntegerField(null=True)
    seconds = models.FloatField()

    class Meta:
        abstract = True


class ResultColumns:
    """Turns outcomes into a `Result`'s columns, and looks each pattern up once."""

    def __init__(self) -> None:
        self._patterns: dict[Outcome, Pattern] = {}

    def of(self, outcome: Outcome) -> dict[str, Any]:
        bare = replace(outcome, answer=None, programs=0, cost=Cost(), notice="")
        if bare not in self._patterns:
            record = to_json(bare)
            digest = hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()
            self._patterns[bare] = Pattern.objects.get_or_create(digest=digest, defaults={"outcome": record})[
                0
            ]
        cost = outcome.cost
        # A server or an archive can state any cost at all, and one that fits no column is taken as unknown.
        return {
            "pattern": self._patterns[bare],
            "prompt_tokens": _storable(cost.prompt_tokens),
            "reply_tokens": _storable(cost.reply_tokens),
            "seconds": _storable(cost.seconds) or 0.0,
        }


def _storable(amount: float | None) -> float | None:
    return amount if amount is not None and 0 <= amount < 2**31 else None


class RunScore(Result):
    """What one run adds to the scores page. It is derived: a job makes a missing row again."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="score")
    question = models.ForeignKey(Question, models.CASCADE, related_name="+")
    day = models.DateField()
    model = models.CharField(max_length=500)
    setup = models.CharField(max_length=100)
    judging = models.CharField(max_length=20)
    key_changed = models.BooleanField(help_text="The key that marked it has been corrected since.")

    def __str__(self) -> str:
        return f"Score of run {self.run_id}"


class Comparison(models.Model):
    """Its trials go question by question, so that every set-up has met the same ones whenever it stops."""

    class Status(models.TextChoices):
        RUNNING = "running", _("Running")
        PAUSED = "paused", _("Paused")
        DONE = "done", _("Finished")
        CANCELLED = "cancelled", _("Cancelled")

    OPEN = (Status.RUNNING, Status.PAUSED)

    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="comparisons")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    setups = models.JSONField()
    size = models.PositiveIntegerField(help_text="The number of its questions.")
    # Frozen with the first trial, so that one which paused on a wrong setting can go on after the fix.
    model = models.CharField(max_length=500, blank=True)
    engine = models.CharField(max_length=500, blank=True)
    server = models.CharField(max_length=500, blank=True, help_text="Empty for a local model.")
    adapter = models.CharField(max_length=50, blank=True, help_text="The name of the local model's adapter.")

    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    reason = models.TextField(blank=True, help_text="Why it paused by itself.")
    notice = models.TextField(blank=True)
    done = models.PositiveIntegerField(default=0, help_text="The number of its trials so far.")
    last_turn = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["notebook"],
                condition=models.Q(status__in=["running", "paused"]),
                name="one_open_comparison_for_each_notebook",
            )
        ]

    def __str__(self) -> str:
        return f"Comparison {self.pk}"

    @cached_property
    def methods(self) -> list[Method]:
        return [from_json(Method, setup) for setup in self.setups]

    @property
    def judging(self) -> Judging:
        return Judging.KEY if any(each.rules.judge is Judge.KEY for each in self.methods) else Judging.NONE

    @property
    def total(self) -> int:
        return self.size * len(self.setups)

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN


class ComparedQuestion(models.Model):
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="questions")
    number = models.PositiveIntegerField(help_text="From 1.")
    version = models.ForeignKey(QuestionVersion, models.CASCADE, related_name="+")
    problem = models.JSONField(help_text="All that the engine is given, as it was at the start.")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["comparison", "number"], name="one_compared_question_a_number")
        ]

    def __str__(self) -> str:
        return f"Question {self.number} of comparison {self.comparison_id}"


class Trial(Result):
    """One question under one set-up. It is no run, so it reaches neither the review queue nor training."""

    question = models.ForeignKey(ComparedQuestion, models.CASCADE, related_name="trials")
    setup = models.PositiveSmallIntegerField(help_text="Its place in the comparison's set-ups, from 0.")
    answer = models.TextField(blank=True)

    class Meta:
        ordering = ["setup"]
        constraints = [models.UniqueConstraint(fields=["question", "setup"], name="one_trial_of_each_setup")]

    def __str__(self) -> str:
        return f"Trial {self.pk}"
