"""What an answer means: the kinds of thing that can be compared."""

from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import Expr

from progressive.marking.syntax import NO_UNIT, Kind, Node, Unit

_WORKING_DIGITS = 150


@dataclass(frozen=True)
class Amount:
    """A number or an expression. `node` is how it was typed, without its unit."""

    value: Expr
    node: Node
    unit: Unit = NO_UNIT
    name: str = ""
    unrounded: "Amount | None" = None  # the 1/3 of "1/3 = 0.33"

    @property
    def places(self) -> int | None:
        """The place of the last digit typed: 2 for 3.10, -3 for 4.7e4. None if this is not a decimal."""
        return _places(self.node)


@dataclass(frozen=True)
class Sequence:
    """Parts in order. `style`: two brackets, a run of < signs, "matrix", "ratio", "remainder" or "named"."""

    items: tuple["Answer", ...]
    style: str
    name: str = ""


@dataclass(frozen=True)
class Solutions:
    """Values in any order. `is_plain_list` where only commas join them, and order may matter after all."""

    items: tuple["Answer", ...]
    is_plain_list: bool = False
    name: str = ""


@dataclass(frozen=True)
class Region:
    """A set of real numbers, typed as intervals or as solved inequalities."""

    numbers: sympy.Set
    unit: Unit = NO_UNIT
    name: str = ""


@dataclass(frozen=True)
class Relation:
    """An equation or inequality that is not solved: `difference` = 0, ≠ 0, > 0 or ≥ 0."""

    difference: Expr
    sign: str
    name: str = ""


@dataclass(frozen=True)
class Time:
    seconds: int
    knows_half: bool  # whether it says which half of the day
    name: str = ""


@dataclass(frozen=True)
class Words:
    text: str
    name: str = ""


Answer = Amount | Sequence | Solutions | Region | Relation | Time | Words


def as_fraction(value: Expr) -> Fraction | None:
    """A real number as a fraction: exact if it is rational, else with more digits than any rounding needs."""
    if not value.is_Rational:
        rough = value.evalf(5) if value.is_number else value
        if not rough.is_Float:
            return None
        whole_digits = max(0, int(sympy.log(abs(rough), 10).evalf(5))) if rough else 0
        value = sympy.Rational(value.evalf(_WORKING_DIGITS + whole_digits))
    return Fraction(value.p, value.q)


def standard_parts(node: Node) -> tuple[Node, int] | None:
    """The number and the power of ten, where `node` was typed as a × 10^n."""
    node = node.unsigned
    if node.kind is not Kind.PRODUCT or len(node.children) != 2:
        return None
    number, power = (child.unsigned for child in node.children)
    if number.kind is not Kind.NUMBER or power.kind is not Kind.POWER or power.children[0].value != 10:
        return None
    exponent = power.children[1].bare
    if not exponent.unsigned.is_whole:
        return None
    return number, int(exponent.unsigned.value) * (-1 if exponent.text == "-" else 1)


def _places(node: Node) -> int | None:
    node = node.unsigned
    if node.kind is Kind.SCALED and set(str(node.value)[1:]) == {"0"}:
        places = _places(node.children[0])
        return None if places is None else places - len(str(node.value)) + 1
    if parts := standard_parts(node):
        return None if parts[0].places is None else parts[0].places - parts[1]
    return node.places
