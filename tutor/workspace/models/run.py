"""The stored form of `progressive.loop.State`."""

from functools import cached_property

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from notebooks_app.models import Question, QuestionVersion
from progressive import loop
from progressive.backends.base import Message, Reply
from progressive.marking import MarkingSettings
from progressive.program.editing import Row, StepEdit, outline
from progressive.program.execution import Execution, Value
from progressive.ranking.candidates import Ranking
from progressive.records import from_json
from progressive.sheet_questions import problem_from
from progressive.solver import Problem
from progressive.teacher_checks import Checks
from tutor.language_models.names import label
from tutor.workspace.changes import Changes, changes
from tutor.workspace.doubts import Doubt
from tutor.workspace.models.batch import Batch


class Run(models.Model):
    """Solves one version of one question, under rules that are frozen when it starts."""

    class Origin(models.TextChoices):
        """Only a run that is all the model's own has a score."""

        MODEL = "model", _("Run")
        STEP_EDIT = "step_edit", _("Run from your edited step")
        PROGRAM_EDIT = "program_edit", _("Your edited program")
        CANDIDATE = "candidate", _("The program that you chose")
        RECHECK = "recheck", _("The same program, checked again")
        STRONGER = "stronger", _("Run by the stronger model")

    question = models.ForeignKey(Question, models.CASCADE, related_name="runs")
    version = models.ForeignKey(QuestionVersion, models.CASCADE, related_name="runs")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="runs")
    created = models.DateTimeField(auto_now_add=True, db_index=True)
    first_copy = models.PositiveBigIntegerField(
        null=True, db_index=True, help_text="Once an archive has copied it: the same for all its copies."
    )
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.MODEL)
    edited_from = models.ForeignKey("Round", models.SET_NULL, null=True, related_name="edits")
    edit = models.JSONField(null=True, help_text="The rewritten step that it starts from.")
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="runs")

    asked = models.TextField(blank=True, help_text="What the model reads, where that is more than the text.")
    rules = models.JSONField()
    marking = models.JSONField()
    checks = models.JSONField(default=dict)
    # Frozen with the first round, so that a run which paused on a wrong setting can go on after the fix.
    model = models.CharField(max_length=500, blank=True)
    engine = models.CharField(max_length=500, blank=True)
    server = models.CharField(max_length=500, blank=True, help_text="Empty for a local model.")
    adapter = models.CharField(max_length=50, blank=True, help_text="The name of the local model's adapter.")

    status = models.CharField(max_length=20)
    reason = models.TextField(blank=True)
    # Copies of what the rounds give, for lists and reports.
    prog = models.FloatField(null=True)
    vprog = models.FloatField(null=True)
    doubt = models.PositiveSmallIntegerField(choices=Doubt, default=Doubt.WORKING)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @cached_property
    def state(self) -> loop.State:
        rounds = tuple(round.record for round in self.rounds.all())
        rules, edit = from_json(loop.Rules, self.rules), self.edit and from_json(StepEdit, self.edit)
        return loop.State(rules, loop.Status(self.status), rounds, self.reason, edit)

    @property
    def scored(self) -> bool:
        return self.origin == self.Origin.MODEL

    @property
    def model_label(self) -> str:
        return label(self.model, self.adapter)

    @property
    def uses_model(self) -> bool:
        return self.origin in {self.Origin.MODEL, self.Origin.STEP_EDIT}

    @property
    def problem(self) -> Problem:
        marking, checks = from_json(MarkingSettings, self.marking), from_json(Checks, self.checks)
        version = self.version
        return problem_from(self.asked or version.text, version.key, marking, version.table, checks)


class Round(models.Model):
    """Append-only: the execution, the review and the judgment are each filled in once.

    A teacher can still reject what the key accepted, which records that the key agreed, or undo an approval.
    """

    run = models.ForeignKey(Run, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    prompt = models.JSONField()
    reply = models.JSONField()
    program = models.TextField(blank=True)
    execution = models.JSONField(null=True)
    answer = models.JSONField(null=True)
    edit = models.JSONField(null=True)
    ranking = models.JSONField(null=True)
    review = models.JSONField(null=True)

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
            edit=self.edit and from_json(StepEdit, self.edit),
            ranking=self.ranking and from_json(Ranking, self.ranking),
            review=self.review and from_json(loop.Review, self.review),
        )

    @property
    def approvable(self) -> bool:
        """Whether it is accepted or waits for a teacher, with no finding against approving it."""
        record = self.record
        return (record.accepted or self.run.state.awaits_teacher == record) and not record.blocked

    @cached_property
    def outline(self) -> list[Row]:
        """The rows that can be rewritten in words. A formula has none: it is edited as a whole."""
        execution = self.record.execution
        return outline(self.program, execution) if execution and not self.run.version.is_spreadsheet else []

    @cached_property
    def changes(self) -> Changes | None:
        """Beside the round whose step was rewritten, if this one continues that edit."""
        if not self.edit:
            return None
        earlier = reversed(self.run.state.rounds[: self.number - 1])
        old = next((r for r in earlier if r.judgment and r.judgment.edit == self.record.edit), None)
        old = old or (self.run.edited_from.record if self.run.edited_from else None)
        return changes(old, self.record) if old else None
