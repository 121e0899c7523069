"""How forms look, and the fields that several apps share."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import QueryDict
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal


class Renderer(TemplatesSetting):
    form_template_name = "pages/form.html"
    field_template_name = "pages/field.html"


class LongText(forms.CharField):
    """Text with a limit. It sets no `maxlength`, with which a browser would silently cut what is pasted."""

    widget = forms.Textarea

    def __init__(self, *, limit: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.limit = limit

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def validate(self, value: str) -> None:
        super().validate(value)
        if len(value) > self.limit:
            raise forms.ValidationError(
                _("This has %(length)s characters, and the limit is %(limit)s. Shorten it and try again.")
                % {"length": f"{len(value):,}", "limit": f"{self.limit:,}"}
            )


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a form that has no page to show errors on: its first error is a refusal."""
    if not form.is_valid():
        raise Refusal(str(next(iter(form.errors.values()))[0]))
    return form.cleaned_data


def number_in(query: QueryDict, name: str) -> int:
    """A page number or an id from the address; 0 where there is none."""
    text = query.get(name) or ""
    return int(text) if text.isdecimal() and len(text) < 19 else 0


@cache
def time_zones() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone)
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *places]]
