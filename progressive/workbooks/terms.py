"""JavaScript's operations as spreadsheet formulas that mean the same.

Each term is also worked out in doubles, as a spreadsheet will, which shows where that leaves the exact value.
"""

import math
import operator
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from fractions import Fraction

from progressive.marking.rounding import round_to

# In doubles 4.35 * 100 is 434.99999999999994. Rounding to this many places first keeps its floor at 435.
_STEADY_PLACES = 9
_MOST_ARGUMENTS = 255
_LARGEST_COUNT = 10_000


class NotPlain(Exception):
    """Why a solution cannot be put in formulas, in words for a teacher."""


class Level(IntEnum):
    """How tightly a term holds together. A spreadsheet reads -2^2 as 4, so a negation counts as a sum."""

    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


class Kind(Enum):
    NUMBER = auto()
    BIGINT = auto()
    NUMERAL = auto()  # What `toFixed` gives: text, which + would join.
    TRUTH = auto()


@dataclass(frozen=True)
class Term:
    """`value` is NaN where a spreadsheet shows an error. A `noisy` one was computed from a rounded number."""

    text: str
    value: float
    level: Level = Level.ATOM
    noisy: bool = False
    kind: Kind = Kind.NUMBER

    @property
    def is_rough(self) -> bool:
        return self.noisy or not self.value.is_integer()

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


@dataclass(frozen=True)
class Span:
    """A list. `text` is its range of cells, or its items with commas."""

    text: str
    items: tuple[Term, ...]


def _rounded(value: float, places: float) -> float:
    return float(round_to(Fraction(f"{value:.15g}"), int(places)))


def _counting(function: Callable[..., int]) -> Callable[..., int]:
    def count(*values: float) -> int:
        if not all(0 <= value <= _LARGEST_COUNT for value in values[-1:]):
            raise OverflowError
        return function(*map(int, values))

    return count


def _only_mode(*values: float) -> float:
    if len(modes := statistics.multimode(values)) > 1 or len(set(values)) == len(values):
        raise NotPlain("Its numbers have several modes or none, which a spreadsheet's MODE does not show.")
    return modes[0]


