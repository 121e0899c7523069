from dataclasses import replace
from typing import Any

from django import forms
from django.db.models import Count, Q
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from notebooks_app import selectors as notebooks
from notebooks_app.models import Notebook
from progressive.evaluation.measure import Method
from progressive.evaluation.outcome import Judging
from progressive.loop import MOST_SAMPLES, FeedbackMode, Judge, Rules
from progressive.ranking.rankers import RANKERS
from progressive.ranking.verifier.folder import BadVerifier
from progressive.setups import DIRECT, QUICK, SETUPS, THOROUGH, with_verifier
from tutor import data_folder
from tutor.accounts.forms import NO_VERIFIER, SCORED_LOCALLY
from tutor.accounts.models import User
from tutor.scores import labels

_USUAL = [setup.name for setup in (DIRECT, QUICK, THOROUGH)]
_GROUPS = {"usual": _USUAL, "feedback": [mode.value for mode in FeedbackMode], "rankers": list(RANKERS)}
_MOST_QUESTIONS = 20_000


def _described(name: str, help: str) -> str:
    return format_html('<span>{} <span class="help">{}</span></span>', name, help)


def _ticks(label: Any, **more: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(label=label, widget=forms.CheckboxSelectMultiple, required=False, **more)


class NotebookChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, notebook: Notebook) -> str:
        count = vars(notebook)["keyed"]
        keyed = ngettext("%s question with a key", "%s questions with keys", count) % labels.whole(count)
        return f"{notebook.name} ({keyed})"


class CompareForm(forms.Form):
    notebook = NotebookChoice(None, label=_("Notebook"), empty_label=None)
    usual = _ticks(_("Set-ups"), initial=_USUAL)
    judge = forms.ChoiceField(label=_("Judge"), widget=forms.RadioSelect, initial=Judging.NONE.value)
    most = forms.IntegerField(
        label=_("Only the first questions"),
        help_text=_("How many to take, for a shorter wait. Leave it empty for all."),
        required=False,
        min_value=1,
        max_value=_MOST_QUESTIONS,
    )
    feedback = _ticks(_("Feedback modes, each with one program"))
    rankers = _ticks(_("Rankers, each choosing among several programs"), help_text=SCORED_LOCALLY)
    samples = forms.IntegerField(
        label=_("Programs to choose among"),
        help_text=_("For Thorough and the rankers. Leave it empty for the usual number."),
        required=False,
        min_value=2,
        max_value=MOST_SAMPLES,
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._user = user
        self.methods: list[Method] = []
        fields: dict[str, Any] = self.fields
        keyed = Q(questions__deleted=None, questions__by_hand=False, questions__key__gt="")
        counted = notebooks.notebooks(user).annotate(keyed=Count("questions", filter=keyed))
        fields["notebook"].queryset = counted.filter(keyed__gt=0).order_by("pk")
        for group, names in _GROUPS.items():
            fields[group].choices = [
                (name, _described(labels.setup_name(name), labels.setup_help(name))) for name in names
            ]
        alone = _("The model never hears whether it is right. This measures its accuracy.")
        helped = _("A wrong answer goes back to the model for another try. This measures ProG.")
        fields["judge"].choices = [
            (Judging.NONE.value, _described(labels.judging_name(Judging.NONE), str(alone))),
            (Judging.KEY.value, _described(labels.judging_name(Judging.KEY), str(helped))),
        ]

    @property
    def has_notebooks(self) -> bool:
        field: Any = self.fields["notebook"]
        return bool(field.queryset.exists())

    @property
    def advanced(self) -> bool:
        return any(self[name].value() for name in ("feedback", "rankers", "samples"))

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        names = [name for group, names in _GROUPS.items() for name in names if name in data[group]]
        by_key = data["judge"] == Judging.KEY
        if len(names) < 2:
            raise forms.ValidationError(_("Tick at least two set-ups to compare."))
        if by_key and DIRECT.name in names:
            raise forms.ValidationError(
                _("A direct answer has no rounds for the key to judge. Untick it, or choose No judge.")
            )
        # With no judge, a run ends where it would wait for a teacher.
        rules = Rules(self._user.max_r, self._user.max_h, judge=Judge.KEY if by_key else Judge.TEACHER)
        for name in names:
            self._add(name, rules, data["samples"])

    def _add(self, name: str, rules: Rules, samples: int | None) -> None:
        setup = SETUPS[name]
        if samples and setup.samples > 1:
            setup = replace(setup, samples=samples)
        try:
            method = Method(
                name, with_verifier(setup.applied_to(rules), data_folder.verifier()), setup.direct
            )
        except BadVerifier:
            raise forms.ValidationError(NO_VERIFIER) from None
        for other in self.methods:
            if replace(other, name=name) == method:
                pair = {"one": labels.setup_name(other.name), "other": labels.setup_name(name)}
                raise forms.ValidationError(_("“%(one)s” and “%(other)s” are the same. Untick one.") % pair)
        self.methods.append(method)
