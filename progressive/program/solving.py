"""`solve`: equations, systems and inequalities, over the real numbers."""

import sympy

from progressive.marking.algebra_text import write_expression
from progressive.program.algebra_forms import (
    AlgebraError,
    Arguments,
    Item,
    Result,
    as_result,
    is_real,
    latex_of,
    with_real_roots,
)

_EXAMPLE = 'solve("2*x + 3 = 7", "x")'


def solve(arguments: Arguments) -> tuple[Result, str]:
    items = arguments.items
    unknowns = [item.value for item in items[1:] if item.value.is_Symbol]
    problem = _as_relations([*items[:1], *(item for item in items[1:] if not item.value.is_Symbol)])
    links = [link.subs(arguments.known) for item in problem for link in sympy.And.make_args(item.value)]
    equations = [link for link in links if isinstance(link, sympy.Eq)]
    conditions = [link for link in links if not isinstance(link, sympy.Eq)]
    present = sorted(
        set().union(*(item.value.free_symbols for item in problem)) - set(arguments.known), key=str
    )
    if len(equations) > len(present) and any(link.has(sympy.E, sympy.I) for link in equations):
        raise AlgebraError("e and i are constants. Use other letters for the unknowns.")
    unknowns = _unknowns(unknowns, present, len(equations))
    working = r"\text{Solve }" + r",\quad ".join(item.latex for item in problem)
    written = [
        *equations,
        *(1 / divisor.subs(arguments.known) for item in items for divisor in item.divisors),
    ]

    if len(present) == 1:
        return _in_one_unknown(unknowns[0], equations, conditions, written), working
    if not equations:
        raise AlgebraError("An inequality can have only one variable. Put numbers in for the others.")
    return _system(unknowns, present, equations, conditions, written), working


def _as_relations(items: list[Item]) -> list[Item]:
    """An expression alone equals zero, two are equal to each other, and three numbers are a quadratic's."""
    if len(items) == 3 and all(item.is_number for item in items):
        quadratic = sympy.Poly([item.value for item in items], sympy.Symbol("x", real=True)).as_expr()
        items = [Item(quadratic, latex_of(quadratic))]
    if len(items) == 2 and not items[0].is_relation and items[1].is_number:
        return [
            Item(
                sympy.Eq(items[0].value, items[1].value, evaluate=False), f"{items[0].latex}={items[1].latex}"
            )
        ]
    if not items or any(item.is_number for item in items):
        raise AlgebraError(f"solve needs an equation with an unknown, in quotes: {_EXAMPLE}.")
    return [
        item if item.is_relation else Item(sympy.Eq(item.value, 0, evaluate=False), f"{item.latex}=0")
        for item in items
    ]


def _unknowns(named: list[sympy.Symbol], present: list[sympy.Symbol], equations: int) -> list[sympy.Symbol]:
    by_name = {symbol.name: symbol for symbol in present}
    if not present:
        raise AlgebraError(
            f"There is no unknown to solve for. Write it like {_EXAMPLE}; e and i are constants."
        )
    if missing := [symbol.name for symbol in named if symbol.name not in by_name]:
        raise AlgebraError(f"{missing[0]} is not in the equation, which has {', '.join(by_name)}.")
    unknowns = [by_name[name] for name in dict.fromkeys(symbol.name for symbol in named)] or present
    if len(unknowns) > equations > 0:
        raise AlgebraError(
            f"There are more unknowns ({', '.join(map(str, unknowns))}) than equations. "
            'Text in quotes cannot see variables: give their values with solve("a*x = 6", {a: a}), '
            "or name the one to solve for."
        )
    return unknowns


def _in_one_unknown(
    unknown: sympy.Symbol,
    equations: list[sympy.Eq],
    conditions: list[sympy.Basic],
    written: list[sympy.Basic],
) -> Result:
    domain = sympy.Reals if unknown.is_real else sympy.Complexes
    for condition in conditions:
        if not equations and condition.has(sympy.sin, sympy.cos, sympy.tan):
            raise AlgebraError(
                "Inequalities with sin, cos or tan cannot be solved. Solve the equation instead."
            )
        domain &= sympy.solveset(condition, unknown, sympy.Reals)
    _refuse_degrees(unknown, equations, domain)
    solutions = domain
    for equation in equations:
        solutions &= _solution_set(equation, unknown, domain)
    if isinstance(solutions, sympy.FiniteSet) and unknown.is_real:
        solutions = sympy.FiniteSet(*(x for x in solutions if _is_defined(written, {unknown: x})))
    if solutions.is_empty:
        return _no_solutions([unknown.name])
    if isinstance(solutions, sympy.FiniteSet):
        values = sorted(solutions, key=lambda value: value.evalf(30, chop=True).as_real_imag())
        return {"items": [as_result(_tidied(value)) for value in values], "names": [unknown.name]}
    return _ranges(unknown, solutions)


def _refuse_degrees(unknown: sympy.Symbol, equations: list[sympy.Eq], domain: sympy.Set) -> None:
    angles = [call.args[0] for link in equations for call in link.atoms(sympy.sin, sympy.cos, sympy.tan)]
    is_in_radians = any(angle.has(unknown) and not angle.has(sympy.pi) for angle in angles)
    if is_in_radians and isinstance(domain, sympy.Interval) and domain.sup in (90, 180, 270, 360, 720):
        raise AlgebraError(f"Angles are in radians. For degrees, write sin({unknown}*pi/180).")


