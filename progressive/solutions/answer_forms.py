"""Writes the answer in the form of the key, or else in the form that the question asks for."""

import re
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

from progressive.marking import Form
from progressive.program.execution import Value
from progressive.solutions.numerals import number_of, numerals_in, places_of
from progressive.solutions.script import Basis


class AnswerForm(StrEnum):
    """Each value follows "Write it"."""

    MIXED = "as a mixed number"
    FRACTION = "as a fraction"
    STANDARD = "in standard form"
    PERCENTAGE = "as a percentage"


_IN_KEY = {
    AnswerForm.MIXED: r"\d +\d+/\d|\d ?[¼-¾⅐-⅞]|\d ?\\[dt]?frac",
    AnswerForm.FRACTION: r"\d ?[/⁄] ?\d|[¼-¾⅐-⅞]|\\[dt]?frac",
    AnswerForm.STANDARD: r"\d ?(?:[x×*·]|\\times|\\cdot) ?10 ?[\^⁻⁰¹²³⁴-⁹]",
}
_IN_QUESTION = {
    AnswerForm.MIXED: r"\b(?:as|to|into) a mixed number",
    AnswerForm.FRACTION: r"\b(?:as|to|into) an? (?:\w+ )?fraction|\bwhat fraction"
    r"|(?:lowest|simplest) (?:terms|form)",
    AnswerForm.STANDARD: r"\b(?:give|write|express|leave|convert)\b[^?]*\b(?:in|into|to) "
    r"(?:standard (?:index )?form|scientific notation)\W*$",
}
_REQUIRED = {Form.LOWEST_TERMS: AnswerForm.FRACTION, Form.STANDARD_FORM: AnswerForm.STANDARD}


def form_of(basis: Basis) -> AnswerForm | None:
    """None where the answer is not one plain number, or is right as the program gives it."""
    number = number_of(basis.answer)
    if not number or basis.answer is None or "=" in basis.answer.text or basis.table is not None:
        return None
    if "%" in basis.key:
        written = [n.value for n in numerals_in(basis.key, decimal_comma=basis.marking.decimal_comma)]
        return AnswerForm.PERCENTAGE if written == [abs(number) * 100] else None
    text, patterns = (basis.key, _IN_KEY) if basis.key.strip() else (basis.question, _IN_QUESTION)
    form = next((form for form, pattern in patterns.items() if re.search(pattern, text, re.IGNORECASE)), None)
    if not form and basis.marking.required_form:
        form = _REQUIRED.get(basis.marking.required_form)
    if form is AnswerForm.STANDARD:
        return (
            form if places_of(number) is not None and (basis.answer.exact or basis.marking.rounds) else None
        )
    if not basis.answer.exact or number.denominator == 1:
        return None
    if form is AnswerForm.MIXED and abs(number) > 1:
        return form
    return AnswerForm.FRACTION if form and "/" not in basis.answer.text else None


def answer_as_asked(basis: Basis) -> Value | None:
    """A percentage comes without its sign, which the final sentence has as its unit."""
    form, number = form_of(basis), number_of(basis.answer)
    if form is None or number is None or basis.answer is None:
        return basis.answer
    sign, size = "-" * (number < 0), abs(number)
    if form is AnswerForm.PERCENTAGE:
        text = latex = f"{_decimal(size * 100):f}"
    elif form is AnswerForm.STANDARD:
        digits = _decimal(size)
        figures = basis.marking.significant_figures or len(f"{digits:f}".replace(".", "").strip("0"))
        mantissa, power = f"{digits:.{figures - 1}e}".split("e")
        text, latex = f"{mantissa} × 10^{int(power)}", rf"{mantissa} \times 10^{{{int(power)}}}"
    else:
        whole, part = divmod(size, 1) if form is AnswerForm.MIXED else (0, size)
        text = f"{whole or ''} {part}".strip()
        latex = rf"{whole or ''}\frac{{{part.numerator}}}{{{part.denominator}}}"
    return Value(sign + text, basis.answer.exact, sign + latex)


def _decimal(value: Fraction) -> Decimal:
    places = places_of(value) or 0
    return Decimal(f"{value * 10**places}e-{places}")