_OPERATORS: dict[str, tuple[str, Level, Callable[[float, float], float]]] = {
    "+": ("+", Level.SUM, operator.add),
    "-": ("-", Level.SUM, operator.sub),
    "*": ("*", Level.PRODUCT, operator.mul),
    "/": ("/", Level.PRODUCT, operator.truediv),
    "**": ("^", Level.POWER, math.pow),
}
_COMPARISONS: dict[str, tuple[str, Callable[[float, float], bool]]] = {
    "<": ("<", operator.lt),
    "<=": ("<=", operator.le),
    ">": (">", operator.gt),
    ">=": (">=", operator.ge),
    **dict.fromkeys(("==", "==="), ("=", operator.eq)),
    **dict.fromkeys(("!=", "!=="), ("<>", operator.ne)),
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "ABS": abs,
    "SIGN": lambda value: (value > 0) - (value < 0),
    "SQRT": math.sqrt,
    "EXP": math.exp,
    "LN": math.log,
    "LOG": math.log,
    "LOG10": math.log10,
    **{name.upper(): getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    "ATAN2": lambda x, y: math.atan2(y, x),
    "INT": math.floor,
    "CEILING.MATH": math.ceil,
    "TRUNC": math.trunc,
    "ROUND": _rounded,
    "MOD": operator.mod,
    "FACT": _counting(math.factorial),
    "COMBIN": _counting(math.comb),
    "PERMUT": _counting(math.perm),
    "GCD": lambda *values: math.gcd(*map(int, values)),
    "LCM": lambda *values: math.lcm(*map(int, values)),
    "COUNT": lambda *values: len(values),
    "SUMSQ": lambda *values: sum(value * value for value in values),
    "SUM": lambda *values: sum(values),
    "MIN": lambda *values: min(values),
    "MAX": lambda *values: max(values),
    "AVERAGE": lambda *values: statistics.fmean(values),
    "MEDIAN": lambda *values: statistics.median(values),
    "MODE": _only_mode,
    "VARP": lambda *values: statistics.pvariance(values),
    "VAR": lambda *values: statistics.variance(values),
    "STDEVP": lambda *values: statistics.pstdev(values),
    "STDEV": lambda *values: statistics.stdev(values),
    "AND": lambda *values: all(values),
    "OR": lambda *values: any(values),
    "NOT": operator.not_,
}
_OF_ONE = {
    "log": "LN",
    "factorial": "FACT",
    **{
        name: name.upper()
        for name in ("abs", "sign", "sqrt", "exp", "log10", "sin", "cos", "tan", "asin", "acos", "atan")
    },
}
_OF_TWO = {
    **dict.fromkeys(("combinations", "choose", "binomial", "nCr"), "COMBIN"),
    **dict.fromkeys(("permutations", "nPr"), "PERMUT"),
}
_OF_MANY = {
    **{name: name.upper() for name in ("sum", "min", "max", "median", "mode", "gcd", "lcm", "average")},
    "hcf": "GCD",
    "mean": "AVERAGE",
    "variance": "VARP",
    "sampleVariance": "VAR",
    "standardDeviation": "STDEVP",
    "sampleStandardDeviation": "STDEV",
}
_TO_WHOLE = {"floor": "INT", "ceil": "CEILING.MATH", "trunc": "TRUNC"}
CONSTANTS = {"Math.PI": Term("PI()", math.pi), "Math.E": Term("EXP(1)", math.e)}


def number(text: str) -> Term:
    return Term(text.upper(), float(text))


def binary(sign: str, left: Term, right: Term) -> Term:
    kinds = {left.kind, right.kind}
    if sign in _COMPARISONS and Kind.NUMERAL not in kinds:
        return _comparison(sign, left, right)
    if sign in {"&&", "||"} and kinds == {Kind.TRUTH}:
        return replace(function("AND" if sign == "&&" else "OR", left, right), kind=Kind.TRUTH)
    if sign == "%":
        return replace(_remainder(left, right), kind=_kind_of(left))
    if sign == "+" and Kind.NUMERAL in kinds:
        raise NotPlain("It joins text, which is not arithmetic.")
    if sign not in _OPERATORS:
        raise NotPlain(f"It uses “{sign}” in a way that spreadsheets have no formula for.")
    symbol, level, work_out = _OPERATORS[sign]
    # A spreadsheet takes 2^3^2 from the left, and JavaScript from the right.
    text = f"{left.within(level + (level is Level.POWER))}{symbol}{right.within(level + 1)}"
    term = Term(text, _attempt(work_out, left.value, right.value), level, left.is_rough or right.is_rough)
    return replace(
        function("TRUNC", term) if sign == "/" and Kind.BIGINT in kinds else term, kind=_kind_of(left)
    )


def negative(term: Term) -> Term:
    return Term(f"-{term.within(Level.ATOM)}", -term.value, Level.SUM, term.noisy, _kind_of(term))


def choice(condition: Term, then: Term, otherwise: Term) -> Term:
    chosen = then if condition.value else otherwise
    return replace(chosen, text=f"IF({condition.text},{then.text},{otherwise.text})", level=Level.ATOM)


def to_places(term: Term, places: Term) -> Term:
    """Both `toFixed` and ROUND take a half away from zero."""
    return replace(function("ROUND", term, places), noisy=False)


def to_figures(term: Term, figures: Term) -> Term:
    decade = function("INT", function("LOG10", function("ABS", term)))
    rounded = to_places(term, binary("-", binary("-", figures, number("1")), decade))
    return choice(_comparison("==", replace(term, noisy=False), number("0")), number("0"), rounded)


def call(name: str, arguments: Sequence[Term | Span]) -> Term:
    """A function of `Math`, or of the library that programs have."""
    own = name.removeprefix("Math.")
    if own in _OF_MANY and arguments:
        return function(_OF_MANY[own], *arguments)
    terms = [each for each in arguments if isinstance(each, Term)]
    match own, terms if len(terms) == len(arguments) else []:
        case "round", [term, *places]:
            return to_places(_steadied(term), places[0] if places else number("0"))
        case "roundSignificant", [term, figures]:
            return to_figures(term, figures)
        case "pow", [base, index]:
            return binary("**", base, index)
        case "cbrt", [term]:
            size = binary("**", function("ABS", term), binary("/", number("1"), number("3")))
            return binary("*", function("SIGN", term), size)
        case "log2", [term]:
            return replace(function("LOG", term, number("2")), noisy=True)
        case "atan2", [y, x]:
            return function("ATAN2", x, y)
        case "hypot", [_, *_]:
            return function("SQRT", function("SUMSQ", *terms))
        case "Number" | "parseFloat" | "Number.parseFloat", [term]:
            return replace(term, kind=Kind.NUMBER)
        case "BigInt", [term]:
            return replace(term, kind=Kind.BIGINT)
        case _, [term, *_] if own in _TO_WHOLE:
            return _whole(_TO_WHOLE[own], _steadied(term))
        case _, [term, *_] if own in _OF_ONE:
            return function(_OF_ONE[own], term)
        case _, [total, taken] if own in _OF_TWO:
            return function(_OF_TWO[own], total, taken)
    raise NotPlain(f"It uses “{own}”, which spreadsheets have no formula for.")


def function(name: str, *arguments: Term | Span) -> Term:
    """A spreadsheet's own function."""
    terms = [term for each in arguments for term in (each.items if isinstance(each, Span) else [each])]
    listed = ",".join(each.text for each in arguments)
    if sum(each.text.count(",") + 1 if isinstance(each, Span) else 1 for each in arguments) > _MOST_ARGUMENTS:
        raise NotPlain(f"One of its steps takes more than the {_MOST_ARGUMENTS} values that a formula can.")
    value = _attempt(_FUNCTIONS[name], *(term.value for term in terms))
    return Term(f"{name}({listed})", value, noisy=any(term.is_rough for term in terms))


def _kind_of(term: Term) -> Kind:
    return Kind.BIGINT if term.kind is Kind.BIGINT else Kind.NUMBER


def _steadied(term: Term) -> Term:
    return to_places(term, number(str(_STEADY_PLACES))) if term.noisy else term


def _whole(name: str, term: Term) -> Term:
    return replace(function(name, term), noisy=False)


def _remainder(left: Term, right: Term) -> Term:
    """It has the sign of what is divided, where MOD has the sign of the divisor."""
    if left.is_rough or right.is_rough:
        return binary("-", left, binary("*", right, _whole("TRUNC", _steadied(binary("/", left, right)))))
    return binary("*", function("SIGN", left), function("MOD", function("ABS", left), function("ABS", right)))


def _comparison(sign: str, left: Term, right: Term) -> Term:
    symbol, holds = _COMPARISONS[sign]
    left, right = _steadied(left), _steadied(right)
    text = f"{left.within(Level.SUM)}{symbol}{right.within(Level.SUM)}"
    return Term(text, _attempt(holds, left.value, right.value), Level.COMPARISON, kind=Kind.TRUTH)


def _attempt(work_out: Callable[..., float], *values: float) -> float:
    try:
        result = float(work_out(*values)) if all(map(math.isfinite, values)) else math.nan
    except (ArithmeticError, ValueError):
        return math.nan
    return result if math.isfinite(result) else math.nan
