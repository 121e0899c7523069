"""Decide whether two expressions are equal. Numbers can refute equality; only algebra confirms it."""

from collections.abc import Iterator
from itertools import cycle, islice

import sympy
from sympy import Expr, Rational
from sympy.core.evalf import PrecisionExhausted

from progressive.limits import ANSWER_CHARS

_SAMPLES = [Rational(p, q) for p, q in ((7, 19), (31, 13), (67, 11), (11, 17), (103, 23), (29, 43), (379, 7))]


class Unproven(Exception):
    """Two expressions agree wherever they were tried, and SymPy finds no proof that they are equal."""


def equal(first: Expr, second: Expr) -> bool:
    """Letters stand for real numbers, and only those count for which both sides are real."""
    if first == second:
        return True
    if (first.is_Rational and second.is_Rational) or any(
        side.has(sympy.oo, -sympy.oo) for side in (first, second)
    ):
        return False
    difference = first - second
    if difference.is_Rational:
        return bool(difference == 0)
    symbols = sorted(difference.free_symbols, key=str)
    if not symbols:
        return not _is_nonzero(difference) and _prove_zero(difference)
    if difference.is_rational_function():
        sample = difference.xreplace(next(_points(symbols)))
        return not (sample.is_Rational and sample != 0) and equal_as_fractions(difference)
    may_be_complex = difference.has(sympy.I)
    for point in _points(sorted(first.free_symbols | second.free_symbols, key=str)):
        values = [side.xreplace(point) for side in (first, second)]
        counts = all(value.is_finite is not False and (may_be_complex or _is_real(value)) for value in values)
        if counts and _is_nonzero(values[0] - values[1], digits=60):
            return False
    return _prove_zero(difference)


def equal_as_fractions(difference: Expr) -> bool:
    numerator = sympy.expand(difference.as_numer_denom()[0])
    if numerator.is_number:
        return equal(numerator, sympy.S.Zero)
    return all(equal(c, sympy.S.Zero) for c in sympy.Poly(numerator, *numerator.free_symbols).coeffs())


def constant_ratio(first: Expr, second: Expr) -> Expr | None:
    """The number, other than 0, that `second` must be multiplied by to give `first`."""
    for point in _points(sorted(first.free_symbols | second.free_symbols, key=str)):
        top, bottom = first.xreplace(point), second.xreplace(point)
        if top.is_finite and bottom.is_finite and top != 0 and bottom != 0:
            ratio = top / bottom if (top / bottom).is_Rational else sympy.simplify(top / bottom)
            return ratio if ratio != 0 and equal(first, ratio * second) else None
    return None


def _points(symbols: list[sympy.Symbol]) -> Iterator[dict[sympy.Symbol, Expr]]:
    for signs in ((1,), (-1,), (1, -1), (-1, 1))[: 2 if len(symbols) < 2 else 4]:
        for start in range(0, len(_SAMPLES), 2):
            sizes = islice(cycle(_SAMPLES), start, None)
            yield {symbol: sign * size for symbol, sign, size in zip(symbols, cycle(signs), sizes)}


def _is_real(number: Expr) -> bool:
    return bool(number.evalf(15).is_real)


def _is_nonzero(number: Expr, digits: int = ANSWER_CHARS + 100) -> bool:
    try:
        value = number.evalf(10, maxn=digits, strict=True)
    except PrecisionExhausted:
        return False
    if not value.is_finite or value == 0:
        return False
    # evalf cannot bound its error for every function, and then noise changes with the precision.
    return bool(abs(value - number.evalf(40, maxn=digits)) < abs(value) / 1000)


def _prove_zero(difference: Expr) -> bool:
    if sympy.expand(difference) == 0:
        return True
    # Negative letters have been sampled. Proofs are for positive ones, where the laws of logs hold.
    positive, _ = sympy.posify(difference)
    for rewrite in (
        lambda value: sympy.expand(sympy.radsimp(sympy.sqrtdenest(value))),
        sympy.simplify,
        lambda value: sympy.simplify(sympy.expand_log(value, force=True, factor=True)),
        lambda value: sympy.simplify(sympy.logcombine(value, force=True)),
        lambda value: sympy.simplify(value.rewrite(sympy.exp)),
        lambda value: sympy.simplify(sympy.powdenest(sympy.factor(value, deep=True), force=True)),
    ):
        if rewrite(positive) == 0:
            return True
    if difference.is_number and difference.is_algebraic and sympy.minimal_polynomial(difference).is_Symbol:
        return True
    raise Unproven
