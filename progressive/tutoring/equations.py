"""Whether a line of algebra keeps the solution that the question has."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from progressive.calculations.chains import Link, find_chains
from progressive.calculations.expressions import Expression, Number, Reading, Undecided, close, value_of
from progressive.calculations.truth import ORDERS, identical
from progressive.marking.rounding import round_to
from progressive.tutoring.lesson import Lesson
from progressive.tutoring.method import values_in

Point = Mapping[str, Number]

_NUDGE = Fraction(1, 1000)
_MOST_VALUES = 6


@dataclass(frozen=True)
class Statement:
    """An equation or inequality with letters."""

    left: Expression
    sign: str
    right: Expression

    @property
    def letters(self) -> frozenset[str]:
        return self.left.letters | self.right.letters

    def holds_at(self, point: Point) -> bool:
        """Raises `Undecided`."""
        left, right = (value_of(side, Reading(letters=point)) for side in (self.left, self.right))
        if self.sign in ORDERS:
            return bool(ORDERS[self.sign](left, right))
        places = self.right.lone.places if self.right.lone else None
        return close(left, right) or bool(places and round_to(Fraction(left), places) == right)

    def root(self) -> Point | None:
        """The solution, where this is a linear equation in one letter."""
        if self.sign in ORDERS or len(self.letters) != 1:
            return None
        (letter,) = self.letters
        with suppress(Undecided):
            readings = [Reading(letters={letter: Fraction(x)}) for x in (1, 2, 5)]
            one, two, five = (value_of(self.left, at) - value_of(self.right, at) for at in readings)
            if one != two and close(five - one, 4 * (two - one)):
                return {letter: 1 - one / (two - one)}
        return None


def statement_of(link: Link) -> Statement | None:
    left, right = link.left.expression, link.right.expression
    sign = "=" if link.sign.text == "is" and left and left.token and right and right.lone else link.sign.text
    if not (left and right) or sign not in ("=", *ORDERS):
        return None
    statement = Statement(left, sign, right)
    return statement if statement.letters and not identical(left, right) else None


@dataclass(frozen=True)
class Problem:
    """The question's own statements, and the points that solve it or lie by its boundaries."""

    statements: tuple[Statement, ...] = ()
    points: tuple[Point, ...] = ()

    def allows(self, line: Statement) -> bool | None:
        """None where the line is about something else, or cannot be computed."""
        if not self.points or not line.letters <= self.points[0].keys():
            return None
        with suppress(Undecided):
            if line.sign not in ORDERS:
                return any(line.holds_at(point) for point in self.points)
            if len(self.statements) == 1 and self.statements[0].sign in ORDERS:
                (asked,) = self.statements
                (letter,) = asked.letters
                near = [{letter: point[letter] + n * _NUDGE} for point in self.points for n in (-1, 0, 1)]
                # One half of "x < 1 or x > 3" need only agree at its own boundary.
                agreed = [line.holds_at(at) == asked.holds_at(at) for at in near]
                return any(all(agreed[first : first + 3]) for first in range(0, len(near), 3))
        return None


def problem_of(lesson: Lesson) -> Problem:
    """The points come from the key, and count only if they do solve the question's statements."""
    comma = lesson.settings.decimal_comma
    links = [link for chain in find_chains(lesson.question, decimal_comma=comma) for link in chain.links]
    statements = tuple(filter(None, map(statement_of, links)))
    letters = sorted({letter for statement in statements for letter in statement.letters})
    values = {value for answer in lesson.answers for value in values_in(answer, decimal_comma=comma)}
    if not 0 < len(letters) < 4 or len(statements) < len(letters) or len(values) > 2 * _MOST_VALUES:
        return Problem()
    points: list[Point] = [{}]
    for letter in letters:
        points = [{**point, letter: value} for point in points for value in values]
    if len(statements) == 1 and (root := Statement(statements[0].left, "=", statements[0].right).root()):
        points = [root]
    return Problem(statements, tuple(point for point in points if _solves(point, statements)))


def _solves(point: Point, statements: tuple[Statement, ...]) -> bool:
    try:
        return all(Statement(each.left, "=", each.right).holds_at(point) for each in statements)
    except Undecided:
        return False
