import re
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from notebooks_app.actions.imports import NAME_CHARS
from notebooks_app.formats.reading import Choices
from notebooks_app.formats.roles import Role
from notebooks_app.formats.source import Source, check_size


class UploadForm(forms.Form):
    file = forms.FileField(required=False, allow_empty_file=True)
    text = forms.CharField(
        label=_("Or paste your questions"),
        help_text=_(
            "A numbered list, with the answers under each question or at the end. "
            "Rows from a spreadsheet work too."
        ),
        required=False,
        strip=False,
        widget=forms.Textarea(
            {
                "rows": 9,
                "spellcheck": "false",
                "placeholder": _(
                    "1. What is 15% of 240?\nAnswer: 36\n\n2. A rectangle is 8 cm by 5 cm.\n"
                    "(a) Find its area.\nAnswer: 40 cm²\n(b) Find its perimeter.\nAnswer: 26 cm"
                ),
            }
        ),
    )

    def clean(self) -> dict[str, Any]:
        if not (self.errors or self.cleaned_data["file"] or self.cleaned_data["text"].strip()):
            raise forms.ValidationError(_("Choose a file, or paste some questions."))
        return self.cleaned_data

    def source(self) -> Source:
        """Raises `Refusal`."""
        if file := self.cleaned_data["file"]:
            check_size(file.size)
            return Source(file.name, file.read())
        return Source("", self.cleaned_data["text"].encode())


class NameForm(forms.Form):
    name = forms.CharField(required=False, max_length=NAME_CHARS)


def choices_from(query: QueryDict) -> Choices:
    """What the preview's controls say. They live in its address, so that Back and reload work.

    The columns of a sheet whose header row has just been changed are guessed again.
    """
    columns, header_rows, sheets = [], [], []
    for name, value in sorted((name, query.get(name, "")) for name in query):
        if (match := re.fullmatch(r"column-(\d{1,3})-(\d{1,5})", name)) and value in Role.values:
            columns.append((int(match[1]), int(match[2]), value))
        elif (match := re.fullmatch(r"header-(\d{1,3})", name)) and re.fullmatch(r"[0-9]{1,7}", value):
            header_rows.append((int(match[1]), int(value)))
        elif match := re.fullmatch(r"sheet-(\d{1,3})", name):
            sheets.append((int(match[1]), value == "read"))
    moved = {sheet for sheet, row in header_rows if query.get(f"was-header-{sheet}", str(row)) != str(row)}
    columns = [column for column in columns if column[0] not in moved]
    comma = {"comma": True, "point": False}.get(query.get("decimals", ""))
    return Choices(tuple(columns), tuple(header_rows), tuple(sheets), comma)
