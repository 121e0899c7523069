from dataclasses import replace

from django.db import models
from django.utils.text import Truncator

from notebooks_app.models.notebook import Notebook
from progressive.marking import MarkingSettings, with_asked_rounding
from progressive.records import from_json


class Wording(models.Model):
    """All that decides what a question asks and which answers are right."""

    text = models.TextField()
    key = models.TextField(blank=True)
    marking = models.JSONField(default=dict)
    rounding_from_text = models.BooleanField(default=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return Truncator(self.text).chars(60)

    @property
    def marking_settings(self) -> MarkingSettings:
        return from_json(MarkingSettings, self.marking)


class Question(Wording):
    """Holds its current wording; `versions` keeps each wording that it has had."""

    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="questions")
    position = models.PositiveIntegerField()
    version = models.PositiveIntegerField(default=1)
    created = models.DateTimeField(auto_now_add=True)
    deleted = models.DateTimeField(null=True)

    class Meta:
        ordering = ["position", "pk"]
        indexes = [models.Index(fields=["notebook", "position"])]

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
