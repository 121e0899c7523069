from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from notebooks_app import selectors as notebooks
from notebooks_app.models import Notebook
from progressive.evaluation.outcome import Judging
from tutor.accounts.models import User
from tutor.scores import labels, selectors

_PERIODS = [("", _("All time")), (7, _("Last 7 days")), (30, _("Last 30 days")), (365, _("Last 12 months"))]
_UNKNOWN = {"invalid_choice": _("That choice is no longer there, so it was not applied. Choose another.")}


class FilterForm(forms.Form):
    model = forms.ChoiceField(label=_("Model"), required=False, error_messages=_UNKNOWN)
    notebook: "forms.ModelChoiceField[Notebook]" = forms.ModelChoiceField(
        None, label=_("Notebook"), required=False, empty_label=_("All notebooks"), error_messages=_UNKNOWN
    )
    topic = forms.ChoiceField(label=_("Topic"), required=False, error_messages=_UNKNOWN)
    setup = forms.ChoiceField(label=_("Set-up"), required=False, error_messages=_UNKNOWN)
    days = forms.TypedChoiceField(
        label=_("Period"),
        choices=_PERIODS,
        coerce=int,
        empty_value=None,
        required=False,
        error_messages=_UNKNOWN,
    )

    def __init__(self, user: User, query: QueryDict) -> None:
        super().__init__(query)
        fields: dict[str, Any] = self.fields
        models, setups = selectors.models_and_setups(user)
        fields["model"].choices = [("", _("All models")), *((name, name) for name in models)]
        fields["notebook"].queryset = notebooks.notebooks(user)
        fields["topic"].choices = [
            ("", _("All topics")),
            *((tag, tag) for tag in selectors.topic_names(user)),
        ]
        fields["setup"].choices = [
            ("", _("All set-ups")),
            *((each, labels.setup_name(each)) for each in setups),
        ]

    @property
    def filters(self) -> selectors.Filters:
        """Those that are valid."""
        self.is_valid()
        return selectors.Filters(**self.cleaned_data)

    def judging(self, census: selectors.Census) -> Judging:
        """The kind that was asked for, or else the one with the most runs."""
        if (asked := self.data.get("judge")) in set(Judging):
            return Judging(asked)
        return max((Judging.KEY, Judging.TEACHER, Judging.NONE), key=lambda each: census.counted[each])
