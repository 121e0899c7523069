"""A filled-in formula as LaTeX, with the brackets that a reader needs and no others."""

import re
from enum import IntEnum

from progressive.program.execution import Value
from progressive.program.formulas import Formula

_LONGEST_NUMBER = 60


class Binding(IntEnum):
    LOGIC = 0
    RELATION = 1
    SUM = 2
    NEGATIVE = 3
    PRODUCT = 4
    FRACTION = 5
    ATOM = 6


_INFIX = {
    "&&": (r"\text{ and }", Binding.LOGIC),
    "||": (r"\text{ or }", Binding.LOGIC),
    "<": ("<", Binding.RELATION),
    "<=": (r"\le", Binding.RELATION),
    ">": (">", Binding.RELATION),
    ">=": (r"\ge", Binding.RELATION),
    "===": ("=", Binding.RELATION),
    "==": ("=", Binding.RELATION),
    "!==": (r"\ne", Binding.RELATION),
    "!=": (r"\ne", Binding.RELATION),
    "+": ("+", Binding.SUM),
    "-": ("-", Binding.SUM),
    "*": (r"\times", Binding.PRODUCT),
}
# By name and number of arguments; @ stands for each argument in turn.
_NOTATIONS = {
    ("/", 2): (r"\frac{@}{@}", Binding.FRACTION),
    ("sqrt", 1): (r"\sqrt{@}", Binding.FRACTION),
    ("cbrt", 1): (r"\sqrt[3]{@}", Binding.FRACTION),
    ("abs", 1): (r"\left|@\right|", Binding.ATOM),
    ("exp", 1): ("e^{@}", Binding.FRACTION),
    ("log", 1): (r"\ln\left(@\right)", Binding.FRACTION),
    ("log2", 1): (r"\log_{2}\left(@\right)", Binding.FRACTION),
    ("log10", 1): (r"\log_{10}\left(@\right)", Binding.FRACTION),
    ("asin", 1): (r"\sin^{-1}\left(@\right)", Binding.FRACTION),
    ("acos", 1): (r"\cos^{-1}\left(@\right)", Binding.FRACTION),
    ("atan", 1): (r"\tan^{-1}\left(@\right)", Binding.FRACTION),
    ("combinations", 2): (r"\binom{@}{@}", Binding.ATOM),
    ("floor", 1): (r"@\text{, rounded down}", Binding.LOGIC),
    ("trunc", 1): (r"\text{whole part of }@", Binding.LOGIC),
    ("ceil", 1): (r"@\text{, rounded up}", Binding.LOGIC),
    ("round", 1): (r"@\text{, to the nearest whole number}", Binding.LOGIC),
    ("round", 2): (r"@\text{, to }@\text{ d.p.}", Binding.LOGIC),
    ("toFixed", 2): (r"@\text{, to }@\text{ d.p.}", Binding.LOGIC),
    ("toPrecision", 2): (r"@\text{, to }@\text{ s.f.}", Binding.LOGIC),
    ("roundSignificant", 2): (r"@\text{, to }@\text{ s.f.}", Binding.LOGIC),
}


def working_of(formula: Formula) -> str:
    return _typeset(formula)[0]


def _within(formula: Formula, least: Binding) -> str:
    latex, binding = _typeset(formula)
    return latex if binding >= least else rf"\left({latex}\right)"


def _number(value: Value) -> tuple[str, Binding]:
    latex = value.latex
    if len(value.text) > _LONGEST_NUMBER and value.decimal and "e" not in value.decimal:
        latex = rf"{value.decimal}\ldots"
    elif not value.exact:
        latex = re.sub(r"(\.0*\d{8})\d+", r"\1\\ldots", latex)
    if re.search(" [+-] ", value.text):
        return latex, Binding.SUM
    if latex.startswith("-"):
        return latex, Binding.NEGATIVE
    if re.fullmatch(r"[\d.]+(\\ldots)?|\\pi", latex):
        return latex, Binding.ATOM
    return latex, Binding.PRODUCT if r"\times" in latex else Binding.FRACTION


def _as_rounding(formula: Formula) -> Formula:
    """`Math.round(x * 100) / 100` is how JavaScript says "to 2 decimal places"."""
    match formula:
        case Formula("/", (Formula("Math.round", (Formula("*", (x, scale)),)), divisor)) if (
            scale == divisor and scale.operation == "number" and scale.value
        ):
            if re.fullmatch("10+", scale.value.text):
                places = str(len(scale.value.text) - 1)
                return Formula("round", (x, Formula("number", value=Value(places, latex=places))))
    return formula


def _typeset(formula: Formula) -> tuple[str, Binding]:
    formula = _as_rounding(formula)
    name, arguments = formula.operation.removeprefix("Math."), formula.arguments
    if name == "number":
        assert formula.value is not None
        return _number(formula.value)
    if name == "negative":
        return f"-{_within(arguments[0], Binding.FRACTION)}", Binding.NEGATIVE
    if name in _INFIX or (name == "sum" and len(arguments) > 1):
        symbol, binding = _INFIX.get(name, _INFIX["+"])
        first = _within(arguments[0], Binding.NEGATIVE if name == "*" else binding)
        least = Binding.PRODUCT if binding >= Binding.SUM else Binding(binding + 1)
        rest = [_within(argument, least) for argument in arguments[1:]]
        rest = [
            rf"\left({part}\right)" if binding >= Binding.SUM and part[0] == "-" else part for part in rest
        ]
        return f" {symbol} ".join([first, *rest]), binding
    if name == "%":
        left, right = (_within(argument, Binding.FRACTION) for argument in arguments)
        return rf"\text{{remainder of }}{left} \div {right}", Binding.LOGIC
    if name in ("**", "pow") and len(arguments) == 2:
        return f"{{{_within(arguments[0], Binding.ATOM)}}}^{{{working_of(arguments[1])}}}", Binding.FRACTION
    if name == "factorial":
        return f"{_within(arguments[0], Binding.ATOM)}!", Binding.FRACTION
    inside = [_within(argument, Binding.RELATION) for argument in arguments]
    if (name, len(arguments)) in _NOTATIONS:
        pattern, binding = _NOTATIONS[name, len(arguments)]
        return re.sub("@", lambda _: inside.pop(0), pattern), binding
    label = re.sub(r"[^\w.]|_", "", name.removeprefix("own "))
    return rf"\mathrm{{{label}}}\left({', '.join(inside)}\right)", Binding.FRACTION
