"""Whether two sides stand as their sign says. A statement is false only if every fair reading of it is."""

import operator
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from progressive.calculations.expressions import (
    PLAIN,
    Expression,
    Number,
    Reading,
    Undecided,
    close,
    quantity_of,
    value_of,
)
from progressive.calculations.measures import PERCENT
from progressive.calculations.tokens import Token
from progressive.marking.rounding import round_to, write_decimal

ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}

_HALF_A_DAY = 12 * 3600
_SCHOOL_PI = (Fraction("3.14"), Fraction("3.142"), Fraction(22, 7))
_SCALING = {"*", "/", "÷", "frac", ":"}
_SAMPLES = tuple(map(Fraction, ("17/7", "41/11", "131/13", "59/47")))


@dataclass(frozen=True)
class Judged:
    """`true_value` is what the working comes to, in the unit of the stated result."""

    holds: bool
    true_value: str = ""


def judge(left: Expression, sign: str, right: Expression, *, rounded: bool = False) -> Judged | None:
    """None where it cannot be decided. `rounded` says that the words around it speak of rounding."""
    if left.lone and not right.lone and sign not in ORDERS:
        left, right = right, left
    if sign == "≠":
        with suppress(Undecided):
            is_plain = not any(number.measures for number in left.numbers + right.numbers)
            return Judged(not close(value_of(left), value_of(right))) if is_plain else None
        return None
    if right.operator == "r":
        return _judge_remainder(left, right)
    if left.operator == "/" and left.parts[0].operator == "/":  # 14 / 1 / 4 may divide by a quarter
        top, middle = left.parts[0].parts
        other = Expression("÷", (top, Expression("÷", (middle, left.parts[1]))))
        if (judged := judge(other, sign, right, rounded=rounded)) and judged.holds:
            return judged
    failed = None
    for reading in _readings(left, right):
        with suppress(Undecided, OverflowError):
            (true, dimensions), (stated, others) = quantity_of(left, reading), quantity_of(right, reading)
            if dimensions != others:
                continue
            if sign in ORDERS:
                return Judged(ORDERS[sign](true, stated))
            is_time = not reading.ratios and any(n.as_ratio is not None for n in left.numbers + right.numbers)
            scale = _scale(right.lone, reading)
            # "5 pm - 6 pm is one hour" is a span, not a subtraction.
            if (is_time and (true == -stated or not (true - stated) % _HALF_A_DAY)) or _agrees(
                true / scale, stated / scale, right.lone, nearly=sign == "≈", rounded=rounded
            ):
                return Judged(True)
            is_clock = is_time and right.lone and right.lone.as_ratio is not None
            failed = failed or Judged(False, _clock(true) if is_clock else written(true / scale, right))
    return failed


def differences(left: Expression, right: Expression) -> list[tuple[Number, Number]]:
    """Both sides' values at a few awkward points. Raises `Undecided`."""
    letters = sorted(left.letters | right.letters)
    readings = [
        Reading(
            radians=True, letters={name: point + Fraction(n * n, 3) / point for n, name in enumerate(letters)}
        )
        for point in _SAMPLES
    ]
    return [(value_of(left, reading), value_of(right, reading)) for reading in readings]


def identical(left: Expression, right: Expression) -> bool:
    try:
        return all(close(*pair) for pair in differences(left, right))
    except Undecided:
        return False


def written(value: Number, like: Expression | None = None) -> str:
    """A whole number, a decimal that ends, a fraction, or else six decimal places."""
    exact = Fraction(value)
    if like and like.is_fraction and isinstance(value, Fraction):
        return str(value)
    for places in range(11):
        if close(round_to(exact, places), value):
            return write_decimal(exact, places)
    return str(value) if isinstance(value, Fraction) else write_decimal(exact, 6)


def _readings(left: Expression, right: Expression) -> Iterator[Reading]:
    numbers, operators = left.numbers + right.numbers, left.operators | right.operators
    if any(number.as_ratio is not None for number in numbers):
        if ":" not in operators:
            yield Reading(units=True)
        if not operators - {":", "/", "frac"}:
            yield Reading(ratios=True)
        return
    kinds = {number.measures for number in numbers} - {(), (PERCENT,)}
    if len(kinds) > 1 or any(not measure.family for kind in kinds for measure in kind):
        yield Reading(units=True)
        # "2 hours × 60 = 120 minutes" converts by hand, so its units are only labels.
        is_labelled_late = not any(number.measures for number in left.numbers)
        if not (operators & _SCALING or is_labelled_late) or (left.is_fraction and left.numbers[-1].measures):
            return
    if left.operator in ("+", "-") and (change := left.parts[1].lone) and PERCENT in change.measures:
        yield Reading(percent_of_left=True)
    yield PLAIN
    if kinds:
        yield Reading(units=True)
    if any(PERCENT in number.measures for number in numbers):
        says_percent = any(PERCENT in number.measures for number in right.numbers)
        in_points = not operators & _SCALING or any(n.value == 100 or n.measures for n in left.numbers)
        if says_percent and in_points and not left.lone:
            yield Reading(percent=False)
    if operators & {"sin", "cos", "tan"}:
        yield Reading(radians=True)
    if any(part.token and part.token.text == "π" for part in left.walk()):
        yield from (replace(PLAIN, pi=pi) for pi in _SCHOOL_PI)


def _scale(result: Token | None, reading: Reading) -> Number:
    return value_of(Expression("", token=replace(result, value=Fraction(1))), reading) or 1 if result else 1


def _agrees(true: Number, stated: Number, result: Token | None, *, nearly: bool, rounded: bool) -> bool:
    if close(true, stated):
        return True
    exact, gap = Fraction(true), abs(Fraction(true) - Fraction(stated))
    if result is None or result.places is None:
        return nearly and gap <= abs(exact) / 4
    places = result.places
    if result.goes_on and gap < Fraction(10) ** -places:
        return True
    is_rounding = close(round_to(exact, places), stated)
    if not (nearly or rounded):
        # 10 ÷ 3 = 3.33 is honest. 10 ÷ 3 = 3 and 0.5 × 0.5 = 0.3 are not.
        is_long = not close(round_to(exact, 2), true) and (places > 1 or not close(round_to(exact, 4), true))
        return is_rounding and is_long and (places > 0 or (isinstance(true, float) and abs(true) >= 100))
    if places:
        return is_rounding
    is_estimate = not result.value % 10 and gap <= abs(exact) / 6
    zeros = len(str(result.value)) - len(str(result.value).rstrip("0"))
    return is_rounding or is_estimate or round_to(exact, -zeros) == stated or (rounded and gap < 1)


def _judge_remainder(left: Expression, right: Expression) -> Judged | None:
    if left.operator not in ("/", "÷", ":", "frac"):
        return None
    try:
        dividend, divisor, quotient, remainder = map(value_of, left.parts + right.parts)
        whole, rest = divmod(dividend, divisor)
    except (Undecided, ArithmeticError):
        return None
    return Judged((whole, rest) == (quotient, remainder), f"{written(whole)} remainder {written(rest)}")


def _clock(seconds: Number) -> str:
    hours, minutes = divmod(int(seconds) // 60, 60)
    return f"{hours % 24}:{minutes:02}"
