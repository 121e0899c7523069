"""A step whose calculation a teacher types out, as in "Flour for one person: 300 ÷ 4".

The computer writes that statement, since a small model often does something else than it is told.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from progressive.calculations.expressions import Expression, Undecided, close, parse, value_of
from progressive.calculations.measures import PERCENT
from progressive.calculations.phrases import interpret
from progressive.calculations.tokens import Sort, Token, tokenise

# The colon of a ratio or a time ends no label.
_END_OF_LABEL = re.compile(r"(?<=\S): |(?<=[^\s\d]):|=| is ")
_EQUATION = re.compile(r"[=+*×÷^]|\d[a-z]\b|\s[-−/]\s|^[^a-z]*$", re.IGNORECASE)
_ANSWER = re.compile(r"(?:the )?(?:final )?answer", re.IGNORECASE)
_ROUNDS = re.compile(r"round|nearest|\b(?:d\.?p|s\.?f|decimal|significant)\b", re.IGNORECASE)
_OPERATES = re.compile(
    r"\b(?:add|plus|subtract|minus|take|less|divide|share|multiply|times|root|square|cube|double|halve|half"
    r"|increase|decrease|reduce|convert|apply)\b|\b(?:by|of)$",
    re.IGNORECASE,
)
# "Take away 9" and "- 9" go on from the step before.
_OPENING = re.compile(r"\s*[-−]?(?:[\d.(£$€√∛π¼-¾⅐-⅞]|sqrt\b|pi\b)")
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

    @property
    def is_answer(self) -> bool:
        return bool(_ANSWER.fullmatch(self.label))


def dictation_in(words: str, names: Mapping[Fraction, str], *, decimal_comma: bool) -> Dictation | None:
    """None unless the words end in a calculation with one reading. `names` has the earlier steps' values."""
    for label, sign, text in _splits(words.removesuffix(".")):
        try:
            expression = _calculation(text, decimal_comma)
            if _ROUNDS.search(label) or (expression.lone and not _may_name_a_number(label, sign, text)):
                continue
            # A lone number corrects a given, and one that is typed twice may mean two things.
            uses = Counter(number.value for number in expression.numbers)
            stands_alone = expression.lone and not _ANSWER.fullmatch(label)
            known = {value: name for value, name in names.items() if uses[value] < 2 and not stands_alone}
            return Dictation(label, _code(expression, known)[0])
        except Undecided:
            continue
    return None


def _splits(words: str) -> Iterator[tuple[str, str, str]]:
    yield "", ":", words
    for found in _END_OF_LABEL.finditer(words):
        label, sign = words[: found.start()].strip(), found[0].strip()
        if sign == ":" or not (_EQUATION.search(label) or ":" in label):
            yield label, sign, words[found.end() :]


def _may_name_a_number(label: str, sign: str, text: str) -> bool:
    """As "Number of pens: 5" does. "Add the delivery: 5" and "Substitute x = 5" ask for more."""
    return sign == ":" and "=" not in text and not _OPERATES.search(label)


def _calculation(text: str, decimal_comma: bool) -> Expression:
    """A result may follow it, if that is true. Raises `Undecided`."""
    worked, _equals, stated = text.partition("=")
    expression = _read(worked, decimal_comma)
    if stated:
        result = _read(stated, decimal_comma)
        value = Fraction(value_of(expression))
        if result.lone and result.lone.places:
            value = round(value, result.lone.places)
        if not close(value, value_of(result)):
            raise Undecided
    return expression


def _read(text: str, decimal_comma: bool) -> Expression:
    tokens = interpret(tokenise(text, decimal_comma=decimal_comma))
    expression = parse(tokens)
    # Neither "2h 30" nor "0.(3)" is a product.
    touches = any(one.sort is other.sort is Sort.NUMBER for one, other in pairwise(tokens))
    if not (expression and _OPENING.match(text)) or touches or re.search(r"\.\d*\(", text):
        raise Undecided
    if _needs_converting(expression):
        raise Undecided
    return expression


def _needs_converting(expression: Expression) -> bool:
    """As 2 kg + 300 g does."""
    units = {measure for number in expression.numbers for measure in number.measures if measure.family}
    return len(units) > len({measure.family for measure in units})


def _code(expression: Expression, names: Mapping[Fraction, str]) -> tuple[str, int]:
    """With how tightly it binds. Raises `Undecided`."""
    if expression.token:
        return _operand(expression.token, names)
    parts = [_code(part, names) for part in expression.parts]
    if expression.operator == "^" and expression.parts[1].lone and value_of(expression.parts[1]) in (2, 3):
        parts[1] = _code(expression.parts[1], {})  # A square is no earlier step's 2.
    first, last = expression.parts[0].lone, expression.parts[-1].lone
    match expression.operator:
        case "group":
            return parts[0]
        case "negative":
            return f"-{_bracketed(parts[0], _ATOM)}", _SUM
        case "sqrt" | "cbrt" as root:
            return f"Math.{root}({parts[0][0]})", _ATOM
        case "+" | "-" if last and PERCENT in last.measures and not _is_share(first):
            raise Undecided  # 80 + 10% may mean 88.
        case operator if operator in _OPERATORS:
            sign, binding = _OPERATORS[operator]
            left = _bracketed(parts[0], _ATOM if binding == _POWER else binding)
            return f"{left} {sign} {_bracketed(parts[1], binding + 1)}", binding
    raise Undecided


def _is_share(number: Token | None) -> bool:
    return number is not None and (PERCENT in number.measures or number.value == 1)


def _bracketed(part: tuple[str, int], least: int) -> str:
    code, binding = part
    return code if binding >= least else f"({code})"


def _operand(token: Token, names: Mapping[Fraction, str]) -> tuple[str, int]:
    if token.text in ("π", "pi"):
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
