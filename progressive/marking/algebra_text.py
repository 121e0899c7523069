"""SymPy expressions from and to text, for code that already runs in a worker.

Reading follows the marker: `log` has base 10, `ln` and `Math.log` are natural, and `e` and `i` are the
constants. Unlike the marker it knows no units, and takes `x1` or a word such as `width` for one variable.
Symbols carry no assumptions.
"""

from decimal import Decimal
from itertools import pairwise
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from progressive.limits import PROGRAM_CHARS
from progressive.marking.expressions import expression
from progressive.marking.parser import parse
from progressive.marking.syntax import Hints, Kind, Node
from progressive.marking.verdicts import Unreadable

_RELATIONS = {"=": sympy.Eq, "≠": sympy.Ne, "<": sympy.Lt, ">": sympy.Gt, "≤": sympy.Le, "≥": sympy.Ge}


def read_expression(text: str) -> sympy.Expr:
    """Raises `Unreadable`."""
    return expression(_tree(text))


def read_relation(text: str) -> sympy.Basic:
    """An unevaluated equation or inequality; a chain gives an `And` of its links. Raises `Unreadable`."""
    tree = _tree(text).bare
    if tree.kind is not Kind.RELATION or not set(tree.text) <= _RELATIONS.keys() or "" in tree.symbols:
        raise Unreadable("Write one equation or inequality, such as 2x + 1 = 7.", tree.position)
    sides = pairwise(expression(side) for side in tree.children)
    try:
        links = [_RELATIONS[sign](*pair, evaluate=False) for sign, pair in zip(tree.text, sides, strict=True)]
    except TypeError:
        raise Unreadable("Only real numbers can be compared with < or >.", tree.position) from None
    return links[0] if len(links) == 1 else sympy.And(*links, evaluate=False)


def write_expression(expr: sympy.Basic) -> str:
    """Text that the marker and `read_expression` read back, such as `2*sqrt(2)` or `x^2 + 1`."""
    return str(_Writer().doprint(expr)).replace("**", "^")


def _tree(text: str) -> Node:
    # In code, "a+-b" adds a negative number: it is not a±b.
    try:
        return parse(text.replace("+-", " -"), Hints(is_code=True), PROGRAM_CHARS)
    except RecursionError:
        raise Unreadable("This is nested too deeply to read.") from None


class _Writer(StrPrinter):  # type: ignore[misc]
    """SymPy finds these methods by the name of the class being printed."""

    def _print_Integer(self, number: Any) -> str:
        return f"{Decimal(number.p):f}"  # str() refuses more than 4,300 digits

    def _print_Rational(self, number: Any) -> str:
        return f"{Decimal(number.p):f}/{Decimal(number.q):f}"

    def _print_Exp1(self, _: Any) -> str:
        return "e"

    def _print_ImaginaryUnit(self, _: Any) -> str:
        return "i"

    def _print_Infinity(self, _: Any) -> str:
        return "infinity"

    def _print_NegativeInfinity(self, _: Any) -> str:
        return "-infinity"

    def _print_Function(self, call: Any) -> str:
        name = {"log": "ln", "Abs": "abs"}.get(call.func.__name__, call.func.__name__)
        if name == "binomial":
            return rf"\binom{{{self._print(call.args[0])}}}{{{self._print(call.args[1])}}}"
        return f"{name}({self.stringify(call.args, ', ')})"

    def _print_Relational(self, relation: Any) -> str:
        sign = "=" if relation.rel_op == "==" else relation.rel_op
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"
