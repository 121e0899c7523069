"""SymPy works out a program's arithmetic again, sharing no code with the runtime in V8.

It checks each step that is a formula, and the first operations that left the safe integers, which covers
loops and functions. What has an approximate operand is left out: its digits could not settle a dispute.
"""

import operator
import re
from collections.abc import Callable
from fractions import Fraction

import sympy

from progressive.marking import Unreadable
from progressive.marking.algebra_text import read_expression, write_expression
from progressive.program import engine
from progressive.program.execution import Execution, Finding, FindingKind, Value
from progressive.program.formulas import Formula

_LARGEST_POWER_BITS = 200_000
_HALF = sympy.Rational(1, 2)


class _Unchecked(Exception):
    """SymPy has nothing to say about this formula."""


def _truncate(x: sympy.Expr) -> sympy.Expr:
    return sympy.ceiling(x) if x < 0 else sympy.floor(x)


def _to_places(x: sympy.Expr, places: sympy.Expr = sympy.S.Zero) -> sympy.Expr:
    scale = 10 ** _truncate(places)
    return sympy.sign(x) * sympy.floor(abs(x) * scale + _HALF) / scale


def _to_figures(x: sympy.Expr, figures: sympy.Expr) -> sympy.Expr:
    return x and _to_places(x, figures - 1 - sympy.floor(sympy.log(abs(x), 10)))


def _power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    size = max((max(abs(x.p), x.q).bit_length() for x in base.atoms(sympy.Rational)), default=2)
    is_hard = abs(exponent) * size > _LARGEST_POWER_BITS or (not exponent.is_Integer and size > 64)
    if is_hard or (exponent.is_Rational and exponent.q > 12):
        return sympy.Pow(base, exponent, evaluate=False)
    return base**exponent


def _on_bits(apply: Callable[[int, int], int]) -> Callable[[sympy.Expr, sympy.Expr], sympy.Expr]:
    return lambda a, b: sympy.Integer(apply(int(_truncate(a)), int(_truncate(b))))


_OPERATIONS: dict[str, Callable[..., sympy.Basic]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": lambda a, b: a - b * _truncate(a / b),
    "**": _power,
    "&": _on_bits(operator.and_),
    "|": _on_bits(operator.or_),
    "^": _on_bits(operator.xor),
    "<<": _on_bits(operator.lshift),
    ">>": _on_bits(operator.rshift),
    "negative": operator.neg,
    "pow": _power,
    "sqrt": lambda x: _power(x, _HALF),
    "cbrt": lambda x: sympy.sign(x) * _power(abs(x), sympy.Rational(1, 3)),
    "hypot": lambda *sides: _power(sympy.Add(*(side**2 for side in sides)), _HALF),
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "trunc": _truncate,
    "max": sympy.Max,
    "min": sympy.Min,
    "toFixed": _to_places,
    "round": _to_places,
    "toPrecision": _to_figures,
    "roundSignificant": _to_figures,
    "log2": lambda x: sympy.log(x, 2),
    "log10": lambda x: sympy.log(x, 10),
    "sum": sympy.Add,
    "mean": lambda *values: sympy.Add(*values) / len(values),
    "gcd": lambda *values: abs(sympy.gcd_list(values)),
    "lcm": lambda *values: abs(sympy.lcm_list(values)),
    "factorial": sympy.factorial,
    "combinations": sympy.binomial,
    **{name: getattr(sympy, name) for name in ("exp", "log", "sin", "cos", "tan", "asin", "acos", "atan")},
}


def warm_up() -> None:
    engine.warm_up()
    recompute("Math.sqrt(8) / 2", engine.execute("Math.sqrt(8) / 2"))


def recompute(program: str, execution: Execution) -> tuple[Finding, ...]:
    """Compare the values in `execution` with SymPy's. At most one finding for each line."""
    audit = engine.trace(program, audit=True)
    claims: list[tuple[int | None, Formula, Value]] = [
        (step.line, formula, step.value)
        for step, formula in zip(execution.steps, audit.formulas, strict=False)
        if formula and step.value
    ]
    claims += [(operation.line, operation.formula, operation.result) for operation in audit.operations]
    findings: dict[int | None, Finding] = {}
    for line, formula, value in claims:
        try:
            expected = _evaluate(formula)
            differs = _differ(expected, _number(value), value.exact)
        except (_Unchecked, Unreadable, TypeError, ValueError, ArithmeticError, RecursionError):
            # SymPy cannot always decide a sign or a floor.
            continue
        if differs and line not in findings:
            shown = write_expression(expected if value.exact else expected.evalf(20))
            message = (
                f"The program got {value.text[:200]} here, but a second calculation gives {shown[:200]}."
            )
            findings[line] = Finding(FindingKind.RECOMPUTED_DIFFERENTLY, message, line)
    return tuple(findings.values())


def _number(value: Value) -> sympy.Expr:
    if re.fullmatch(r"-?\d+(/\d+|(\.\d+)?(e[+-]?\d{1,5})?)", value.text):
        return sympy.Rational(Fraction(value.text))
    if not value.decimal or "," in value.text:
        raise _Unchecked
    return read_expression(value.text)


def _evaluate(formula: Formula) -> sympy.Expr:
    name = formula.operation if formula.operation in _OPERATIONS else formula.operation.removeprefix("Math.")
    if name not in _OPERATIONS:
        if formula.value is None or not formula.value.exact:
            raise _Unchecked
        return _number(formula.value)
    return _OPERATIONS[name](*[_evaluate(argument) for argument in formula.arguments])


def _differ(expected: sympy.Expr, claimed: sympy.Expr, is_exact: bool) -> bool:
    if is_exact and expected.is_Rational and claimed.is_Rational:
        return bool(expected != claimed)
    if expected == claimed:
        return False
    ours, theirs = expected.evalf(60), claimed.evalf(60)
    if not (ours.is_Number and ours.is_finite):
        return False
    # An approximation shows 12 digits or more, and one that cancels to almost nothing becomes 0.
    tolerance = sympy.Float("1e-45") if is_exact else sympy.Float("1e-9")
    return bool(abs(ours - theirs) > tolerance * (abs(ours) + (1 if claimed == 0 else 0)))
