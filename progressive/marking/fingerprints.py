"""The worker's half of `canonical`. An expression is known by its value at a fixed point."""

import zlib
from contextlib import suppress

import sympy
from sympy import Expr

from progressive.marking.answers import Amount, Answer, Region, Relation, Sequence, Solutions, Time, Words
from progressive.marking.conversion import Powers, convert
from progressive.marking.expressions import TooLarge
from progressive.marking.meaning import interpret
from progressive.marking.parser import parse
from progressive.marking.settings import MarkingSettings
from progressive.marking.syntax import Hints
from progressive.marking.verdicts import Unreadable

_DIGITS = 30


def fingerprint(text: str, key: str, settings: MarkingSettings) -> str:
    """Empty if the text has no value."""
    hints = Hints(settings.decimal_comma, has_unit=bool(settings.required_unit.strip()))
    unit: Powers = ()
    with suppress(Unreadable, TooLarge):
        expected = interpret(parse(key, hints))
        unit = expected.unit.powers if isinstance(expected, Amount) else ()
    with suppress(Unreadable, TooLarge):
        return _of(interpret(parse(text, hints)), unit)
    return ""


def _of(answer: Answer, unit: Powers) -> str:
    match answer:
        case Amount(value=value):
            own = answer.unit.powers
            converted = convert(value, own, unit) if own else value
            return _number(converted) if converted is not None else f"{_number(value)} {own}"
        case Solutions(items=(only,)):
            return _of(only, unit)
        case Solutions(items=items):
            return f"{{{','.join(sorted({_of(item, unit) for item in items}))}}}"
        case Sequence(items=(Amount(value=first), *_) as items, style="ratio") if first != 0:
            return ":".join(_number(item.value / first) for item in items if isinstance(item, Amount))
        case Sequence(items=items, style=style):
            return f"{style}({','.join(_of(item, unit) for item in items)})"
        case Region(numbers=numbers):
            return str(numbers)
        case Relation(difference=difference, sign=sign):
            # Its sides may be swapped or scaled, which leaves the ratio of its values at two points alone.
            here, there = _at_point(difference), _at_point(difference, 1)
            direction = "" if sign in {"=", "≠"} else sympy.sign(here)
            return f"{_number(here / there)} {sign} {direction}"
        case Time(seconds=seconds):
            return f"time {seconds}"
        case Words(text=words):
            return "".join(words.casefold().split())


def _at_point(value: Expr, point: int = 0) -> Expr:
    places = {letter: zlib.crc32(f"{point} {letter}".encode()) for letter in value.free_symbols}
    return value.xreplace(
        {letter: 1 + sympy.Rational(place**2 % 2**31, 2**31) for letter, place in places.items()}
    )


def _number(value: Expr) -> str:
    value = _at_point(value)
    return f"{value.p:x}/{value.q:x}" if value.is_Rational else str(value.evalf(2 * _DIGITS).evalf(_DIGITS))
