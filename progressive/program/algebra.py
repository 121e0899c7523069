"""The algebra functions that programs call, computed by SymPy in the worker."""

from collections.abc import Callable

import sympy

from progressive.program.algebra_forms import (
    AlgebraError,
    Argument,
    Arguments,
    Item,
    Result,
    as_result,
    as_text,
    is_real,
    latex_of,
    with_real_roots,
)
from progressive.program.solving import solve

__all__ = ["AlgebraError", "reply_to", "warm_up"]


def warm_up() -> None:
    """SymPy imports much of itself on first use."""
    reply_to("solve", "x^2 > 2")
    reply_to("simplify", "(x^2 - 1)/(x + 1)")
    reply_to("integrate", "x")


def reply_to(name: str, *given: Argument) -> dict[str, object]:
    """A call's result, and the LaTeX that shows what was asked."""
    arguments = Arguments()
    try:
        arguments.add(list(given))
        if not arguments.items:
            raise AlgebraError(f'{name} needs algebra in quotes, as in {name}("x^2 - 4").')
        result, working = _FUNCTIONS[name](arguments)
    except (AlgebraError, MemoryError):
        raise
    except Exception as error:
        # SymPy has no one exception for a problem that is beyond it.
        raise AlgebraError(f"{name} cannot work this out. Rearrange it, or use another method.") from error
    return {"result": result, "working": working}


def _formula(item: Item) -> Item:
    """The right side of "y = x^2"."""
    value = item.value
    if isinstance(value, sympy.Eq) and value.lhs.is_Symbol and not value.rhs.has(value.lhs):
        return Item(value.rhs, item.latex.partition("=")[2])
    return item


def _rewriting(
    verb: str, rewrite: Callable[[sympy.Expr], sympy.Expr]
) -> Callable[[Arguments], tuple[Result, str]]:
    def apply(arguments: Arguments) -> tuple[Result, str]:
        item = arguments.items[0]
        if any(not extra.value.is_Symbol for extra in arguments.items[1:]):
            raise AlgebraError(f"{verb} one expression at a time.")
        value, working = item.value.subs(arguments.known), rf"\text{{{verb} }}{item.latex}"
        if verb == "Factorise" and value.is_Integer and value > 1:
            return _prime_factors(value), working
        if isinstance(value, sympy.Rel):
            return as_text(value.func(rewrite(value.lhs), rewrite(value.rhs), evaluate=False)), working
        return as_result(rewrite(value)), working

    return apply


def _prime_factors(number: sympy.Integer) -> Result:
    powers = sorted(sympy.factorint(number).items())
    return {
        "text": "*".join(f"{prime}^{times}" if times > 1 else f"{prime}" for prime, times in powers),
        "latex": r" \times ".join(
            f"{prime}^{{{times}}}" if times > 1 else f"{prime}" for prime, times in powers
        ),
    }


def _variable(expression: sympy.Basic, rest: list[Item]) -> tuple[sympy.Symbol, list[Item]]:
    """The variable that the next argument names, or else the obvious one; and the arguments left."""
    present = {symbol.name: symbol for symbol in expression.free_symbols}
    if rest and rest[0].value.is_Symbol:
        name = rest[0].value.name
        if present and name not in present:
            raise AlgebraError(f"{name} is not in the expression, which has {', '.join(sorted(present))}.")
        return present.get(name, rest[0].value), rest[1:]
    if len(present) == 1:
        return next(iter(present.values())), rest
    if present and "x" not in present:
        raise AlgebraError(f'Say which variable is meant, such as "{min(present)}", after the expression.')
    return present.get("x", sympy.Symbol("x", real=True)), rest


def _with_values(value: sympy.Basic, known: dict[sympy.Symbol, sympy.Expr]) -> sympy.Basic:
    by_name = {symbol.name: number for symbol, number in known.items()}
    values = {s: by_name[s.name] for s in value.free_symbols if s.name in by_name}
    return with_real_roots(value.subs(values, simultaneous=True))


