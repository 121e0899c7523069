"""Mark a typed answer against a key."""

from fractions import Fraction

from progressive.marking.settings import DEFAULTS, MarkingSettings, check_precision
from progressive.marking.verdicts import Mark, Reading, Unreadable, Verdict
from progressive.program.execution import Value


def _number(text: str) -> Fraction:
    try:
        return Fraction(text.strip().lstrip("$").replace(",", ""))
    except (ValueError, ZeroDivisionError):
        raise Unreadable("Type a number.") from None


def mark(expected: str, given: str, settings: MarkingSettings = DEFAULTS, *, question: str = "") -> Mark:
    try:
        same = _number(expected) == _number(given)
    except Unreadable as error:
        return Mark(Verdict.UNREADABLE, error.message, error.position)
    return Mark(Verdict.CORRECT if same else Verdict.INCORRECT)


def read_answer(text: str, settings: MarkingSettings = DEFAULTS) -> Reading:
    try:
        return Reading(str(_number(text)))
    except Unreadable as error:
        return Reading(problem=error.message, position=error.position)


def check_settings(settings: MarkingSettings) -> dict[str, str]:
    return check_precision(settings)


def round_result(value: Value, settings: MarkingSettings) -> Value:
    return value


def mark_result(
    expected: str, value: Value, settings: MarkingSettings = DEFAULTS, *, question: str = ""
) -> Mark:
    return mark(expected, value.text, settings, question=question)
