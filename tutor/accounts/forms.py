from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.utils.translation import gettext_lazy as _

from progressive.loop import MOST_ROUNDS, MOST_SAMPLES, FeedbackMode, Rules
from progressive.ranking.rankers import RANKERS
from progressive.ranking.verifier.folder import BadVerifier
from progressive.setups import with_verifier
from tutor import data_folder
from tutor.accounts.models import Effort, User

_FEEDBACK = {
    FeedbackMode.SIMPLE.value: _("Only that it is wrong (simple)"),
    FeedbackMode.EXECUTION.value: _("The error or the failed check (execution)"),
    FeedbackMode.EXPLAIN.value: _("That, and it explains and checks its own program (explain)"),
    FeedbackMode.TRACE.value: _("That, and the value of each step (trace)"),
}
_RANKERS = {
    "first": _("The first (first)"),
    "likelihood": _("The one that the model finds likeliest (likelihood)"),
    "vote": _("The commonest answer (vote)"),
    "weighted": _("The commonest answer, where a doubtful one counts for less (weighted)"),
    "reviewer": _("The one that best leads back to the question (reviewer)"),
    "rsa": _("The one that the question describes best (rsa)"),
    "lever": _("The school's trained verifier decides (lever)"),
}
NO_VERIFIER = _("No verifier has been trained. An administrator makes one with progtutor train-verifier.")
SCORED_LOCALLY = _(
    "Likelihood, reviewer and rsa are slow. If your model is on a server, they also download a local one."
)


class JoinForm(BaseUserCreationForm):  # type: ignore[type-arg]
    username = UsernameField(
        label=_("Username"), max_length=150, help_text=_("You sign in with this. No spaces.")
    )

    class Meta:
        model = User
        fields = ["name", "username"]
        widgets = {"name": forms.TextInput({"autofocus": True, "autocomplete": "name"})}

    def __init__(self, data: dict[str, str] | None = None) -> None:
        super().__init__(data)
        self.fields["username"].widget.attrs.pop("autofocus", None)
        self.fields["password1"].help_text = _("At least 8 characters, and not a common password.")
        self.fields["password2"].help_text = ""


class InviteForm(forms.Form):
    invitee = forms.CharField(label=_("Who is it for?"), max_length=150)


class EffortForm(forms.Form):
    effort = forms.ChoiceField(
        label=_("Effort"),
        help_text=_(
            "Quick writes one program. Thorough is slower: it writes several and lets them vote, where a "
            "doubtful answer counts for less."
        ),
        choices=Effort.choices,
        widget=forms.RadioSelect,
    )


class SolvingForm(EffortForm):
    feedback = forms.ChoiceField(label=_("What the model is told after a mistake"), choices=_FEEDBACK.items())
    samples = forms.IntegerField(
        label=_("Programs to write in each round, at most"), min_value=1, max_value=MOST_SAMPLES
    )
    ranker = forms.ChoiceField(
        label=_("How one of them is chosen"),
        help_text=SCORED_LOCALLY,
        choices=[(name, _RANKERS.get(name, name)) for name in RANKERS],
    )
    max_r = forms.IntegerField(
        label=_("Tries to get a program that runs (R)"),
        help_text=_("When a program fails, the error goes back to the model. The first try counts."),
        min_value=1,
        max_value=MOST_ROUNDS,
    )
    max_h = forms.IntegerField(
        label=_("Retries after a rejected answer (H)"),
        help_text=_("When you or the key reject an answer, the model tries again this many times."),
        min_value=0,
        max_value=MOST_ROUNDS,
    )
    wait_for_execute = forms.BooleanField(label=_("Wait for me to press Execute"), required=False)
    learns_from_approvals = forms.BooleanField(
        label=_("Show the model approved solutions of similar questions"),
        help_text=_(
            "They come from your notebooks and those shared with you, and never from the same question. "
            "In our trial this made the local model twice as slow, and no more often right."
        ),
        required=False,
    )

    def clean_ranker(self) -> str:
        name: str = self.cleaned_data["ranker"]
        try:
            with_verifier(Rules(ranker=name), data_folder.verifier())
        except BadVerifier:
            raise forms.ValidationError(NO_VERIFIER) from None
        return name
