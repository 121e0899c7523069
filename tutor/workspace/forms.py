from dataclasses import replace
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext_lazy as _

from notebooks_app.drafts import Draft
from notebooks_app.models import Notebook, Question
from progressive import limits
from progressive.marking import Form, MarkingSettings, check_settings
from progressive.sheet_questions import fault_in_key, stored_key
from progressive.teacher_checks import problems_with
from tutor.pages.forms import LongText
from tutor.workspace.check_forms import CheckFields
from tutor.workspace.statuses import Standing
from tutor.workspace.table_forms import TableFields

_TAG_CHARS = 50
_MOST_TAGS = _MOST_OTHER_ANSWERS = 20
_FORMS = {
    "": _("Any form"),
    Form.LOWEST_TERMS.value: _("Lowest terms"),
    Form.FACTORISED.value: _("Factorised"),
    Form.EXPANDED.value: _("Expanded"),
    Form.EXACT.value: _("Exact (no rounded decimals)"),
    Form.STANDARD_FORM.value: _("Standard form"),
}


class NotebookForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200, widget=forms.TextInput({"autofocus": True}))
    decimal_comma = forms.BooleanField(
        label=_("Answers use a decimal comma"),
        help_text=_("3,5 then means three and a half, in keys and in typed answers."),
        required=False,
    )


