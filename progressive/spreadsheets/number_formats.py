"""TEXT's formats for standard form and for fractions, which the engine ignores."""

import re
from fractions import Fraction

from progressive.marking.rounding import magnitude, round_to, write_decimal
from progressive.spreadsheets.values import snapped

_STANDARD_FORM = re.compile(r"0(?:\.(?P<places>0+))?(?P<letter>[Ee])(?P<sign>[-+])(?P<power>0+)")
_FRACTION = re.compile(r"(?P<whole>[#0] )?(?P<top>[?#]{1,4})/(?P<bottom>[?#]{1,4}|[1-9]\d{0,3})")


def is_unknown(code: str) -> bool:
    """Whether it is of one of these kinds, but not in a usual spelling."""
    is_usual = _STANDARD_FORM.fullmatch(code) or _FRACTION.fullmatch(code)
    return not is_usual and bool(re.search(r"[0#]E[-+]|[?#]/", code, re.IGNORECASE))


def text(number: float, code: str) -> str:
    """Empty for a format of another kind."""
    size, sign = abs(Fraction(repr(snapped(float(number))))), "-" if number < 0 else ""
    if found := _STANDARD_FORM.fullmatch(code):
        return sign + _in_standard_form(size, found)
    return sign + _as_fraction(size, found) if (found := _FRACTION.fullmatch(code)) else ""


def _in_standard_form(size: Fraction, code: re.Match[str]) -> str:
    places = len(code["places"] or "")
    power = magnitude(round_to(size, places - magnitude(size)))
    sign = "-" if power < 0 else code["sign"].strip("-")
    digits = write_decimal(size / Fraction(10) ** power, places)
    return f"{digits}{code['letter']}{sign}{abs(power):0{len(code['power'])}}"


def _as_fraction(size: Fraction, code: re.Match[str]) -> str:
    """Each ? that has no digit leaves a space."""
    if code["bottom"].isdigit():
        top, bottom = int(round_to(size * int(code["bottom"]), 0)), int(code["bottom"])
    else:
        top, bottom = size.limit_denominator(10 ** len(code["bottom"]) - 1).as_integer_ratio()
    whole, top = divmod(top, bottom) if code["whole"] else (0, top)
    above, below = code["top"].count("?"), code["bottom"].count("?")
    fraction = f"{str(top).rjust(above)}/{str(bottom).ljust(below)}"
    if not code["whole"]:
        return fraction
    if not top:
        return f"{whole} {' ' * len(fraction)}" if above else str(whole)
    return f"{whole or code['whole'][0].strip('#')} {fraction}"
