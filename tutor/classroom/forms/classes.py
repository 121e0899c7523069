from django import forms
from django.contrib.auth import password_validation
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.accounts.passwords import SHORTEST_FOR_STUDENTS
from tutor.classroom import names
from tutor.classroom.models import Classroom
from tutor.classroom.selectors.classes import has_student_called, students_called, with_password
from tutor.pages.forms import time_zones

_MOST_DAILY_MESSAGES = 1000


class ClassForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, widget=forms.TextInput({"autofocus": True}))
    level = forms.CharField(
        label=_("Level (optional)"),
        help_text=_("In your own words, such as “Year 8, age 12 to 13”. The tutor explains at this level."),
        max_length=100,
        required=False,
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        help_text=_("For due dates, and for when a new day starts. Changing it leaves 23:59 at 23:59."),
        choices=time_zones,
    )
    daily_messages = forms.IntegerField(
        label=_("Messages to the tutor, for each student each day"),
        help_text=_("0 turns the chat off. Answers, hints and solutions never count."),
        min_value=0,
        max_value=_MOST_DAILY_MESSAGES,
    )
    own_questions_allowed = forms.BooleanField(
        label=_("Students may ask their own questions"),
        help_text=_("The model solves them, and its answer is labelled as not checked by a teacher."),
        required=False,
    )

    def __init__(self, data: QueryDict | None, classroom: Classroom) -> None:
        super().__init__(data, initial={name: getattr(classroom, name) for name in self.base_fields})


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=150)

    def clean_name(self) -> str:
        name = names.tidy(self.cleaned_data["name"])
        if not any(letter.isalnum() for letter in name):
            raise forms.ValidationError(_("Write the name with letters."))
        return name


class NewStudentForm(NameForm):
    name = forms.CharField(
        label=_("Your name"),
        help_text=_("As your teacher knows you."),
        max_length=150,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "name"}),
    )
    namesake = forms.BooleanField(
        label=_("I am a different person with a name like theirs"),
        help_text=_("Your teacher will have to let you in."),
        required=False,
    )
    password = forms.CharField(
        label=_("Choose a password"),
        help_text=_("At least %s characters. Two unrelated words work well.") % SHORTEST_FOR_STUDENTS,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )
    again = forms.CharField(
        label=_("Type it again"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    def __init__(self, data: QueryDict | None, classroom: Classroom) -> None:
        super().__init__(data)
        name, password = self.data.get("name", ""), self.data.get("password", "")
        is_in_doubt = bool(name) and has_student_called(classroom, name)
        if is_in_doubt and "namesake" not in self.data:
            is_in_doubt = with_password(students_called(classroom, name), password) is None
        if not is_in_doubt:
            del self.fields["namesake"]

    def clean_namesake(self) -> bool:
        if not self.cleaned_data["namesake"]:
            raise forms.ValidationError(
                _("The class has a name like this. If that is you, sign in instead. If not, tick the box.")
            )
        return True

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        name = self.cleaned_data.get("name", "")
        try:
            password_validation.validate_password(password, User(username=name, is_student=True))
        except forms.ValidationError as problems:
            first = problems.error_list[0]
            if first.code in {"password_too_common", "password_too_similar"}:
                raise forms.ValidationError(
                    _("That one is easy to guess. Try two unrelated words, and leave out your name.")
                ) from None
            raise first from None
        return password

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.data.get("password"):
            raise forms.ValidationError(_("The two passwords differ. Type the same one twice."))
        return again
