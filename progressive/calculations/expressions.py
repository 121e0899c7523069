"""Parse a run of tokens, and compute it: exactly where the value is rational, and in bounded time."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from progressive.calculations.measures import PERCENT
from progressive.calculations.tokens import Sort, Token

Number = Fraction | float
Dimensions = frozenset[tuple[str, int]]

_MOST_TOKENS = 150
_MOST_BITS = 4_000
_BINDING = {"r": 1, "above": 2, "below": 2, ":": 2, "+": 3, "-": 3, "of": 4, "*": 5, "÷": 5, "/": 5, "^": 8}
_SIGN, _TIGHT_FRACTION, _TOUCHING = 5, 6, 6
_BACKWARDS = {"above": "+", "below": "-"}  # 3 less than 10
_ANGLES = {"sin": math.sin, "cos": math.cos, "tan": math.tan}


class Undecided(Exception):
    """This cannot be read or computed, so nothing is known about it."""


@dataclass(frozen=True)
class Expression:
    """`operator` is empty for a number or a letter, which is then `token`."""

    operator: str
    parts: tuple["Expression", ...] = ()
    token: Token | None = None

    def walk(self) -> Iterator["Expression"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def numbers(self) -> list[Token]:
        return [e.token for e in self.walk() if e.token and e.token.sort is Sort.NUMBER]

    @property
    def letters(self) -> frozenset[str]:
        return frozenset(e.token.text for e in self.walk() if e.token and e.token.sort is Sort.LETTER) - {"π"}

    @property
    def operators(self) -> frozenset[str]:
        return frozenset(e.operator for e in self.walk()) - {"", "negative", "group"}

    @property
    def lone(self) -> Token | None:
        """The number, where this is nothing more than one number and its sign."""
        return None if self.operators else next(iter(self.numbers), None)

    @property
    def is_fraction(self) -> bool:
        if self.operator in ("negative", "group"):
            return self.parts[0].is_fraction
        return self.operator in ("/", "frac") and all(part.lone for part in self.parts)


@dataclass(frozen=True)
class Reading:
    """One way to take what writing leaves open."""

    units: bool = False
    percent: bool = True
    percent_of_left: bool = False  # 80 + 10% is 88
    ratios: bool = False
    radians: bool = False
    pi: Number = math.pi
    letters: Mapping[str, Number] = field(default_factory=dict)


PLAIN = Reading()


def parse(tokens: Sequence[Token]) -> Expression | None:
    if len(tokens) > _MOST_TOKENS:
        return None
    parser = _Parser(tokens)
    try:
        expression = parser.expression(0)
    except Undecided:
        return None
    return None if parser.waiting else expression


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.waiting = list(reversed(tokens))

    def expression(self, floor: int) -> Expression:
        left = self._operand()
        while self.waiting and (token := self.waiting[-1]).sort is not Sort.CLOSE:
            if token.sort is Sort.SUFFIX:
                self.waiting.pop()
                power = Expression("", token=Token(Sort.NUMBER, "", token.start, token.end, token.value))
                left = Expression(token.text, (left, power) if token.text == "^" else (left,))
                continue
            explicit = token.sort is Sort.OPERATOR
            binding = self._binding(token, left) if explicit else _TOUCHING
            if binding <= floor:
                break
            if explicit:
                self.waiting.pop()
            right = self.expression(binding - (token.text == "^"))
            if token.text in _BACKWARDS:
                left = Expression(_BACKWARDS[token.text], (right, left))
            else:
                left = Expression(token.text if explicit else "*", (left, right))
        return left

    def _binding(self, token: Token, left: Expression) -> int:
        """6 ÷ 1/2 is twelve, and 6 / 1/2 too: a slash without spaces binds first."""
        if token.text not in _BINDING:
            raise Undecided
        is_tight = token.text == "/" and len(self.waiting) > 1 and self.waiting[-2].start == token.end
        return _TIGHT_FRACTION if is_tight and left.lone else _BINDING[token.text]

    def _operand(self) -> Expression:
        if not self.waiting:
            raise Undecided
        token = self.waiting.pop()
        if token.sort in (Sort.NUMBER, Sort.LETTER):
            return Expression("", token=token)
        if token.text == "-":
            return Expression("negative", (self.expression(_SIGN + 1),))
        if token.sort is Sort.OPEN:
            inner = self.expression(0)
            if not self.waiting:
                raise Undecided
            self.waiting.pop()
            return inner if token.text == "{" else Expression("group", (inner,))
        if token.sort is not Sort.FUNCTION:
            raise Undecided
        if token.text == "frac":
            return Expression("frac", (self._operand(), self._operand()))
        argument = self._operand()
        has_brace = self.waiting and self.waiting[-1].text == "{"
        if token.text == "sqrt" and argument.operator == "group" and has_brace:  # \sqrt[3]{8}
            return Expression("root", (self._operand(), argument))
        return Expression(token.text, (argument,))


def value_of(expression: Expression, reading: Reading = PLAIN) -> Number:
    return quantity_of(expression, reading)[0]


def quantity_of(expression: Expression, reading: Reading) -> tuple[Number, Dimensions]:
    """Raises `Undecided`. There are dimensions only where the reading heeds units."""
    if expression.token:
        return _leaf(expression.token, reading)
    values, dimensions = zip(*(quantity_of(part, reading) for part in expression.parts), strict=True)
    operator, last = expression.operator, expression.parts[-1].lone
    try:
        if operator in "+-" and reading.percent_of_left and last and PERCENT in last.measures:
            values = (values[0], values[0] * values[1])
        value = _apply(operator, values, reading)
    except (ArithmeticError, ValueError) as error:
        raise Undecided from error
    if _bits(value) > _MOST_BITS:
        raise Undecided
    return value, _dimensions(operator, dimensions, values[-1]) if any(dimensions) else frozenset()


def close(first: Number, second: Number) -> bool:
    """Exactly equal, or equal as far as floating point tells where a root or π came in."""
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return first == second
    first, second = Fraction(first), Fraction(second)
    return abs(first - second) * 10**11 <= max(abs(first), abs(second), Fraction(1, 100))


def _leaf(token: Token, reading: Reading) -> tuple[Number, Dimensions]:
    if token.sort is Sort.LETTER:
        if token.text != "π" and token.text not in reading.letters:
            raise Undecided
        return reading.letters.get(token.text, reading.pi), frozenset()
    if reading.ratios and token.as_ratio is not None:
        return token.as_ratio, frozenset()
    value, dimensions = token.value, frozenset[tuple[str, int]]()
    for measure in token.measures:
        if reading.percent if measure == PERCENT else reading.units:
            value *= measure.size
            if measure.family and measure.family != "angle":
                dimensions = _combined(dimensions, frozenset({(measure.family, measure.power)}), 1)
    return value, dimensions


def _apply(operator: str, values: Sequence[Number], reading: Reading) -> Number:
    first, last = values[0], values[-1]
    match operator:
        case "group":
            return first
        case "negative":
            return -first
        case "twice":
            return 2 * first
        case "+":
            return first + last
        case "-":
            return first - last
        case "*" | "of":
            return first * last
        case "/" | "÷" | ":" | "frac":
            return first / last
        case "^":
            return _power(first, last)
        case "sqrt" | "cbrt" | "root":
            return _power(first, 1 / {"sqrt": Fraction(2), "cbrt": Fraction(3)}.get(operator, last))
        case "!" if first == int(first) and first < 400:
            return Fraction(math.factorial(int(first)))
        case "ln" | "log":
            return math.log(first) if operator == "ln" else math.log10(first)
        case "sin" | "cos" | "tan":
            return _ANGLES[operator](first if reading.radians else math.radians(first))
    raise Undecided


def _power(base: Number, exponent: Number) -> Number:
    if abs(Fraction(exponent)) * _bits(base) > _MOST_BITS:
        raise Undecided
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return base**exponent.numerator
    if base < 0 and isinstance(exponent, Fraction) and exponent.denominator % 2:
        return _power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    return math.pow(base, exponent)


def _bits(value: Number) -> int:
    if isinstance(value, float):
        return 1 if math.isfinite(value) else _MOST_BITS + 1
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _dimensions(operator: str, parts: Sequence[Dimensions], last: Number) -> Dimensions:
    if operator in ("*", "of", "/", "÷", ":", "frac"):
        return _combined(parts[0], parts[1], 1 if operator in ("*", "of") else -1)
    if operator == "^" and last == int(last):
        return _combined(frozenset(), parts[0], int(last))
    if operator in ("+", "-", "group", "negative", "twice") and parts[0] == parts[-1]:
        return parts[0]
    raise Undecided


def _combined(first: Dimensions, second: Dimensions, times: int) -> Dimensions:
    powers = dict(first)
    for family, power in second:
        powers[family] = powers.get(family, 0) + power * times
    return frozenset(item for item in powers.items() if item[1])
