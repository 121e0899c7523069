"""Algebra as programs write it, and SymPy's results as runtime/algebra.js reads them."""

import re
from dataclasses import dataclass, field
from typing import Any

import sympy

from progressive.limits import PROGRAM_CHARS
from progressive.marking import Unreadable
from progressive.marking.algebra_text import read_expression, read_relation, write_expression
from progressive.marking.expressions import expression
from progressive.marking.parser import parse
from progressive.marking.syntax import Hints, Kind
from progressive.marking.typeset import typeset

# The runtime trusts a named constant to 960 bits and an approximation to 224.
_NAMED_DIGITS = 330
_ROUGH_DIGITS = 70

Argument = str | list[Any] | dict[str, Any]
Result = dict[str, Any]


class AlgebraError(Exception):
    """Says how to repair the call."""


@dataclass(frozen=True)
class Item:
    """One expression or relation, with its LaTeX and its divisors as they were written, before any cancel."""

    value: sympy.Basic
    latex: str
    divisors: tuple[sympy.Expr, ...] = ()

    @property
    def is_relation(self) -> bool:
        return not isinstance(self.value, sympy.Expr)

    @property
    def is_number(self) -> bool:
        return not self.is_relation and not self.value.free_symbols


@dataclass
class Arguments:
    """A call's arguments, however they were grouped into strings, lists and objects."""

    items: list[Item] = field(default_factory=list)
    known: dict[sympy.Symbol, sympy.Expr] = field(default_factory=dict)

    def add(self, argument: Argument) -> None:
        if isinstance(argument, list):
            for inner in argument:
                self.add(inner)
        elif isinstance(argument, dict):
            for name, value in argument.items():
                symbol = _read(name).value
                if not symbol.is_Symbol or not isinstance(value, str):
                    raise AlgebraError("Give each variable one value, as in {x: 2}. e and i are constants.")
                self.known[symbol] = _read(value).value
        else:
            self.items += [_read(part) for part in _split(argument)]


def _split(text: str) -> list[str]:
    """At commas, semicolons, line breaks and "and", outside brackets."""
    pieces, depth = [""], 0
    for token in re.split(r"([][(){};\n]|(?<!\d),|,(?!\d{3}(?!\d))|\band\b|&&)", text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth == 0 and token in (",", ";", "\n", "and", "&&"):
            pieces.append("")
        else:
            pieces[-1] += token
    return [piece.strip() for piece in pieces if piece.strip()]


def _read(text: str) -> Item:
    if re.search(r"\b(undefined|NaN|null)\b", text):
        raise AlgebraError(f'"{text[:80]}" holds a value that is missing. Check the variables put into it.')
    text = re.sub("={2,3}", "=", text.replace("!==", "!=")).replace("+-", " -")
    text = re.sub(r"^[fgh]'*\(\w\)\s*=(?=.*[A-Za-z])", "y =", text)
    text = re.sub(r"([\d.]+) ?%(?! ?[\w(])", r"(\1/100)", text)
    text = re.sub(r"([\d.]+|\b[a-z]) ?°", r"(\1*pi/180)", text)
    try:
        value = read_relation(text) if re.search("[=<>≤≥≠]", text) else read_expression(text)
        tree = parse(text, Hints(is_code=True), PROGRAM_CHARS)
        divisors = [expression(node.children[1]) for node in tree.walk() if node.kind is Kind.QUOTIENT]
    except Unreadable as error:
        advice = "Write numbers without commas." if re.search(r"\d,\d{3}", text) else error.message
        raise AlgebraError(f'"{text[:80]}" could not be read. {advice}') from None
    if value.has(sympy.zoo, sympy.nan):
        raise AlgebraError(f'"{text[:80]}" divides by zero.')
    # School algebra is over the reals: the root of x squared is the size of x.
    real = {} if value.has(sympy.I) else {s: sympy.Symbol(s.name, real=True) for s in value.free_symbols}
    # A program writes 3*x where a textbook has 3x.
    latex = re.sub(
        r"\s*\\times\s*(?=[a-z]|\\(?:pi|sqrt|sin|cos|tan)\b|\\left\([^()]*(?<![\\a-z])[a-z])",
        " ",
        typeset(tree),
    )
    return Item(_renamed(value, real), latex, tuple(divisor.xreplace(real) for divisor in divisors))


def _renamed(value: sympy.Basic, symbols: dict[sympy.Symbol, sympy.Symbol]) -> sympy.Basic:
    if isinstance(value, sympy.Expr):
        return value.xreplace(symbols)
    return value.func(*(_renamed(part, symbols) for part in value.args), evaluate=False)


def latex_of(value: sympy.Basic) -> str:
    return str(sympy.latex(value, ln_notation=True))


def as_text(value: sympy.Basic) -> Result:
    return {"text": write_expression(value), "latex": latex_of(value)}


def as_result(value: sympy.Basic) -> Result:
    """A real number becomes one of the program's numbers; anything else stays text."""
    if isinstance(value, sympy.logic.boolalg.BooleanAtom):
        return {"truth": bool(value)}
    if value.has(sympy.zoo, sympy.nan, sympy.oo, -sympy.oo, sympy.AccumBounds):
        raise AlgebraError("The result is not a finite number. Check for a division by zero.")
    if value.has(sympy.Piecewise, sympy.Derivative):
        raise AlgebraError("The result depends on values that are not given. Put the numbers in first.")
    if value.free_symbols or not isinstance(value, sympy.Expr) or not is_real(value):
        return as_text(value)
    if value.has(sympy.I, sympy.CRootOf, sympy.LambertW, sympy.Float, sympy.Integral, sympy.erf, sympy.erfi):
        return {"number": ["rough", str(sympy.re(value.evalf(_ROUGH_DIGITS, chop=True)))]}
    return {"number": _tree(value)}


def is_real(value: sympy.Expr) -> bool:
    if value.is_real is not None or value.free_symbols:
        return value.is_real is not False
    return bool(sympy.im(value.evalf(30, chop=True)) == 0)


def with_real_roots(value: sympy.Basic) -> sympy.Basic:
    """At school the cube root of -8 is -2. SymPy's is complex."""
    return value.replace(
        lambda x: x.is_Pow and x.base.is_negative and x.exp.is_Rational and x.exp.q % 2 == 1 and x.exp.q > 1,
        lambda x: (-1) ** (x.exp.p % 2) * (-x.base) ** x.exp,
    )


def _tree(value: sympy.Expr) -> list[Any]:
    if value.is_Rational:
        return ["ratio", str(value.p), str(value.q)]
    if value is sympy.pi:
        return ["pi"]
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Rational):
        return ["+" if value.is_Add else "*" if value.is_Mul else "^", *map(_tree, value.args)]
    estimate = value.evalf(_NAMED_DIGITS)
    # The runtime's named constants are positive.
    if estimate < 0:
        return ["rough", str(estimate)]
    return ["named", write_expression(value), latex_of(value), str(estimate)]
