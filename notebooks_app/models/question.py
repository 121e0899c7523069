from dataclasses import replace

from django.db import models
from django.utils.text import Truncator

from notebooks_app.models.image import Figure
from notebooks_app.models.notebook import Notebook
from progressive.marking import MarkingSettings, with_asked_rounding
from progressive.records import from_json
from progressive.spreadsheets import Table
from progressive.teacher_checks import Checks


class Wording(models.Model):
    """All that decides what a question asks and which answers are right."""

    text = models.TextField(help_text="All its words, so that a part can be read alone.")
    stem = models.TextField(blank=True, default="", help_text="The start of `text` that all its parts share.")
    figures = models.JSONField(default=list)
    key = models.TextField(blank=True)
    old_key = models.TextField(
        blank=True, default="", help_text="In place of `key`: one typed before an edit, until it is checked."
    )
    marking = models.JSONField(default=dict)
    rounding_from_text = models.BooleanField(default=True)
    sheet = models.JSONField(null=True, help_text="The table of a question that a formula answers.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return Truncator(self.text).chars(60)

    @property
    def own_text(self) -> str:
        return self.text.removeprefix(f"{self.stem}\n\n") if self.stem else self.text

    @property
    def shown_figures(self) -> tuple[Figure, ...]:
        return tuple(Figure(**figure) for figure in self.figures)

    @property
    def marking_settings(self) -> MarkingSettings:
        return from_json(MarkingSettings, self.marking)

    @property
    def is_spreadsheet(self) -> bool:
        return self.sheet is not None

    @property
    def table(self) -> Table | None:
        """None for an ordinary question. A spreadsheet question's may be empty."""
        return None if self.sheet is None else from_json(Table, self.sheet)


class Question(Wording):
    """Holds its current wording; `versions` keeps each wording that it has had.

    Each part of a question is a row of its own, with its own key, runs and worked solution. The parts stand
    side by side and have the same `group`.
    """

    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="questions")
    position = models.PositiveIntegerField()
    group = models.UUIDField(null=True, db_index=True)
    part = models.CharField(max_length=10, blank=True, default="")
    by_hand = models.BooleanField(default=False, help_text="A proof or a construction: no program solves it.")
    checks = models.JSONField(default=dict, help_text="They test new programs, and make no new version.")
    version = models.PositiveIntegerField(default=1)
    created = models.DateTimeField(auto_now_add=True)
    deleted = models.DateTimeField(null=True)

    class Meta:
        ordering = ["position", "pk"]
        indexes = [models.Index(fields=["notebook", "position"])]

    @property
    def teacher_checks(self) -> Checks:
        return from_json(Checks, self.checks)

    @property
    def marking_in_force(self) -> MarkingSettings:
        """Its own settings, with its notebook's decimal mark and the rounding that its text asks for."""
        settings = replace(self.marking_settings, decimal_comma=self.notebook.decimal_comma)
        return with_asked_rounding(settings, self.text) if self.rounding_from_text else settings


class QuestionVersion(Wording):
    """Never changed once written: runs point here."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "number"], name="one_version_of_each_number")
        ]


class Tag(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="tags")
    name = models.CharField(max_length=50, db_index=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["question", "name"], name="one_tag_of_each_name")]

    def __str__(self) -> str:
        return self.name
