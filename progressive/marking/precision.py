"""Compare two values in the same unit, under the rounding and the tolerance."""

from fractions import Fraction

from sympy import Expr

from progressive.marking.answers import Amount, as_fraction
from progressive.marking.equality import equal
from progressive.marking.rounding import describe, magnitude, places_asked, round_to
from progressive.marking.rules import Rules, right, undecided, wrong
from progressive.marking.settings import KEY_FIGURES, UNROUNDED_FIGURES, Form
from progressive.marking.syntax import Kind
from progressive.marking.verdicts import RIGHT, WRONG, Mark, Verdict

# An approximation comes from doubles, whose last few digits are noise.
_NOISE = Fraction(1, 10**12)

_APPROXIMATE = undecided("The result is an approximation. It agrees with the key as far as its digits go.")
_UNASKED = undecided("The result matches the key only after a rounding that the question does not ask for.")
_EARLY = wrong("Close, but you may have rounded too early. Keep every digit until the last step.")


def compare_values(key: Amount, given: Amount, value: Expr, rules: Rules) -> Mark:
    """`value` is the given amount in the key's unit."""
    same = equal(key.value, value)
    if same and not rules.settings.rounds and not rules.is_approximate:
        return RIGHT
    target, number = as_fraction(key.value), as_fraction(value)
    if target is None or number is None:
        if same:
            return _APPROXIMATE if rules.is_approximate else RIGHT
        return _compare_complex(key, given, value, rules)
    if same:
        number = target
    # The place of the last digit typed moves with the unit: 12.5% has three decimal places.
    typed, last_place = as_fraction(given.value), given.places
    if last_place is not None and typed and number:
        last_place -= magnitude(number) - magnitude(typed)
    places = None if rules.settings.required_form == Form.EXACT else places_asked(target, rules.settings)
    rounded = target if places is None else round_to(target, places)
    if rules.tolerance:
        allowed = rules.tolerance.amount * (abs(target) if rules.tolerance.relative else 1)
        if min(abs(number - target), abs(number - rounded)) <= allowed:
            return RIGHT
    if (fewest := rules.settings.fewest_figures) and not same:
        mark = _compare_rounding(key, given, target, number, fewest)
        if mark.verdict is Verdict.CORRECT or not rules.is_result:
            return mark
    if rules.is_result:
        return RIGHT if same and fewest else _compare_result(key, target, number, last_place, rules)
    if places is None and not value.is_Rational and _has_all_digits(key, target, number, KEY_FIGURES):
        return RIGHT
    if places is None:
        return RIGHT if same else _near_miss(key, target, number, last_place)
    asked = describe(rules.settings)
    if number == rounded:
        is_short = last_place is not None and last_place < places and places > 0 and typed == number
        return right(f"Remember the final zeros when you round to {asked}." if is_short else "")
    is_coarser = last_place is not None and last_place < places and round_to(target, last_place) == number
    if round_to(number, places) == rounded or (is_coarser and _figures(number, last_place or 0) > 1):
        return wrong(f"Nearly. Give your answer to {asked}.")
    if number and abs(number - rounded) <= min(3 * Fraction(10) ** -places, abs(rounded) / 20):
        return _EARLY
    return _near_miss(key, target, number, last_place)


def _figures(number: Fraction, last_place: int) -> int:
    return magnitude(number) + last_place + 1 if number else 0


def _has_all_digits(key: Amount, target: Fraction, number: Fraction, least: int) -> bool:
    """Whether the key is a decimal of `least` figures or more, and `number` agrees with them all."""
    if key.places is None or _figures(target, key.places) < least:
        return False
    has_point = key.places > 0 or key.node.unsigned.kind is not Kind.NUMBER
    return has_point and abs(number - target) < max(Fraction(10) ** -key.places, abs(target) * _NOISE)


