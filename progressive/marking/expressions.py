"""Build SymPy expressions from the tree."""

from collections.abc import Callable

import sympy
from sympy import Expr

from progressive.marking.syntax import Kind, Node
from progressive.marking.verdicts import Unreadable

_MOST_BITS = 400_000
_LARGEST_FACTORIAL = 20_000

_CONSTANTS = {"π": sympy.pi, "e": sympy.E, "i": sympy.I, "∞": sympy.oo}
_FUNCTIONS: dict[str, Callable[..., Expr]] = {
    name: getattr(sympy, name)
    for name in ("sin", "cos", "tan", "sec", "csc", "cot", "sinh", "cosh", "tanh", "exp", "floor", "ceiling")
} | {
    "arcsin": sympy.asin,
    "arccos": sympy.acos,
    "arctan": sympy.atan,
    "abs": sympy.Abs,
    "ln": sympy.log,
    "log": lambda value, base=10: sympy.log(value, base),
    "degrees": lambda angle: angle * sympy.pi / 180,
    "factorial": sympy.factorial,
    "binomial": sympy.binomial,
}


class TooLarge(Unreadable):
    """A number with too many digits to work out."""

    def __init__(self, message: str = "This number is too large to work out.", position: int = 0) -> None:
        super().__init__(message, position)


def expression(node: Node, plus_minus: int = 0) -> Expr:
    """The value of a tree of arithmetic. `plus_minus` is the sign, 1 or -1, that ± takes."""
    if node.kind is Kind.NUMBER:
        return sympy.Rational(node.value.numerator, node.value.denominator)
    if node.kind is Kind.SYMBOL:
        return sympy.Symbol(node.text)
    if node.kind is Kind.CONSTANT:
        return _CONSTANTS[node.text]
    value = _combine(node, [expression(child, plus_minus) for child in node.children], plus_minus)
    if value is sympy.nan or value is sympy.zoo or isinstance(value, sympy.AccumBounds):
        raise Unreadable("This has no value. Check for a division by zero.", node.position)
    return value


def _combine(node: Node, parts: list[Expr], plus_minus: int) -> Expr:
    match node.kind:
        case Kind.BRACKETS if node.is_group:
            return parts[0]
        case Kind.SIGNED if sign := {"+": 1, "-": -1, "±": plus_minus, "∓": -plus_minus}[node.text]:
            return parts[0] if sign > 0 else -parts[0]
        case Kind.SUM:
            return sympy.Add(*parts)
        case Kind.PRODUCT:
            return sympy.Mul(*parts)
        case Kind.QUOTIENT | Kind.MIXED if parts[-1] == 0:
            return sympy.nan
        case Kind.QUOTIENT:
            return parts[0] / parts[1]
        case Kind.MIXED:
            return parts[0] + parts[1] / parts[2]
        case Kind.SCALED:
            return parts[0] * sympy.Rational(node.value.numerator, node.value.denominator)
        case Kind.POWER:
            return _power(parts[0], parts[1], node.position)
        case Kind.ROOT:
            return _power(parts[0], 1 / parts[1], node.position) if parts[1] else sympy.nan
        case Kind.CALL:
            grows = node.text in ("factorial", "binomial", "exp", "sinh", "cosh")
            if grows and parts[0].is_number and _exceeds(parts[0], _LARGEST_FACTORIAL):
                raise TooLarge(position=node.position)
            return _FUNCTIONS[node.text](*parts)
    raise Unreadable("A single number or expression belongs here.", node.position)


def _power(base: Expr, exponent: Expr, position: int) -> Expr:
    if exponent.is_number and base not in (0, 1, -1):
        bits = max((max(abs(n.p), n.q).bit_length() for n in base.atoms(sympy.Rational)), default=2)
        if _exceeds(exponent, _MOST_BITS // bits):
            raise TooLarge(position=position)
    if exponent.is_Rational and exponent.q > 1 and exponent.q % 2 and base.is_number and base.is_negative:
        # At school the cube root of -8 is -2. SymPy's is complex.
        return (-1) ** (exponent.p % 2) * (-base) ** exponent
    return base**exponent


def _exceeds(number: Expr, limit: int) -> bool:
    size = abs(number if number.is_Rational else number.evalf(5))
    return bool(size.is_Number and size.is_finite and size > limit)