class QuestionForm(CheckFields, TableFields):
    stem = LongText(
        label=_("Opening (optional)"),
        help_text=_("What all the parts of this question share. A change here changes it for each of them."),
        limit=limits.QUESTION_CHARS,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    text = LongText(
        label=_("Question"),
        help_text=_(
            "Markdown works. Put maths between dollar signs, as in $x^2 + 1$. Prices such as $5 stay text."
        ),
        limit=limits.QUESTION_CHARS,
        widget=forms.Textarea({"rows": 5, "autofocus": True}),
    )
    key = LongText(
        label=_("Key (optional)"),
        help_text=_("The right answer. It judges the model's answers for you, and the model never sees it."),
        limit=limits.ANSWER_CHARS,
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    by_hand = forms.BooleanField(
        label=_("This is a proof or a construction"),
        help_text=_("Solve all passes over it, and you write its solution by hand."),
        required=False,
    )
    tags = forms.CharField(label=_("Tags"), help_text=_("Separate them with commas."), required=False)
    notebook = forms.ModelChoiceField(Notebook.objects.none(), label=_("Notebook"), empty_label=None)

    rounding_from_text = forms.BooleanField(label=_("Round as the question's text asks"), required=False)
    decimal_places = forms.IntegerField(label=_("Decimal places"), required=False)
    significant_figures = forms.IntegerField(label=_("Significant figures"), required=False)
    tolerance = forms.CharField(
        label=_("Tolerance"), help_text=_("Such as 0.01, 2% or 3 s.f."), required=False, max_length=50
    )
    required_unit = forms.CharField(
        label=_("Required unit"), help_text=_("Such as cm or km/h."), required=False, max_length=50
    )
    required_form = forms.ChoiceField(label=_("Required form"), choices=_FORMS.items(), required=False)
    other_answers = LongText(
        label=_("Other accepted answers"),
        help_text=_("One on each line."),
        limit=limits.QUESTION_CHARS,
        required=False,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false"}),
    )
    try_answer = forms.CharField(
        label=_("Try an answer"),
        help_text=_("Type what a student might, to see how it is marked. This is not saved."),
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false", "data-no-submit": True}),
    )

    key_holds = forms.BooleanField(label=_("The key is still right"), required=False)
    edited = forms.IntegerField(required=False, widget=forms.HiddenInput)
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)

    MARKING_FIELDS = ("decimal_places", "significant_figures", "tolerance", "required_unit")

    def __init__(
        self,
        data: QueryDict | None,
        notebooks: QuerySet[Notebook],
        initial: dict[str, Any],
        files: "MultiValueDict[str, UploadedFile[bytes]] | None" = None,
    ) -> None:
        super().__init__(data, files, initial=initial)
        notebook = self.fields["notebook"]
        assert isinstance(notebook, forms.ModelChoiceField)
        notebook.queryset = notebooks
        if part := initial.get("part"):
            self.fields["text"].label = _("Part (%s)") % part
        elif initial:
            del self.fields["stem"]

    @classmethod
    def initial_from(cls, question: Question) -> dict[str, Any]:
        marking = question.marking_settings
        return {
            "text": question.own_text,
            "stem": question.stem,
            "part": question.part,
            "by_hand": question.by_hand,
            **cls.initial_checks(question.teacher_checks),
            **cls.initial_table(question),
            "key": question.key or question.old_key,
            "edited": question.pk,
            "version": question.version,
            "notebook": question.notebook_id,
            "tags": ", ".join(tag.name for tag in question.tags.all()) if question.pk else "",
            "rounding_from_text": question.rounding_from_text,
            "required_form": marking.required_form or "",
            "other_answers": "\n".join(marking.other_answers),
            **{name: getattr(marking, name) for name in cls.MARKING_FIELDS},
        }

    @property
    def shows_marking(self) -> bool:
        names = (*self.MARKING_FIELDS, "required_form", "other_answers")
        return any(self[name].value() not in {None, ""} for name in names)

    def clean_tags(self) -> tuple[str, ...]:
        tags = tuple(filter(None, (" ".join(tag.split()) for tag in self.cleaned_data["tags"].split(","))))
        if len(tags) > _MOST_TAGS or any(len(tag) > _TAG_CHARS for tag in tags):
            raise forms.ValidationError(
                _("Use up to %(tags)s tags, of up to %(chars)s characters each.")
                % {"tags": _MOST_TAGS, "chars": _TAG_CHARS}
            )
        return tags

    def clean_other_answers(self) -> tuple[str, ...]:
        answers = tuple(filter(None, map(str.strip, self.cleaned_data["other_answers"].split("\n"))))
        if len(answers) > _MOST_OTHER_ANSWERS:
            raise forms.ValidationError(_("Give up to %s other answers.") % _MOST_OTHER_ANSWERS)
        return answers

    def clean(self) -> dict[str, Any]:
        notebook = self.cleaned_data.get("notebook")
        settings = replace(self.draft.marking, decimal_comma=bool(notebook and notebook.decimal_comma))
        for name, problem in check_settings(settings).items():
            self.add_error(name, problem)
        for name, problem in problems_with(self.checks, self.draft.whole_text, settings).items():
            self.add_error(name, problem)
        if len(self.draft.whole_text) > limits.QUESTION_CHARS:
            most = f"{limits.QUESTION_CHARS:,}"
            self.add_error("text", _("A part and its opening can have %s characters together.") % most)
        key, table = self.draft.key, self.given_table
        if key and "table" not in self.errors and (problem := fault_in_key(key, settings, table)):
            lead = _("This key cannot be read. %s") if table is None else _("This key cannot be used. %s")
            self.add_error("key", lead % problem)
        return self.cleaned_data

    @property
    def draft(self) -> Draft:
        """From the fields that are valid, so that a half-filled form can be previewed."""
        data = self.cleaned_data
        marking = MarkingSettings(
            required_form=Form(data["required_form"]) if data.get("required_form") else None,
            **{name: data[name] for name in (*self.MARKING_FIELDS, "other_answers") if name in data},
        )
        return Draft(
            data.get("text", ""),
            stored_key(data.get("key", ""), self.given_table),
            marking,
            data["rounding_from_text"],
            data.get("tags", ()),
            stem=data.get("stem", ""),
            part=self.initial.get("part", ""),
            by_hand=data["by_hand"],
            checks=self.checks,
            table=self.given_table,
        )


class FilterForm(forms.Form):
    search = forms.CharField(required=False, max_length=500)
    tag = forms.CharField(required=False)
    status = forms.ChoiceField(required=False, choices=Standing.choices)


class MessageForm(forms.Form):
    message = LongText(limit=limits.MESSAGE_CHARS, error_messages={"required": _("Type something first.")})


class FollowUpForm(MessageForm):
    follow_up = forms.BooleanField(required=False)


class RejectForm(forms.Form):
    reason = LongText(limit=limits.MESSAGE_CHARS, required=False)


class StepForm(forms.Form):
    words = LongText(limit=limits.STEP_CHARS, error_messages={"required": _("Say what this step should do.")})


class ProgramForm(forms.Form):
    program = LongText(limit=limits.PROGRAM_CHARS, error_messages={"required": _("Type a program first.")})


class FormulaForm(forms.Form):
    formula = LongText(limit=limits.FORMULA_CHARS, error_messages={"required": _("Type a formula first.")})


class NoteForm(forms.Form):
    base = LongText(limit=limits.NOTE_CHARS, required=False, strip=False)
    text = LongText(limit=limits.NOTE_CHARS, required=False, strip=False)


class MoveForm(forms.Form):
    target = forms.IntegerField()
