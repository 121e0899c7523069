from dataclasses import astuple
from typing import Any

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _

from notebooks_app.formats.source import Source, check_size
from notebooks_app.refusal import Refusal
from tutor.classroom.roster.reading import Entry, Roster, read_roster

_SALT = "roster"


class RosterForm(forms.Form):
    """Once it is valid, `roster` is what was read."""

    roster: Roster

    file = forms.FileField(
        label=_("A CSV or Excel file"),
        help_text=_("With a Name column, or First name and Last name. Student ID and Username are optional."),
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.ods"}),
    )
    names = forms.CharField(
        label=_("Or type or paste the names"),
        help_text=_("One student on each line."),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8}),
    )

    def clean(self) -> dict[str, Any]:
        file, pasted = self.cleaned_data.get("file"), self.cleaned_data.get("names", "")
        if self.errors:
            return self.cleaned_data
        if bool(file) == bool(pasted.strip()):
            raise forms.ValidationError(_("Either choose a file or type some names."))
        try:
            check_size(file.size if file else 0)
            self.roster = read_roster(Source(file.name, file.read()) if file else Source("", pasted.encode()))
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return self.cleaned_data


def packed(entries: list[Entry]) -> str:
    """The preview carries what was read, so that no list of names is stored before it is confirmed."""
    return signing.dumps([astuple(entry) for entry in entries], salt=_SALT, compress=True)


def unpacked(text: str) -> list[Entry]:
    try:
        return [Entry(*fields) for fields in signing.loads(text, salt=_SALT)]
    except signing.BadSignature:
        raise Refusal(_("This preview can no longer be used. Choose the file again.")) from None
