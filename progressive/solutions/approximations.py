"""How an answer is marked whose decimals never end, where nobody has said how to round it."""

import re
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context, Decimal

from progressive.marking import Form, MarkingSettings
from progressive.marking.questions import asks_for_exact_form
from progressive.marking.settings import KEY_FIGURES, UNROUNDED_FIGURES
from progressive.program.execution import Value

ANY_ROUNDING = "3 s.f."
_DECIMAL = re.compile(r"\d+\.\d+")
_CLOSED_FORM = re.compile(r"sqrt|(?<![a-z])(?:pi|ln|log|exp|e|a?(?:sin|cos|tan))\b|[π√]|\^\(-?\d+/\d+\)")
_MONEY = re.compile(r"[£€₹]|\$\d[\d,.]*(?=\s|$)(?![^$]*\S\$)|\b(?:dollars|euros|rupees|interest)\b")
_MOST_PLACES = 8
_NAME = re.compile(r"\w+ (?:=|[<>]=?) |(?<=[<=] )\w+(?= <)|\b(?:or|and)\b")


def marking_for(answer: Value | None, question: str, key: str, marking: MarkingSettings) -> MarkingSettings:
    """`marking`, with any correct rounding accepted if the key would otherwise be an unrounded number.

    That is so where there is no `key` and the `answer` stands in for it, or where the key copies its digits.
    """
    if answer is None or marking.rounds or marking.tolerance.strip():
        return marking
    if marking.required_form not in {None, Form.STANDARD_FORM} or asks_for_exact_form(question):
        return marking
    runs_on = _runs_on(answer.text, question)
    if answer.exact and not (runs_on or is_closed_form(answer.text)):
        return marking
    digits = _unrounded_numbers(f"{answer.text} {answer.decimal}")
    if key.strip():
        is_unrounded = bool(
            digits & _unrounded_numbers(key.replace(",", ".") if marking.decimal_comma else key)
        )
    else:
        is_unrounded = bool(digits) or runs_on or _is_numeric_closed_form(answer.text)
    return replace(marking, tolerance=ANY_ROUNDING) if is_unrounded else marking


def is_closed_form(text: str) -> bool:
    return bool(_CLOSED_FORM.search(text))


def as_key(answer: Value) -> str:
    """Its text, with no more of an approximation's digits than a calculator shows."""
    return answer.text if answer.exact else _DECIMAL.sub(lambda number: _shortened(number[0]), answer.text)


def _runs_on(text: str, question: str) -> bool:
    """Whether it is a decimal that ends, but that nobody would write out, as with compound interest."""
    if not _DECIMAL.fullmatch(text.removeprefix("-")):
        return False
    places = len(text.partition(".")[2])
    given = sum(map(len, re.findall(r"\d[.,](\d+)", question)))
    return places > given and places > (2 if _MONEY.search(question) else _MOST_PLACES)


def _is_numeric_closed_form(text: str) -> bool:
    """Such as `49*pi` or `x = 1 + sqrt(2)`, and not `sqrt(2)*x`."""
    return is_closed_form(text) and not re.search("[a-zA-Z]", _CLOSED_FORM.sub("", _NAME.sub("", text)))


def _unrounded_numbers(text: str) -> set[tuple[int, ...]]:
    """The first digits of each, which are the same in another unit or as a percentage."""
    numbers = (Decimal(number).as_tuple().digits for number in _DECIMAL.findall(text))
    return {digits[: UNROUNDED_FIGURES - 2] for digits in numbers if len(digits) >= UNROUNDED_FIGURES}


def _shortened(text: str) -> str:
    number = Decimal(text)
    figures = max(KEY_FIGURES, number.adjusted() + 2)
    return f"{Context(prec=figures, rounding=ROUND_HALF_UP).plus(number):f}"
