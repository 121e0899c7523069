"""Convert between units, exactly, with Pint."""

from fractions import Fraction
from functools import cache
from typing import Any

import sympy
from sympy import Expr

from progressive.sandbox import unmetered

Powers = tuple[tuple[str, int], ...]

# Pint knows no money, and holds π as a decimal. These convert within their own family only.
_OURS: dict[str, tuple[str, Expr]] = {
    **{
        name: (name, sympy.S.One) for name in ("dollar", "sterling", "euro", "yen", "rupee", "unit", "radian")
    },
    "penny": ("sterling", sympy.Rational(1, 100)),
    "degree": ("radian", sympy.pi / 180),
}
_TEMPERATURES = ("degC", "degF")
# These convert exactly among themselves. Against other units, their size depends on the country or the
# calendar, and may differ from Pint's by about this share.
_UNSETTLED = {
    ("gallon", "quart", "pint", "cup"): Fraction(1, 4),
    ("ton",): Fraction(1, 7),
    ("century", "decade", "year", "month"): Fraction(1, 10),
}


@cache
def _registry() -> Any:
    with unmetered():
        import pint

        return pint.UnitRegistry(non_int_type=Fraction)


def settle(powers: Powers, other: Powers) -> Powers:
    """Decide from the other side whether "pounds" are money, and whether "degrees" are a temperature."""
    others = {name for name, _ in other}
    meanings = {}
    if "pound_or_sterling" not in others:
        meanings["pound_or_sterling"] = "sterling" if others & {"sterling", "penny"} else "pound"
    for scale in others.intersection(_TEMPERATURES):
        meanings["degree"] = scale
    return tuple(sorted((meanings.get(name, name), power) for name, power in powers))


def leeway(source: Powers, target: Powers) -> Fraction:
    """By what share `convert` may be out, as between pints and litres. It is 0 where the units are fixed."""
    total = Fraction(0)
    for family, share in _UNSETTLED.items():
        before, after = (sum(power for name, power in side if name in family) for side in (source, target))
        total += share * abs(before - after)
    return total


def convert(value: Expr, source: Powers, target: Powers) -> Expr | None:
    """`value` in the target unit, or None if the units measure different things."""
    source, target = settle(source, target), settle(target, source)
    if source == target:
        return value
    currency = "euro" if any(name == "euro" for name, _ in source + target) else "dollar"
    ours = _OURS | {"cent": (currency, sympy.Rational(1, 100)), "pound_or_sterling": ("pound_or_sterling", 1)}
    families: dict[str, int] = {}
    for direction, powers in ((1, source), (-1, target)):
        for name, power in powers:
            if name in ours or name.startswith("base "):
                family, size = ours.get(name, (name, 1))
                families[family] = families.get(family, 0) + direction * power
                value *= sympy.S(size) ** (direction * power)
    if any(families.values()):
        return None
    source, target = (
        tuple(p for p in powers if p[0] not in ours and " " not in p[0]) for powers in (source, target)
    )
    if source == target:
        return value
    line = _conversion(source, target)
    return None if line is None else value * line[0] + line[1]


@cache
def _conversion(source: Powers, target: Powers) -> tuple[Expr, Expr] | None:
    """The slope and the offset; only temperatures have an offset."""
    registry = _registry()
    from pint import PintError

    old, new = (registry.UnitsContainer(dict(powers)) for powers in (source, target))
    if any("byte" in name for name in old) != any("byte" in name for name in new):
        return None  # to Pint, bytes and percentages are both plain numbers
    try:
        zero, one = (Fraction(registry.Quantity(Fraction(n), old).to(new).magnitude) for n in (0, 1))
    except PintError:
        return None
    return sympy.Rational(*(one - zero).as_integer_ratio()), sympy.Rational(*zero.as_integer_ratio())
