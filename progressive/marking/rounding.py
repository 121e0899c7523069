"""Round exactly, half away from zero, as schools do."""

from decimal import Decimal
from fractions import Fraction

from progressive.marking.settings import MarkingSettings


def magnitude(number: Fraction) -> int:
    """The power of ten of the first digit: 2 for 345, -2 for 0.01. For zero it is 0."""
    if not number:
        return 0
    power = Decimal(abs(number.numerator)).adjusted() - Decimal(number.denominator).adjusted()
    return power if abs(number) >= Fraction(10) ** power else power - 1


def round_to(number: Fraction, places: int) -> Fraction:
    step = Fraction(10) ** -places
    rounded = (abs(number) / step + Fraction(1, 2)) // 1 * step
    return rounded if number >= 0 else -rounded


def places_asked(number: Fraction, settings: MarkingSettings) -> int | None:
    """The decimal places that the settings come to for this number, if they round at all."""
    if (figures := settings.significant_figures) is None:
        return settings.decimal_places
    # 9.996 to three figures is 10.0, which has one place fewer than 9.99.
    return figures - 1 - magnitude(round_to(number, figures - 1 - magnitude(number)))


def write_decimal(number: Fraction, places: int) -> str:
    """`number` rounded, with its trailing zeros."""
    shown = max(places, 0)
    scaled = Decimal(int(round_to(number, places) * 10**shown)).as_tuple()
    return f"{Decimal((scaled.sign, scaled.digits, -shown)):f}"


def describe(settings: MarkingSettings) -> str:
    """The rounding in words: "2 decimal places", "the nearest hundred"."""
    if (figures := settings.significant_figures) is not None:
        return f"{figures} significant figure{'s' * (figures != 1)}"
    places = settings.decimal_places or 0
    if places > 0:
        return f"{places} decimal place{'s' * (places != 1)}"
    return "the nearest " + {0: "whole number", -1: "ten", -2: "hundred"}.get(places, f"{10**-places:,}")
