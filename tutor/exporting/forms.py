from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from notebooks_app.formats.handout import Space
from notebooks_app.models import Notebook
from notebooks_app.refusal import Refusal
from notebooks_app.selectors import tag_names
from tutor.accounts.models import User
from tutor.classroom.models import Classroom
from tutor.exporting import selectors
from tutor.exporting.choice import Choice, Listed, choose
from tutor.exporting.copies import MOST_COPIES

_SPACES = {
    Space.NONE.value: _("None"),
    Space.SMALL.value: _("A line or two"),
    Space.MEDIUM.value: _("A few lines"),
    Space.LARGE.value: _("A third of a page"),
}


class ChoiceForm(forms.Form):
    """Always bound, to an address's query: what that leaves out has its default. Once valid, has `chosen`."""

    title = forms.CharField(label=_("Title"), max_length=200, required=False)
    numbers = forms.CharField(
        label=_("Questions"),
        max_length=2000,
        required=False,
        widget=forms.TextInput({"placeholder": _("All, or such as 1-5, 8"), "autocomplete": "off"}),
    )
    tag = forms.ChoiceField(label=_("Tag"), required=False)
    space = forms.ChoiceField(label=_("Working space"), choices=_SPACES.items())
    verified_only = forms.BooleanField(label=_("Only those with a verified solution"), required=False)

    DEFAULTS = {"space": Space.MEDIUM.value}

    def __init__(self, query: QueryDict, user: User, notebook: Notebook) -> None:
        given = {name: value for name, value in query.dict().items() if value}
        super().__init__({"title": notebook.name, **self.DEFAULTS, **given})
        self.notebook = notebook
        self.chosen: list[Listed] = []
        tag = self.fields["tag"]
        assert isinstance(tag, forms.ChoiceField)
        tag.choices = [("", _("Any tag")), *((name, name) for name in tag_names(user, notebook))]

    @property
    def choice(self) -> Choice:
        return Choice(*(self.cleaned_data[name] for name in ("numbers", "tag", "verified_only")))

    @property
    def problem(self) -> str:
        return next((str(errors[0]) for errors in self.errors.values()), "")

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                self.chosen = choose(self.notebook, self.choice)
            except Refusal as refusal:
                raise forms.ValidationError(str(refusal)) from None
        return self.cleaned_data


class ExportForm(ChoiceForm):
    private = forms.BooleanField(
        label=_("Add my private notes and chat, and deleted questions"), required=False
    )


class PrintForm(ChoiceForm):
    classroom = forms.ModelChoiceField(
        Classroom.objects.none(),
        label=_("One for each student of"),
        empty_label=_("No class"),
        required=False,
    )
    copies = forms.IntegerField(label=_("Or this many copies"), min_value=1, max_value=MOST_COPIES)
    set = forms.IntegerField(label=_("Set of numbers"), min_value=1, max_value=9999)

    DEFAULTS = {**ChoiceForm.DEFAULTS, "copies": "1", "set": "1"}

    def __init__(self, query: QueryDict, user: User, notebook: Notebook) -> None:
        super().__init__(query, user, notebook)
        _offer(self.fields["classroom"], selectors.classes(user))

    @property
    def has_copies(self) -> bool:
        return bool(self.data.get("classroom")) or self.data["copies"] != "1"


class ShareForm(forms.Form):
    colleague = forms.ModelChoiceField(
        User.objects.none(), label=_("Share with"), empty_label=_("Choose a teacher")
    )

    def __init__(self, data: QueryDict | None, teachers: QuerySet[User]) -> None:
        super().__init__(data)
        field = _offer(self.fields["colleague"], teachers)
        field.label_from_instance = lambda obj: f"{obj.name} ({obj.username})"  # type: ignore[method-assign]


class CopyForm(forms.Form):
    name = forms.CharField(
        label=_("Name of the copy"), max_length=200, widget=forms.TextInput({"autofocus": True})
    )


def _offer(field: forms.Field, rows: QuerySet[Any]) -> "forms.ModelChoiceField[Any]":
    assert isinstance(field, forms.ModelChoiceField)
    field.queryset = rows
    return field
