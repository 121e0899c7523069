"""Whether new values are like the original's, so that the question's story and its method still hold."""

import re
from fractions import Fraction

from progressive.program.execution import Value
from progressive.solutions.numerals import number_of, places_of


def side(first: Fraction, second: Fraction) -> int:
    return (first > second) - (first < second)


def is_alike(old: Fraction, new: Fraction) -> bool:
    """The same sign, whole if it was whole, a share if it was one, and in whole cents if it was."""
    if side(old, Fraction(0)) != side(new, Fraction(0)) or (0 < abs(old) < 1) != (0 < abs(new) < 1):
        return False
    places = places_of(old)
    if places is None:
        return True
    new_places = places_of(new)
    return new_places is not None and new_places <= (max(places, 2) if places else 0)


def has_same_shape(old: Value | None, new: Value | None) -> bool:
    """Numbers are alike; anything else is the same but for its digits, such as "x = 3 or x = 4"."""
    if old is None or new is None:
        return old == new
    numbers = number_of(old), number_of(new)
    if not old.exact and numbers[0] is not None:
        return numbers[1] is not None and side(numbers[0], Fraction(0)) == side(numbers[1], Fraction(0))
    if numbers[0] is not None and numbers[1] is not None:
        return new.exact and is_alike(numbers[0], numbers[1])
    return old.exact == new.exact and _shape(old.text) == _shape(new.text)


def _shape(text: str) -> str:
    """A list of numbers may grow or shrink."""
    return re.sub(r"#(?:, #){2,}", "#, #, #", re.sub(r"\d+", "#", text))
