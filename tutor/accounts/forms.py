from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.utils.translation import gettext_lazy as _

from progressive.loop import MOST_ROUNDS
from tutor.accounts.models import User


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


class SolvingForm(forms.Form):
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
