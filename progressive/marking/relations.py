"""Compare equations, inequalities and sets of real numbers."""

from dataclasses import replace

import sympy

from progressive.marking.amounts import compare_amounts
from progressive.marking.answers import Amount, Answer, Region, Relation
from progressive.marking.equality import constant_ratio
from progressive.marking.meaning import as_region
from progressive.marking.rules import Rules, worst, wrong
from progressive.marking.syntax import UNTYPED
from progressive.marking.verdicts import RIGHT, WRONG, Mark, Verdict

_UNSOLVED = wrong("Finish solving, so that the letter stands alone on one side.")


def _as_relation(answer: Answer) -> Relation | None:
    if isinstance(answer, Amount) and answer.name:
        return Relation(sympy.Symbol(answer.name) - answer.value, "=")
    if isinstance(answer, Region) and isinstance(ray := answer.numbers, sympy.Interval):
        letter = sympy.Symbol(answer.name)
        if ray.end.is_infinite:
            return Relation(letter - ray.start, ">" if ray.left_open else "≥")
        if ray.start.is_infinite:
            return Relation(ray.end - letter, ">" if ray.right_open else "≥")
    return answer if isinstance(answer, Relation) else None


def compare_relations(key: Answer, given: Answer, rules: Rules) -> Mark:
    first, second = _as_relation(key), _as_relation(given)
    if first is None or second is None or first.sign != second.sign:
        return WRONG
    sides = [first.difference, second.difference]
    if first.sign in "=≠":
        sides = [side.as_numer_denom()[0] for side in sides]
    ratio = constant_ratio(*sides) if all(side.free_symbols for side in sides) else None
    if ratio is None or (first.sign in ">≥" and not ratio.is_positive):
        return WRONG
    is_solved = isinstance(key, Region) or (isinstance(key, Amount) and key.value.is_number)
    if is_solved or (isinstance(key, Amount) and rules.demands.has_subject):
        return _UNSOLVED
    return RIGHT


def compare_regions(key: Answer, given: Answer, rules: Rules) -> Mark:
    first, second = as_region(key), as_region(given)
    if first is None or second is None:
        return WRONG
    wanted, typed = _ends(first.numbers), _ends(second.numbers)
    if len(wanted) != len(typed):
        return WRONG

    marks = [
        compare_amounts(_end(a, first), _end(b, second), rules)
        for (a, _), (b, _) in zip(wanted, typed, strict=True)
        if not (a == b and a.is_infinite)
    ]
    mark = worst(*marks)
    if mark.verdict is not Verdict.INCORRECT and [kind for _, kind in wanted] != [kind for _, kind in typed]:
        return wrong("Check whether each end is included.")
    return mark


def _end(value: sympy.Expr, region: Region) -> Amount:
    """A set forgets how its ends were typed. One that can be a short decimal is taken to be one."""
    places = next((n for n in range(40) if value.is_Rational and not 10**n % value.q), None)
    return Amount(value, replace(UNTYPED, places=places), region.unit)


def _ends(numbers: sympy.Set) -> list[tuple[sympy.Expr, str]]:
    """Each end of each piece from left to right, with its bracket."""
    pieces = numbers.args if isinstance(numbers, sympy.Union) else (numbers,)
    found = []
    for piece in pieces:
        if isinstance(piece, sympy.Interval):
            found.append(
                [(piece.start, "[("[bool(piece.left_open)]), (piece.end, "])"[bool(piece.right_open)])]
            )
        else:
            found += [[(point, ".")] for point in piece]
    return [end for piece in sorted(found, key=lambda piece: piece[0][0].evalf()) for end in piece]