def _compare_rounding(key: Amount, given: Amount, target: Fraction, number: Fraction, fewest: int) -> Mark:
    """Any correct rounding to `fewest` figures or more is right."""
    if (
        _has_all_digits(key, target, number, UNROUNDED_FIGURES)
        or abs(number - target) <= abs(target) * _NOISE
    ):
        return RIGHT
    typed, last_place = as_fraction(given.value), given.places
    if not (typed and number) or last_place is None or number * target <= 0:
        return wrong("Check the sign.") if abs(number + target) < abs(target) / 100 else WRONG
    # It was rounded in the unit that it was typed in.
    wanted, figures = target * typed / number, _figures(typed, last_place)
    gap, step = abs(typed - wanted), Fraction(10) ** -last_place
    coarsest = fewest - 1 - magnitude(wanted)
    # The zeros of 12,300 may only hold places. After a point, they claim digits.
    is_whole = given.node.unsigned.is_whole
    tried = range(coarsest if is_whole else max(coarsest, last_place), max(coarsest, last_place) + 1)
    if any(round_to(wanted, places) == typed for places in tried):
        return right("Remember the final zeros when you round." if figures < fewest else "")
    if figures >= UNROUNDED_FIGURES and last_place > 0 and gap < step:
        return RIGHT  # A calculator may cut its last digit off, and not round it.
    if is_whole:
        figures = len(str(abs(typed)).rstrip("0"))
        step = Fraction(10) ** (magnitude(typed) + 1 - figures)
    if 1 < figures < fewest and gap < step:
        return wrong(f"Nearly. Give at least {fewest} significant figures.")
    if figures >= fewest and gap < step:
        return wrong("Close. Check how you rounded the last digit.")
    return _EARLY if gap <= abs(wanted) / 100 else WRONG


def _near_miss(key: Amount, target: Fraction, number: Fraction, last_place: int | None) -> Mark:
    if number == -target:
        return wrong("Check the sign.")
    if last_place is not None and _figures(number, last_place) > 1:
        step = Fraction(10) ** -last_place
        if abs(number - target) < step:
            is_short = key.places is not None and _figures(target, key.places) < UNROUNDED_FIGURES
            more = "every digit" if is_short else "the exact value"
            if key.places is None or key.places > last_place:
                return wrong(f"Close, but this has been rounded. Give {more}.")
    if key.places and key.places > 0 and round_to(number, key.places) == target:
        return wrong("Close. Check how the answer should be rounded.")
    if last_place and last_place > 0 and abs(number - target) <= abs(target) / 200:
        return _EARLY
    return WRONG


def _compare_result(
    key: Amount, target: Fraction, number: Fraction, last_place: int | None, rules: Rules
) -> Mark:
    places = places_asked(target, rules.settings)
    has_digits = not rules.is_approximate or (
        places is not None and abs(number) * _NOISE < Fraction(10) ** -places
    )
    if places is not None and has_digits:
        own_places = places_asked(number, rules.settings) or 0
        if round_to(number, own_places) == round_to(target, places):
            return RIGHT
    if rules.is_approximate:
        noise = _NOISE * (abs(target) or 1)
        is_long = last_place is not None and last_place > 0 and _figures(number, last_place) > 2
        if abs(number - target) <= noise or (is_long and round_to(target, last_place or 0) == number):
            return _APPROXIMATE
    return (
        _UNASKED if key.places is not None and round_to(number, _key_places(key, target)) == target else WRONG
    )


def _key_places(key: Amount, target: Fraction) -> int:
    """12,300 may be a rounding to hundreds. With fewer figures, as in 40, it is taken at its word."""
    places = key.places or 0
    if key.node.unsigned.kind is Kind.NUMBER and not places and target and target.denominator == 1:
        zeros = next(n for n in range(magnitude(target) + 1, -1, -1) if not target % 10**n)
        return -zeros if _figures(target, -zeros) > 2 else 0
    return places


def _compare_complex(key: Amount, given: Amount, value: Expr, rules: Rules) -> Mark:
    """A rounding or a tolerance applies to the real and the imaginary part."""
    if not (rules.settings.rounds or rules.settings.tolerance) or not (
        key.value.is_number and value.is_number
    ):
        return WRONG
    for expected, typed in zip(key.value.as_real_imag(), value.as_real_imag(), strict=True):
        if as_fraction(expected) is None or as_fraction(typed) is None:
            return WRONG
        mark = compare_values(Amount(expected, key.node), Amount(typed, given.node), typed, rules)
        if mark != RIGHT:
            return WRONG
    return RIGHT
