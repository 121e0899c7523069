"""The sizes of the units met at school. The marker knows their spellings.

Pint is not asked, because loading it would start a worker for nearly every reply.
"""

from dataclasses import dataclass
from fractions import Fraction

from progressive.marking.units import unit_name


@dataclass(frozen=True)
class Measure:
    """`size` is in the family's own unit. The family of "million" and "dozen" is empty."""

    family: str
    size: Fraction
    power: int = 1


# Units whose ratio depends on the country or the calendar are in different families, and so never compared.
_FAMILIES = {
    "length": "millimeter .001 centimeter .01 decimeter .1 meter 1 kilometer 1000 inch .0254 foot .3048 "
    "yard .9144 mile 1609.344",
    "mass": "milligram .001 gram 1 kilogram 1000 tonne 1e6 ounce 28.349523125 pound 453.59237",
    "time": "millisecond .001 second 1 minute 60 hour 3600 day 86400 week 604800 fortnight 1209600",
    "calendar": "month 1 year 12 decade 120 century 1200",
    "gallons": "pint 1 quart 2 gallon 8",
    "money": "dollar 1 sterling 1 euro 1 yen 1 rupee 1 cent .01 penny .01",
    "angle": "degree 1",
    "": "dozen 12 hundred 100 thousand 1000 million 1e6 billion 1e9 trillion 1e12",
}
_MEASURES = {
    name: Measure(family, Fraction(size))
    for family, sizes in _FAMILIES.items()
    for name, size in zip(sizes.split()[::2], sizes.split()[1::2], strict=True)
} | {
    "milliliter": Measure("length", Fraction(1, 10**6), 3),
    "centiliter": Measure("length", Fraction(1, 10**5), 3),
    "liter": Measure("length", Fraction(1, 1000), 3),
    "hectare": Measure("length", Fraction(10**4), 2),
}
MONEY = _MEASURES["dollar"]
SECONDS = _MEASURES["second"]
DEGREES = _MEASURES["degree"]
PERCENT = Measure("", Fraction(1, 100))


def measure_of(word: str) -> Measure | None:
    if word in ("in", "second", "t", "c", "M"):  # more often a word or a variable
        return None
    name = unit_name(word) or word.lower().removesuffix("s")
    return PERCENT if name == "percent" else _MEASURES.get(name.removesuffix("_or_sterling"))


def raised(measure: Measure, power: int) -> Measure:
    return Measure(measure.family, measure.size**power, measure.power * power)
