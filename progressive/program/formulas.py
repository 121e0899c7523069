"""The maths in an expression, as a tree whose operands are filled in once the program has run."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tree_sitter import Node

from progressive.program.execution import Value
from progressive.program.syntax import FUNCTIONS, bare, callee_of, field, numeral_of, parts, text_of

ARITHMETIC = ("+", "-", "*", "/", "%", "**")
COMPARISONS = ("<", "<=", ">", ">=", "===", "==", "!==", "!=")
_CONVERSIONS = ("Number", "parseFloat", "Number.parseFloat")
_TAKE_LISTS = ("sum", "mean", "median", "mode", "variance", "standardDeviation", "gcd", "lcm")
_TAKES_ONE = re.compile(r"Math\.(round|floor|ceil|trunc|abs|sqrt|cbrt|exp|log\d*|a?(sin|cos|tan))")
_TOTAL = re.compile(r"\((\w+),(\w+)\)=>(?:\1\+\2|\2\+\1)")


@dataclass(frozen=True)
class Operand:
    """A value that V8 recorded."""

    value: Value
    is_number: bool = False
    is_bigint: bool = False
    items: tuple["Operand", ...] | None = None


@dataclass(frozen=True)
class Formula:
    """`operation` is an operator, a function's name, or one of the kinds that `FormulaReader` names.

    `slot` is where V8 records the value of a part that only it can work out.
    """

    operation: str
    arguments: tuple["Formula", ...] = ()
    slot: int | None = None
    value: Value | None = None
    is_bigint: bool = False


class FormulaReader:
    def __init__(self, own_names: set[str], record: Callable[[Node], int]) -> None:
        """`record` arranges for V8 to record an expression's value, and gives the slot."""
        self._own_names = own_names
        self._record = record

    def read(self, node: Node) -> Formula | None:
        """None for a lone number, variable or anything else that has no working to show."""
        node = bare(node)
        return None if node.type == "number" else self._compound(node)

    def operand(self, node: Node) -> Formula:
        node = bare(node)
        if node.type == "number" and not text_of(node).endswith("n"):
            numeral = numeral_of(node)
            return Formula(
                "number", value=Value(numeral, latex=re.sub(r"e\+?(.*)", r" \\times 10^{\1}", numeral))
            )
        if node.type == "spread_element":
            return Formula("spread", slot=self._record(parts(node)[0]))
        return self._compound(node) or Formula("recorded", slot=self._record(node))

    def _compound(self, node: Node) -> Formula | None:
        match node.type:
            case "binary_expression":
                operator = field(node, "operator").type
                if operator in (*ARITHMETIC, *COMPARISONS, "&&", "||"):
                    return Formula(
                        operator, (self.operand(field(node, "left")), self.operand(field(node, "right")))
                    )
            case "unary_expression" if field(node, "operator").type == "-":
                return Formula("negative", (self.operand(field(node, "argument")),))
            case "ternary_expression":
                branches = (
                    self.operand(field(node, "consequence")),
                    self.operand(field(node, "alternative")),
                )
                return Formula("choice", branches, slot=self._record(field(node, "condition")))
            case "call_expression" if callee_of(node) and "?." not in callee_of(node):
                return self._call(node)
        return None

    def _call(self, node: Node) -> Formula | None:
        callee, name = field(node, "function"), callee_of(node)
        given = parts(field(node, "arguments"))
        if callee.type == "member_expression" and not name.startswith(("Math.", "Number.")):
            method, owner = text_of(field(callee, "property")), field(callee, "object")
            if method in ("toFixed", "toPrecision") and len(given) == 1:
                return Formula(method, (self.operand(owner), self.operand(given[0])), slot=self._record(node))
            code = ["".join(text_of(argument).split()) for argument in given]
            if method == "reduce" and code and _TOTAL.fullmatch(code[0]) and code[1:] in ([], ["0"]):
                return Formula("sum", (Formula("spread", slot=self._record(owner)),), slot=self._record(node))
            return None
        if not given or not re.fullmatch(r"[\w.]+", name) or any(part.type in FUNCTIONS for part in given):
            return None
        is_own = name.partition(".")[0] in self._own_names
        if name in _CONVERSIONS and not is_own and bare(given[0]).type == "call_expression":
            return self._compound(bare(given[0]))
        if _TAKES_ONE.fullmatch(name) and not is_own:
            # JavaScript ignores the 2 in Math.floor(x, 2).
            given = given[:1]
        arguments = tuple(self.operand(argument) for argument in given)
        return Formula(f"own {name}" if is_own else name, arguments, slot=self._record(node))


def filled(formula: Formula, operands: Mapping[int, Operand]) -> Formula | None:
    """The formula with numbers for all its operands, or None if any was something else."""
    recorded = None if formula.slot is None else operands.get(formula.slot)
    match formula.operation:
        case "number":
            return formula
        case "recorded":
            return _as_number(recorded)
        case "choice":
            if recorded is None or recorded.value.text not in ("true", "false"):
                return None
            return filled(formula.arguments[recorded.value.text == "false"], operands)
    arguments: list[Formula | None] = []
    for argument in formula.arguments:
        listed = None if argument.slot is None else operands.get(argument.slot)
        takes_lists = formula.operation in _TAKE_LISTS and argument.operation == "recorded"
        if listed and listed.items and (takes_lists or argument.operation == "spread"):
            arguments += map(_as_number, listed.items)
        else:
            arguments.append(None if argument.operation == "spread" else filled(argument, operands))
    known = tuple(argument for argument in arguments if argument)
    result = _as_number(recorded)
    if len(known) < len(arguments):
        return result
    if formula.operation == "+" and any(part.operation in ("toFixed", "toPrecision") for part in known):
        # These give text, which + joins.
        return None
    if recorded:
        return Formula(
            formula.operation, known, value=result.value if result else None, is_bigint=recorded.is_bigint
        )
    whole = Formula(formula.operation, known, is_bigint=known[0].is_bigint if known else False)
    return Formula("trunc", (whole,), is_bigint=True) if whole.is_bigint and whole.operation == "/" else whole


def _as_number(operand: Operand | None) -> Formula | None:
    if operand is None or not operand.is_number:
        return None
    return Formula("number", value=operand.value, is_bigint=operand.is_bigint)