def _where(known: dict[sympy.Symbol, sympy.Expr]) -> str:
    values = r",\ ".join(f"{latex_of(symbol)} = {latex_of(value)}" for symbol, value in known.items())
    return values and rf"\text{{ where }}{values}"


def _substitute(arguments: Arguments) -> tuple[Result, str]:
    item, rest, known = _formula(arguments.items[0]), arguments.items[1:], arguments.known
    while rest:
        if isinstance(rest[0].value, sympy.Eq) and rest[0].value.lhs.is_Symbol:
            variable, value = rest[0].value.args
        else:
            variable, rest = _variable(item.value, rest)
            if not rest or rest[0].is_relation or variable in known:
                raise AlgebraError('Give each variable one value: substitute("x^2 + 1", {x: 3}).')
            value = rest[0].value
        known[variable], rest = value, rest[1:]
    return as_result(_with_values(item.value, known)), item.latex + _where(known)


def _expression(arguments: Arguments, name: str) -> Item:
    item = _formula(arguments.items[0])
    if item.is_relation:
        raise AlgebraError(f'{name} takes an expression, not an equation: {name}("x^2 + 1", "x").')
    return item


def _differentiate(arguments: Arguments) -> tuple[Result, str]:
    item = _expression(arguments, "differentiate")
    variable, rest = _variable(item.value, arguments.items[1:])
    order = rest[0].value if rest else sympy.Integer(1)
    # A number straight after the expression could as well be a point as an order.
    if rest and (len(arguments.items) != 3 or len(rest) != 1 or not order.is_Integer or not 0 < order <= 100):
        raise AlgebraError(
            'For the gradient at a point, write differentiate("x^3", {x: 2}). '
            'For the second derivative, write differentiate("x^3", "x", 2).'
        )
    derivative = sympy.diff(item.value, variable, order)
    if any(_with_values(sign, arguments.known) == 0 for sign in derivative.atoms(sympy.sign)):
        raise AlgebraError("The graph may have a corner at this point, where it has no gradient.")
    result = _with_values(derivative, arguments.known)
    power = f"^{{{order}}}" if order > 1 else ""
    working = rf"\frac{{d{power}}}{{d{latex_of(variable)}{power}}}\left({item.latex}\right)"
    return as_result(result), working + _where(arguments.known)


def _integrate(arguments: Arguments) -> tuple[Result, str]:
    item = _expression(arguments, "integrate")
    integrand, rest = _with_values(item.value, arguments.known), arguments.items[1:]
    if len(rest) == 3 and rest[0].is_number and rest[2].value.is_Symbol:
        rest = [rest[2], *rest[:2]]
    variable, bounds = _variable(integrand, rest)
    if len(bounds) not in (0, 2) or any(bound.is_relation for bound in bounds):
        raise AlgebraError('Give both limits or neither: integrate("x^2", "x", 0, 3).')
    result = with_real_roots(sympy.integrate(integrand, (variable, *(bound.value for bound in bounds))))
    if result.has(sympy.Integral) and result.free_symbols:
        raise AlgebraError("This integral has no formula. Give limits that are numbers.")
    if result.has(sympy.I) and not integrand.has(sympy.I) and bounds and not is_real(result):
        raise AlgebraError("The function is not defined everywhere between these limits. Check them.")
    limits = f"_{{{bounds[0].latex}}}^{{{bounds[1].latex}}}" if bounds else ""
    working = rf"\int{limits} \left({item.latex}\right) \, d{latex_of(variable)}"
    return as_result(result), working + _where(arguments.known)


_FUNCTIONS: dict[str, Callable[[Arguments], tuple[Result, str]]] = {
    "solve": solve,
    "simplify": _rewriting(
        "Simplify", lambda value: min(sympy.expand(value), sympy.simplify(value), key=sympy.count_ops)
    ),
    "expand": _rewriting("Expand", sympy.expand),
    "factor": _rewriting("Factorise", sympy.factor),
    "substitute": _substitute,
    "differentiate": _differentiate,
    "integrate": _integrate,
}
