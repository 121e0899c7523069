from datetime import datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from notebooks_app.models import Question
from progressive import limits
from progressive.marking import Verdict
from tutor.classroom.actions.assignments import Plan
from tutor.classroom.models import Assignment, Classroom
from tutor.pages.forms import LongText

MOST_QUESTIONS = 100
_MOST_TRIES = 20
_END_OF_DAY = time(23, 59)
_FURTHEST_DUE = timedelta(days=3 * 366)


def ids_in(data: QueryDict, name: str) -> list[int]:
    """In the order given, each once."""
    return list(
        dict.fromkeys(int(each) for each in data.getlist(name) if each.isdecimal() and len(each) < 19)
    )


def in_order(questions: QuerySet[Question], ids: list[int]) -> list[Question]:
    found = questions.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


class AssignmentForm(forms.Form):
    """The questions come as `question`, in order, from the picker beside these fields."""

    title = forms.CharField(label=_("Title"), max_length=200)
    classes = forms.ModelMultipleChoiceField(
        Classroom.objects.none(),
        label=_("Classes"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one class.")},
    )
    due_date = forms.DateField(
        label=_("Due date (optional)"),
        help_text=_("Later answers are still marked, and shown to you as late."),
        required=False,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )
    due_time = forms.TimeField(
        label=_("Time"),
        help_text=_("In the class's time zone. Empty means the end of the day."),
        required=False,
        widget=forms.TimeInput({"type": "time"}, format="%H:%M"),
    )
    opens = forms.ChoiceField(
        label=_("The worked solution opens"),
        help_text=_("Hints are always there. Whichever you choose, you can open the solutions sooner."),
        choices=Assignment.Opens.choices,
        initial=Assignment.Opens.AFTER_TRIES,
        widget=forms.RadioSelect,
    )
    tries_to_open = forms.IntegerField(
        label=_("Number of tries"),
        help_text=_("A right answer opens it too."),
        initial=Plan.tries_to_open,
        min_value=1,
        max_value=_MOST_TRIES,
        required=False,
    )
    own_numbers = forms.BooleanField(
        label=_("Give each student different numbers"),
        help_text=_(
            "For questions with “Another like this” turned on. Work already begun keeps its numbers."
        ),
        required=False,
    )

    def __init__(
        self,
        data: QueryDict | None,
        questions: QuerySet[Question],
        classes: QuerySet[Classroom],
        initial: dict[str, Any],
        assignment: Assignment | None = None,
    ) -> None:
        super().__init__(data, initial=initial)
        self.assignment = assignment
        self.wanted = ids_in(data, "question") if data else initial.get("questions", [])
        self.chosen = in_order(questions, self.wanted)
        field = self.fields["classes"]
        assert isinstance(field, forms.ModelMultipleChoiceField)
        field.queryset = classes
        if assignment:
            del self.fields["classes"]

    @staticmethod
    def initial_from(assignment: Assignment) -> dict[str, Any]:
        due = assignment.due and assignment.due.astimezone(assignment.classroom.zone)
        return {
            **{
                name: getattr(assignment, name) for name in ("title", "opens", "tries_to_open", "own_numbers")
            },
            "due_date": due and due.date(),
            "due_time": due.time() if due and due.time() != _END_OF_DAY else None,
        }

    @property
    def due(self) -> datetime | None:
        day, hour = self.cleaned_data.get("due_date"), self.cleaned_data.get("due_time")
        return day and datetime.combine(day, _END_OF_DAY if hour is None else hour)

    @property
    def plan(self) -> Plan:
        data = self.cleaned_data
        tries = data["tries_to_open"] or Plan.tries_to_open
        return Plan(data["title"], self.chosen, self.due, data["opens"], tries, data["own_numbers"])

    def clean(self) -> dict[str, Any]:
        self._check_questions()
        self._check_due()
        opens, tries = self.cleaned_data.get("opens"), self.cleaned_data.get("tries_to_open", 1)
        if opens == Assignment.Opens.AFTER_TRIES and tries is None:
            self.add_error("tries_to_open", _("Say after how many tries the solution opens."))
        return self.cleaned_data

    def _check_questions(self) -> None:
        if len(self.chosen) < len(self.wanted):
            self.add_error(
                None,
                _("A question that you chose is no longer verified, and is off the list. Save again."),
            )
        elif not self.chosen:
            self.add_error(None, _("Choose at least one question."))
        elif len(self.chosen) > MOST_QUESTIONS:
            self.add_error(None, _("An assignment holds up to %s questions. Untick some.") % MOST_QUESTIONS)

    def _check_due(self) -> None:
        data = self.cleaned_data
        if "due_date" not in data:
            return
        if self.due is None:
            if data.get("opens") == Assignment.Opens.AFTER_DUE:
                self.add_error("due_date", _("Choose the day on which it is due."))
            elif data.get("due_time") is not None:
                self.add_error("due_date", _("Choose the day on which it is due, or clear the time too."))
            return
        now = timezone.now()
        classes = [self.assignment.classroom] if self.assignment else data.get("classes", [])
        moments = {self.due.replace(tzinfo=classroom.zone) for classroom in classes}
        # An assignment that exists may be given a past date, which ends it.
        earliest = now - _FURTHEST_DUE if self.assignment else now
        if any(moment < earliest for moment in moments):
            self.add_error("due_date", _("This time has passed. Choose a later one, or none."))
        elif any(moment > now + _FURTHEST_DUE for moment in moments):
            self.add_error("due_date", _("This is more than three years away. Check the year."))


class OverrideForm(forms.Form):
    override = forms.ChoiceField(
        choices=[(v, v) for v in (Verdict.CORRECT, Verdict.INCORRECT)], required=False
    )
    comment = LongText(limit=limits.ANSWER_CHARS, required=False)


class KeyForm(forms.Form):
    key = LongText(limit=limits.ANSWER_CHARS, error_messages={"required": _("Type the corrected key first.")})
    version = forms.IntegerField()
