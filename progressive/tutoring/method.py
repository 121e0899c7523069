"""The numbers that belong to a question: its givens, and what its verified steps come to."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from progressive.calculations.chains import find_chains
from progressive.calculations.expressions import PLAIN, Number, Reading, Undecided, close, value_of
from progressive.calculations.tokens import Sort, Token
from progressive.marking.rounding import magnitude, round_to
from progressive.marking.words import word_set
from progressive.tutoring.lesson import Lesson

# Anyone may bring these in: halves, days, months, minutes, percentages, angles, metric units, π.
COMMON = tuple(map(Fraction, word_set("0 1 2 1/2 7 10 12 24 52 60 90 100 180 360 365 1000 3.14 3.142")))

_BARE = Reading(percent=False)


@dataclass(frozen=True)
class Method:
    """`reached` holds the givens too, and the value of each part of each step."""

    givens: tuple[Token, ...]
    reached: tuple[Number, ...]


def method_of(lesson: Lesson) -> Method:
    texts = [lesson.question, *lesson.answers]
    for step in lesson.steps:
        texts += [step.words, step.working, step.value.text if step.value else ""]
    comma = lesson.settings.decimal_comma
    givens = numbers_in(lesson.question, decimal_comma=comma)
    return Method(
        tuple(givens), tuple(value for text in texts for value in values_in(text, decimal_comma=comma))
    )


def written_values(text: str, lesson: Lesson) -> set[Fraction]:
    """The numbers as they are written, with nothing worked out."""
    return {token.value for token in numbers_in(text, decimal_comma=lesson.settings.decimal_comma)}


def numbers_in(text: str, *, decimal_comma: bool) -> list[Token]:
    chains = find_chains(text, decimal_comma=decimal_comma)
    return [
        token
        for chain in chains
        for side in chain.sides
        for token in side.tokens
        if token.sort is Sort.NUMBER
    ]


def values_in(text: str, *, decimal_comma: bool) -> set[Number]:
    """Each number, and what each part of each calculation comes to."""
    values: set[Number] = set()
    for chain in find_chains(text, decimal_comma=decimal_comma):
        for side in chain.sides:
            values.update(token.value for token in side.tokens if token.sort is Sort.NUMBER)
            for part in side.expression.walk() if side.expression else ():
                for reading in (PLAIN, _BARE):
                    with suppress(Undecided):
                        values.add(value_of(part, reading))
    return values


def place_parts(values: Iterable[Number]) -> set[int]:
    """What whole numbers split into: 185 into 100 and 85, 180 and 5, and its digits 1, 8 and 5."""
    parts: set[int] = set()
    for whole in {abs(int(value)) for value in values if value == int(value) and abs(int(value)) < 10**9}:
        for place in (10**power for power in range(len(str(whole)))):
            digit = whole // place % 10
            parts |= {digit, digit * place, place, whole % place, whole - whole % place}
    return parts


def is_among(value: Number, values: Iterable[Number], places: int | None = None) -> bool:
    """Whatever the sign. With `places`, the value may be one of them rounded to two figures or more."""
    size = abs(Fraction(value))
    may_round = places is not None and magnitude(size) + places >= 1
    return any(
        close(value, other)
        or close(value, -other)
        or (may_round and round_to(abs(Fraction(other)), places or 0) == size)
        for other in values
    )