def _is_defined(written: list[sympy.Basic], point: dict[sympy.Symbol, sympy.Expr]) -> bool:
    """SymPy cancels freely: it takes -2 to solve ln(x) + ln(x - 1) = ln(6), and 0 to solve x^2/x = 0."""
    parts = (part for whole in written for part in whole.atoms(sympy.log, sympy.Pow))
    risky = (part for part in parts if part.has(*point) and not part.is_polynomial())
    values = (with_real_roots(part.subs(point)) for part in risky)
    return all(value.free_symbols or (not value.has(sympy.zoo) and is_real(value)) for value in values)


def _no_solutions(names: list[str]) -> Result:
    return {"items": [], "names": names, "text": "no real solutions", "latex": r"\text{no real solutions}"}


def _solution_set(equation: sympy.Eq, unknown: sympy.Symbol, domain: sympy.Set) -> sympy.Set:
    difference = equation.lhs - equation.rhs
    # An unknown that appears once, as in (1 + r/12)^120 = 2, is better unwrapped than multiplied out.
    polynomial = difference.as_poly(unknown) if difference.count(unknown) > 1 else None
    if (
        unknown.is_real
        and polynomial
        and polynomial.degree() > 2
        and polynomial.domain in (sympy.ZZ, sympy.QQ)
    ):
        # The formulas for cubics and quartics give real roots in terms of complex ones.
        plain = sympy.roots(polynomial, cubics=False, quartics=False)
        is_complete = sum(plain.values()) == polynomial.degree()
        return sympy.FiniteSet(*(filter(is_real, plain) if is_complete else polynomial.real_roots()))
    solutions = sympy.solveset(difference, unknown, domain)
    if solutions.has(sympy.ConditionSet, sympy.Intersection) and not difference.has(
        sympy.sin, sympy.cos, sympy.tan
    ):
        return sympy.FiniteSet(*sympy.solve(difference, unknown))
    return solutions


def _tidied(value: sympy.Expr) -> sympy.Expr:
    return sympy.simplify(value) if value.has(sympy.Function) else value


def _ranges(unknown: sympy.Symbol, solutions: sympy.Set) -> Result:
    if solutions == sympy.Reals:
        return {"text": "all real numbers", "latex": r"\text{all real numbers}"}
    if solutions.has(sympy.ImageSet):
        raise AlgebraError(
            f'There are infinitely many solutions. Add a range: solve([..., "0 <= {unknown} <= 2*pi"]).'
        )
    pieces = solutions.args if isinstance(solutions, sympy.Union) else (solutions,)
    if not all(isinstance(piece, sympy.Interval | sympy.FiniteSet) for piece in pieces):
        raise NotImplementedError
    pieces = [p for piece in pieces for p in (map(sympy.FiniteSet, piece) if piece.is_FiniteSet else [piece])]
    chains = [_chain(unknown, piece) for piece in sorted(pieces, key=lambda piece: piece.inf)]
    signs = {"<=": r"\le", ">=": r"\ge"}
    return {
        "text": " or ".join(
            " ".join(x if isinstance(x, str) else write_expression(x) for x in c) for c in chains
        ),
        "latex": r" \text{ or } ".join(
            " ".join(signs.get(x, x) if isinstance(x, str) else latex_of(x) for x in chain)
            for chain in chains
        ),
    }


def _chain(unknown: sympy.Symbol, piece: sympy.Set) -> list[sympy.Basic | str]:
    if piece.has(sympy.CRootOf):
        raise NotImplementedError
    if piece.is_FiniteSet:
        return [unknown, "=", piece.inf]
    if piece.sup is sympy.oo:
        return [unknown, ">" if piece.left_open else ">=", piece.inf]
    upper = [unknown, "<" if piece.right_open else "<=", piece.sup]
    return upper if piece.inf is -sympy.oo else [piece.inf, "<" if piece.left_open else "<=", *upper]


def _system(
    unknowns: list[sympy.Symbol],
    present: list[sympy.Symbol],
    equations: list[sympy.Eq],
    conditions: list[sympy.Basic],
    written: list[sympy.Basic],
) -> Result:
    # Asking for x alone in two equations still means solving for y too.
    solved_for = present if len(present) <= len(equations) else unknowns
    points = []
    for found in sympy.solve(equations, solved_for, dict=True):
        if any(unknown not in found or found[unknown].free_symbols & set(solved_for) for unknown in unknowns):
            raise AlgebraError("The equations have infinitely many solutions. One may repeat another.")
        is_allowed = all(condition.subs(found) is not sympy.false for condition in conditions)
        point = [found[unknown] for unknown in unknowns]
        is_allowed = is_allowed and all(map(is_real, found.values())) and _is_defined(written, found)
        if is_allowed and point not in points:
            points.append(point)
    names = [unknown.name for unknown in unknowns]
    if not points:
        return _no_solutions(names)
    if len(names) == 1:
        return {"items": [as_result(value) for (value,) in points], "names": names}
    results = [
        {"items": [as_result(value) for value in point], "names": names, "isPoint": True} for point in points
    ]
    return results[0] if len(results) == 1 else {"items": results, "names": names}
