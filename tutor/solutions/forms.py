import json
from fractions import Fraction
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from progressive.solutions.numerals import Numeral, decimal_text, numerals_in
from progressive.solutions.script import Script, ScriptStep
from progressive.solutions.variants import Number, Range, VariantSettings
from progressive.solutions.variants.ranges import choices_for


def as_typed(script: Script) -> dict[str, object]:
    """What the editor holds of a script."""
    return {
        "steps": [step.words for step in script.steps],
        "conclusion": script.conclusion,
        "hints": script.hints,
    }


class ScriptField(forms.Field):
    """Reads the JSON of `as_typed`. Which step of the trace a step shows is not the page's to say."""

    def to_python(self, value: Any) -> Script:
        try:
            match json.loads(value or ""):
                case {"steps": list(steps), "conclusion": conclusion, "hints": list(hints)}:
                    words = tuple(ScriptStep(_text(step)) for step in steps)
                    return Script(words, _text(conclusion), tuple(map(_text, hints)))
        except (ValueError, TypeError, RecursionError):
            pass
        raise forms.ValidationError(
            _("That could not be read. Copy what you have typed, and reload the page.")
        )


def _text(typed: object) -> str:
    if not isinstance(typed, str):
        raise TypeError
    return typed.encode("utf-8", "replace").decode("utf-8").replace("\0", "").replace("\r\n", "\n")


class WordingForm(forms.Form):
    footing = forms.CharField()
    base = ScriptField()
    script = ScriptField()


class PublishForm(forms.Form):
    revision = forms.IntegerField()


class VariantsForm(forms.Form):
    """Three fields for each number that can vary. A number that stands twice has them once."""

    on = forms.BooleanField(required=False)

    def __init__(
        self,
        data: QueryDict | None,
        numbers: list[Number],
        question: str,
        settings: VariantSettings,
        *,
        on: bool,
        decimal_comma: bool,
    ) -> None:
        super().__init__(data, initial={"on": on})
        self._question, self._decimal_comma = question, decimal_comma
        self._varying: list[Numeral] = []
        self.rows: list[dict[str, object]] = []
        stored = {(setting.start, setting.text): setting for setting in settings.ranges}
        for number in numbers:
            numeral, row = number.given.numeral, dict[str, object](given=number.given)
            if number.choices and any(numeral.value == other.value for other in self._varying):
                continue
            if number.choices:
                self._varying.append(numeral)
                setting = stored.get((numeral.start, numeral.text), Range(numeral.start, numeral.text))
                row["varies"] = self._add(
                    "varies", numeral, forms.BooleanField(required=False, initial=not setting.fixed)
                )
                row["low"] = self._add("low", numeral, self._end(setting.low, number.choices.low, numeral))
                row["high"] = self._add(
                    "high", numeral, self._end(setting.high, number.choices.high, numeral)
                )
            self.rows.append(row)

    def _add(self, name: str, numeral: Numeral, field: forms.Field) -> forms.BoundField:
        self.fields[f"{name}-{numeral.start}"] = field
        return self[f"{name}-{numeral.start}"]

    def _end(self, stored: str, usual: Fraction, numeral: Numeral) -> forms.Field:
        def written(value: Fraction) -> str:
            return numeral.rewritten(value, decimal_comma=self._decimal_comma)

        widget = forms.TextInput(
            {"placeholder": written(usual), "inputmode": "decimal", "autocomplete": "off"}
        )
        initial = stored and written(Fraction(stored))
        return forms.CharField(required=False, max_length=400, initial=initial, widget=widget)

    def clean(self) -> dict[str, Any]:
        ranges = []
        for numeral in self._varying:
            low, high = (self._number(f"{end}-{numeral.start}") for end in ("low", "high"))
            setting = Range(
                numeral.start, numeral.text, low, high, not self.cleaned_data[f"varies-{numeral.start}"]
            )
            if low and high and Fraction(low) > Fraction(high):
                self.add_error(f"high-{numeral.start}", _("This is less than the lowest. Swap the two."))
            elif (low or high) and not choices_for(numeral, self._question, setting).count:
                message = _("No number like %s lies in this range. Make it wider.") % numeral.text
                self.add_error(f"high-{numeral.start}", message)
            ranges.append(setting)
        return {**self.cleaned_data, "settings": VariantSettings(tuple(ranges))}

    def _number(self, name: str) -> str:
        typed = self.cleaned_data.get(name, "").strip("$£€% ")
        found = numerals_in(typed, decimal_comma=self._decimal_comma)
        if len(found) == 1 and found[0].text == typed and found[0].value > 0:
            return decimal_text(found[0].value)
        if self.cleaned_data.get(name):
            self.add_error(name, _("Write a number above zero, or leave this empty."))
        return ""
