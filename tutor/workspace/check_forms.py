"""The teacher's checks, as a part of the question form."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from progressive import limits
from progressive.teacher_checks import Change, Checks, Trial
from tutor.pages.forms import LongText

_TRIAL = re.compile(r"(?P<changes>.+?)(?:=|\bgives\b)(?P<answer>.+)", re.IGNORECASE)
_CHANGE = re.compile(r"(?P<old>.+?)(?:→|->|\bbecomes\b|\bto\b)(?P<new>.+)", re.IGNORECASE)


class CheckFields(forms.Form):
    whole = forms.BooleanField(label=_("The answer is a whole number"), required=False)
    positive = forms.BooleanField(label=_("The answer is positive"), required=False)
    lowest = forms.CharField(label=_("At least"), required=False, max_length=100)
    highest = forms.CharField(label=_("At most"), required=False, max_length=100)
    trials = LongText(
        label=_("Other numbers with a known answer"),
        help_text=_("One set on each line, such as: 3 → 5; 12 → 20 = 100. You can type “to” for the arrow."),
        limit=limits.QUESTION_CHARS,
        required=False,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false"}),
    )

    @staticmethod
    def initial_checks(checks: Checks) -> dict[str, Any]:
        lines = [
            f"{'; '.join(f'{change.old} → {change.new}' for change in trial.changes)} = {trial.answer}"
            for trial in checks.trials
        ]
        return vars(checks) | {"trials": "\n".join(lines)}

    @property
    def shows_checks(self) -> bool:
        return any(self[name].value() for name in CheckFields.base_fields)

    def clean_trials(self) -> tuple[Trial, ...]:
        lines = enumerate(self.cleaned_data["trials"].split("\n"), 1)
        return tuple(_trial(number, line) for number, line in lines if line.strip())

    @property
    def checks(self) -> Checks:
        data = self.cleaned_data
        return Checks(**{name: data[name] for name in CheckFields.base_fields if name in data})


def _trial(number: int, line: str) -> Trial:
    if len(line) <= limits.ANSWER_CHARS and (whole := _TRIAL.fullmatch(line)):
        found = [_CHANGE.fullmatch(piece) for piece in re.split(r";|, | and ", whole["changes"])]
        if all(found):
            changes = tuple(Change(one["old"].strip(), one["new"].strip()) for one in found if one)
            return Trial(changes, whole["answer"].strip())
    raise forms.ValidationError(
        _("Line %s cannot be read. Write a number of the question, its new value and the answer: 3 → 5 = 40.")
        % number
    )
