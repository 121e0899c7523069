"""The table of a spreadsheet question, as a part of the question form."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from notebooks_app.models import Question
from progressive.limits import UPLOAD_BYTES
from progressive.spreadsheets import BadTable, Table, read_table, read_table_file
from tutor.pages.forms import LongText


class TableFields(forms.Form):
    """A file's cells go into the text box, so that an error elsewhere loses nothing."""

    is_spreadsheet = forms.BooleanField(
        label=_("This is a spreadsheet question"),
        help_text=_("Its answer is a formula, such as =SUM(B2:B6)."),
        required=False,
    )
    # The mark that the box was filled with, which stays when the question moves to another notebook.
    table_comma = forms.BooleanField(required=False, widget=forms.HiddenInput)
    table_file = forms.FileField(label=_("Or take it from a CSV or XLSX file"), required=False)
    table = LongText(
        label=_("Table"),
        help_text=_("Paste cells from a spreadsheet, or type rows with commas. The first line is row 1."),
        limit=UPLOAD_BYTES,
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "class": "code", "wrap": "off", "spellcheck": "false"}),
    )

    @staticmethod
    def initial_table(question: Question) -> dict[str, Any]:
        comma = question.notebook.decimal_comma
        return {
            "is_spreadsheet": question.is_spreadsheet,
            "table_comma": comma,
            "table": (question.table or Table()).as_text(decimal_comma=comma),
        }

    def clean_table_file(self) -> Table | None:
        upload, comma = self.cleaned_data["table_file"], self.cleaned_data["table_comma"]
        if not (upload and self.cleaned_data["is_spreadsheet"]):
            return None
        try:
            table = read_table_file(upload.read(UPLOAD_BYTES + 1), decimal_comma=comma)
        except BadTable as problem:
            raise forms.ValidationError(f"{upload.name}: {problem}") from None
        self.data = {**dict(self.data.items()), "table": table.as_text(decimal_comma=comma)}
        return table

    def clean_table(self) -> Table | None:
        data = self.cleaned_data
        if not data["is_spreadsheet"]:
            return None
        try:
            return data.get("table_file") or read_table(data["table"], decimal_comma=data["table_comma"])
        except BadTable as problem:
            raise forms.ValidationError(str(problem)) from None

    @property
    def given_table(self) -> Table | None:
        """Empty where it cannot be read."""
        data = self.cleaned_data
        return (data.get("table") or Table()) if data["is_spreadsheet"] else None
