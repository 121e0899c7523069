"""The stored form of `progressive.loop.State`."""

from functools import cached_property

from django.conf import settings
from django.db import models

from notebooks_app.models import Question, QuestionVersion
from progressive import loop
from progressive.backends.base import Message, Reply
from progressive.marking import MarkingSettings
from progressive.program.execution import Execution, Value
from progressive.records import from_json
from progressive.solver import Problem


class Run(models.Model):
    """Solves one version of one question, under rules that are frozen when it starts."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="runs")
    version = models.ForeignKey(QuestionVersion, models.CASCADE, related_name="runs")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="runs")
    created = models.DateTimeField(auto_now_add=True)
    by_hand = models.BooleanField(default=False, help_text="A teacher wrote the program, so it has no score.")
    edited_from = models.ForeignKey("Round", models.SET_NULL, null=True, related_name="edits")

    rules = models.JSONField()
    marking = models.JSONField()
    # Frozen with the first round, so that a run which paused on a wrong setting can go on after the fix.
    model = models.CharField(max_length=500, blank=True)
    engine = models.CharField(max_length=500, blank=True)
    server = models.CharField(max_length=500, blank=True, help_text="Empty for a local model.")

    status = models.CharField(max_length=20)
    reason = models.TextField(blank=True)
    # Copies of what the rounds give, for lists and reports.
    prog = models.FloatField(null=True)
    vprog = models.FloatField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @cached_property
    def state(self) -> loop.State:
        rounds = tuple(round.record for round in self.rounds.all())
        return loop.State(from_json(loop.Rules, self.rules), loop.Status(self.status), rounds, self.reason)

    @property
    def problem(self) -> Problem:
        return Problem(self.version.text, self.version.key, from_json(MarkingSettings, self.marking))


class Round(models.Model):
    """Append-only: the execution and the judgment are each filled in once, and nothing is rewritten."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    prompt = models.JSONField()
    reply = models.JSONField()
    program = models.TextField(blank=True)
    execution = models.JSONField(null=True)
    answer = models.JSONField(null=True)

    judgment = models.JSONField(null=True)
    judged_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    judged = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_round_of_each_number")]

    def __str__(self) -> str:
        return f"Round {self.number} of run {self.run_id}"

    @cached_property
    def record(self) -> loop.Round:
        return loop.Round(
            number=self.number,
            prompt=tuple(from_json(Message, message) for message in self.prompt),
            reply=from_json(Reply, self.reply),
            program=self.program,
            execution=self.execution and from_json(Execution, self.execution),
            answer=self.answer and from_json(Value, self.answer),
            judgment=self.judgment and from_json(loop.Judgment, self.judgment),
        )
