from collections.abc import Iterable, Mapping

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.pages.forms import time_zones
from tutor.usage.models import SchoolCaps

_MOST_TOKENS = 10**12


class CapsForm(forms.Form):
    school = forms.IntegerField(
        label=_("For the whole school"), min_value=0, max_value=_MOST_TOKENS, required=False
    )
    each_teacher = forms.IntegerField(
        label=_("For each teacher, with their classes"), min_value=0, max_value=_MOST_TOKENS, required=False
    )
    time_zone = forms.ChoiceField(label=_("A new day starts at midnight in"), choices=time_zones)

    def __init__(
        self, data: QueryDict | None, caps: SchoolCaps, teachers: Iterable[User], special: Mapping[int, int]
    ) -> None:
        super().__init__(data, initial={name: getattr(caps, name) for name in self.base_fields})
        self._names = {}
        for teacher in teachers:
            name = self._names[teacher.pk] = f"teacher-{teacher.pk}"
            self.fields[name] = forms.IntegerField(
                label=teacher.name,
                initial=special.get(teacher.pk),
                min_value=0,
                max_value=_MOST_TOKENS,
                required=False,
            )

    @property
    def teacher_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._names.values()]

    @property
    def caps(self) -> SchoolCaps:
        return SchoolCaps(**{name: self.cleaned_data[name] for name in self.base_fields})

    @property
    def teacher_caps(self) -> dict[int, int | None]:
        return {teacher_id: self.cleaned_data[name] for teacher_id, name in self._names.items()}
