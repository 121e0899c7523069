from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from progressive.training import recipe
from progressive.training.recipe import Recipe
from tutor.finetuning.actions.trainings import Plan
from tutor.finetuning.models import AutomaticTraining

_USUAL = Recipe()
_ACTIVATE = _("Activate the adapter if it proves better")
_MOST_THRESHOLD = 100_000


class TrainingForm(forms.Form):
    """A field that is left empty takes its usual value."""

    activate_if_better = forms.BooleanField(label=_ACTIVATE, required=False)
    model = forms.CharField(
        label=_("Local model to train"),
        help_text=_("A Hugging Face name, such as HuggingFaceTB/SmolLM2-360M-Instruct, or a folder."),
        max_length=500,
    )
    held_out = forms.IntegerField(
        label=_("Held-out questions to test on"),
        initial=recipe.USUAL_HELD_OUT,
        min_value=0,
        max_value=recipe.MOST_QUESTIONS,
    )
    solved = forms.IntegerField(
        label=_("Solved questions to test on"),
        initial=recipe.USUAL_SOLVED,
        min_value=0,
        max_value=recipe.MOST_QUESTIONS,
    )
    epochs = forms.IntegerField(
        label=_("Passes over the examples"),
        help_text=_("If empty, 2 or 3."),
        min_value=1,
        max_value=recipe.MOST_EPOCHS,
    )
    batch = forms.IntegerField(
        label=_("Examples in one step"),
        help_text=_("If empty, 4 or 8."),
        min_value=1,
        max_value=recipe.MOST_BATCH,
    )
    rank = forms.IntegerField(
        label=_("LoRA rank"), initial=_USUAL.rank, min_value=1, max_value=recipe.MOST_RANK
    )
    rate = forms.FloatField(
        label=_("Learning rate"), initial=_USUAL.rate, min_value=0.000001, max_value=recipe.MOST_RATE
    )

    def __init__(self, data: QueryDict | None, *, on_server: bool) -> None:
        super().__init__(data)
        for name, field in self.fields.items():
            field.required = name == "model"
        if not on_server:
            del self.fields["model"]

    @property
    def advanced(self) -> list[forms.BoundField]:
        return [field for field in self if isinstance(field.field, forms.IntegerField)]

    @property
    def plan(self) -> Plan:
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        how = {name: given.pop(name) for name in ("rank", "rate", "epochs", "batch") if name in given}
        return Plan(recipe=Recipe(**how), **given)


class AutomaticForm(forms.Form):
    enabled = forms.BooleanField(label=_("Train by itself when enough new examples wait"), required=False)
    threshold = forms.IntegerField(
        label=_("New examples to wait for"), min_value=1, max_value=_MOST_THRESHOLD
    )
    activate_if_better = forms.BooleanField(label=_ACTIVATE, required=False)

    def __init__(self, data: QueryDict | None, setting: AutomaticTraining) -> None:
        initial = {name: getattr(setting, name) for name in self.declared_fields}
        super().__init__(data, initial=initial, prefix="automatic")
        self._pk = setting.pk

    @property
    def setting(self) -> AutomaticTraining:
        return AutomaticTraining(pk=self._pk, **self.cleaned_data)
