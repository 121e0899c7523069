import hashlib
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models

from notebooks_app.models.question import Question, QuestionVersion
from progressive.marking import MarkingSettings
from progressive.program.execution import Execution, Value
from progressive.records import from_json
from progressive.solutions.filling import fill, key_of
from progressive.solutions.script import Basis, Script
from progressive.solutions.variants import VariantSettings
from progressive.solutions.worked import Worked


class Approval(models.Model):
    """What a teacher approved, and the wording that goes with it. One written by hand has no `execution`."""

    question_version = models.ForeignKey(QuestionVersion, models.CASCADE, related_name="+")
    marking = models.JSONField(help_text="The settings that were in force.")
    program = models.TextField(blank=True)
    execution = models.JSONField(null=True)
    answer = models.JSONField(null=True, help_text="Rounded as the question asks.")
    model = models.CharField(max_length=500, blank=True)
    round_id = models.PositiveBigIntegerField(null=True)
    approver = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    approver_name = models.CharField(max_length=200)
    approved = models.DateTimeField()
    wording = models.JSONField()

    class Meta:
        abstract = True

    @property
    def computed(self) -> bool:
        return self.execution is not None

    @property
    def marking_settings(self) -> MarkingSettings:
        return from_json(MarkingSettings, self.marking)

    @property
    def script(self) -> Script:
        return from_json(Script, self.wording)

    @property
    def basis(self) -> Basis:
        return Basis(
            self.question_version.text,
            self.question_version.key,
            self.marking_settings,
            self.program,
            self.execution and from_json(Execution, self.execution),
            self.answer and from_json(Value, self.answer),
            self.question_version.table,
        )

    @property
    def key(self) -> str:
        """What to mark against. Empty for a solution by hand to a question with no key."""
        return key_of(self.basis)

    @property
    def footing(self) -> str:
        """The same for two solutions whose wording has the same steps to refer to."""
        sources = [step.source for step in self.script.steps] if self.computed else None
        return hashlib.sha256(f"{sources}{self.program}".encode()).hexdigest()[:16]

    @property
    def contents(self) -> dict[str, Any]:
        """The fields that a draft and a version have in common."""
        return {field.attname: getattr(self, field.attname) for field in Approval._meta.fields}


class WorkedSolution(Approval):
    """The draft of a question's solution. Students only ever get `published`."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="solution")
    revision = models.PositiveIntegerField(default=1, help_text="Goes up with each change of the draft.")
    edited = models.BooleanField(default=False, help_text="It has a teacher's wording that no version has.")
    held = models.BooleanField(default=False, help_text="Its approval has been taken back.")
    published = models.ForeignKey("SolutionVersion", models.SET_NULL, null=True, related_name="+")
    variants_on = models.BooleanField(default=False)
    variants = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Solution of {self.question}"

    @property
    def worked(self) -> Worked:
        return fill(self.script, self.basis)

    def is_approved_for(self, question: Question) -> bool:
        return not self.held and self.question_version.number == question.version

    @property
    def is_as_published(self) -> bool:
        version = self.published
        return (
            version is not None
            and (version.question_version_id, version.program) == (self.question_version_id, self.program)
            and version.script == self.script.without_blanks()
        )

    @property
    def variant_settings(self) -> VariantSettings:
        return from_json(VariantSettings, self.variants)


class SolutionVersion(Approval):
    """Never changed once written. One that was never published is a draft that another replaced."""

    solution = models.ForeignKey(WorkedSolution, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    created = models.DateTimeField()
    was_published = models.BooleanField(default=True)
    author_name = models.CharField(max_length=200, help_text="Who published it, or set it aside.")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["solution", "number"], name="one_solution_of_each_number")
        ]

    def __str__(self) -> str:
        return f"Version {self.number} of solution {self.solution_id}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A version of a solution cannot be changed. Publish a new one.")
        super().save(**options)

    @cached_property
    def worked(self) -> Worked:
        return fill(self.script, self.basis)
