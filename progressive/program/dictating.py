"""A step whose calculation a teacher types out, as in "Flour for one person: 300 ÷ 4".

The computer writes that statement, since a small model often does something else than it is told.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from progressive.calculations.expressions import Expression, Undecided, parse
from progressive.calculations.measures import PERCENT
from progressive.calculations.phrases import interpret
from progressive.calculations.tokens import Sort, Token, tokenise

# The colon of a ratio or a time does not end a label, nor does the equals sign of an equation.
_LABELLED = re.compile(r"(?:(?P<label>.*?\S): |(?P<named>[^\W\d](?:[^\W\d]|[ '’])*)=)?(?P<sum>.+?)\.?")
# "Take away 9" and "- 9" go on from the step before.
_OPENING = re.compile(r"\s*[-−]?(?:[\d.(£$€√∛π¼-¾⅐-⅞]|sqrt\b|pi\b)")
_STATED_RESULT = re.compile(r"\s*=\s*[^\s=+*×÷]+(?: [^\W\d]+)?$")
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_OPERATORS = {
    "+": ("+", _SUM),
    "-": ("-", _SUM),
    **dict.fromkeys(("*", "of"), ("*", _PRODUCT)),
    **dict.fromkeys(("/", "÷", "frac"), ("/", _PRODUCT)),
    "^": ("**", _POWER),
}


@dataclass(frozen=True)
class Dictation:
    """`label` is empty where the teacher typed the calculation alone."""

    label: str
    code: str


def dictation_in(words: str, names: Mapping[Fraction, str], *, decimal_comma: bool) -> Dictation | None:
    """None unless the words end in a calculation with one reading. `names` has the earlier steps' values."""
    found = _LABELLED.fullmatch(words)
    if found is None or not _OPENING.match(found["sum"]):
        return None
    tokens = interpret(tokenise(_STATED_RESULT.sub("", found["sum"]), decimal_comma=decimal_comma))
    expression = parse(tokens)
    if expression is None or _needs_converting(expression):
        return None
    if expression.lone and (found["named"] or "=" in found["sum"]):
        return None
    try:
        code, _binding = _code(expression, names)
    except Undecided:
        return None
    return Dictation((found["label"] or found["named"] or "").strip(), code)


def _needs_converting(expression: Expression) -> bool:
    """As 2 kg + 300 g does."""
    units = {measure for number in expression.numbers for measure in number.measures if measure.family}
    return len(units) > len({measure.family for measure in units})


def _code(expression: Expression, names: Mapping[Fraction, str]) -> tuple[str, int]:
    """With how tightly it binds. Raises `Undecided`."""
    if expression.token:
        return _operand(expression.token, names)
    parts = [_code(part, names) for part in expression.parts]
    last = expression.parts[-1].lone
    match expression.operator:
        case "group":
            return parts[0]
        case "negative":
            return f"-{_bracketed(parts[0], _ATOM)}", _SUM
        case "sqrt" | "cbrt" as root:
            return f"Math.{root}({parts[0][0]})", _ATOM
        case "+" | "-" if last and PERCENT in last.measures:
            raise Undecided  # 80 + 10% may mean 88.
        case operator if operator in _OPERATORS:
            sign, binding = _OPERATORS[operator]
            left = _bracketed(parts[0], _ATOM if binding == _POWER else binding)
            return f"{left} {sign} {_bracketed(parts[1], binding + 1)}", binding
    raise Undecided


def _bracketed(part: tuple[str, int], least: int) -> str:
    code, binding = part
    return code if binding >= least else f"({code})"


def _operand(token: Token, names: Mapping[Fraction, str]) -> tuple[str, int]:
    if token.text == "π":
        return "Math.PI", _ATOM
    if token.sort is not Sort.NUMBER or token.as_ratio is not None or token.is_compound or token.goes_on:
        raise Undecided
    if token.label:
        raise Undecided  # "2 adults plus 3 children" may mean their tickets.
    value = token.value
    for measure in token.measures:
        value *= 1 if measure.family else measure.size
    if PERCENT in token.measures and value not in names:
        return f"{_bracketed(_number(value * 100, names), _PRODUCT)} / 100", _PRODUCT
    return _number(value, names)


def _number(value: Fraction, names: Mapping[Fraction, str]) -> tuple[str, int]:
    if value in names:
        return names[value], _ATOM
    if value.denominator == 1:
        return str(value), _ATOM
    if (decimal := Decimal(value.numerator) / value.denominator) == value:
        return f"{decimal:f}", _ATOM
    return f"{value.numerator} / {value.denominator}", _PRODUCT
