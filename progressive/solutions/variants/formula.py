"""Works out a program that is plain arithmetic, a thousand times faster than V8 starts.

This only sifts candidate givens, and shows what happens inside a step. V8 computes all that is kept.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from tree_sitter import Node

from progressive.marking.rounding import round_to
from progressive.program.syntax import DECLARATIONS, bare, callee_of, field, parts, text_of
from progressive.solutions.variants.copies import Literal

_MOST_BITS = 4096


def _power(base: Fraction, index: Fraction) -> Fraction:
    size = max(base.numerator.bit_length(), base.denominator.bit_length()) * abs(index)
    if index.denominator != 1 or size > _MOST_BITS:
        raise ArithmeticError
    return base ** int(index)


def _root(value: Fraction) -> Fraction:
    root = Fraction(math.isqrt(abs(value.numerator)), math.isqrt(value.denominator))
    if root * root != value:
        raise ArithmeticError
    return root


_OPERATIONS: dict[str, Callable[..., Fraction | int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": lambda a, b: a - b * math.trunc(a / b),
    "**": _power,
    "negative": operator.neg,
    "Math.pow": _power,
    "Math.sqrt": _root,
    "Math.abs": abs,
    "Math.floor": math.floor,
    "Math.ceil": math.ceil,
    "Math.round": lambda value: round_to(value, 0),
    "Math.min": min,
    "Math.max": max,
}


class NotPlain(Exception):
    pass


class Formula:
    """The program as a list of operations, each on the results of earlier ones."""

    def __init__(self, root: Node, literals: list[Literal]) -> None:
        """Raises `NotPlain`."""
        self._literals = {literal.start: literal for literal in literals}
        self._names: dict[str, int] = {}
        self.operations: list[Literal | tuple[str, list[int]]] = []
        for statement in parts(root):
            if statement.type in DECLARATIONS:
                for declarator in parts(statement):
                    self._names[text_of(field(declarator, "name"))] = self._read(
                        declarator.child_by_field_name("value")
                    )
            elif not text_of(statement).startswith("console."):
                raise NotPlain

    def results(self, values: dict[Literal, Fraction]) -> list[Fraction] | None:
        """Every operation's result, with some literals replaced. None where one has no exact result."""
        results: list[Fraction] = []
        try:
            for operation in self.operations:
                if isinstance(operation, Literal):
                    results.append(values.get(operation, operation.value))
                    continue
                result = Fraction(_OPERATIONS[operation[0]](*(results[place] for place in operation[1])))
                if max(result.numerator.bit_length(), result.denominator.bit_length()) > _MOST_BITS:
                    return None
                results.append(result)
        except (ArithmeticError, TypeError):
            return None
        return results

    def _read(self, expression: Node | None) -> int:
        if expression is None:
            raise NotPlain
        node = bare(expression)
        if node.type == "identifier" and text_of(node) in self._names:
            return self._names[text_of(node)]
        if node.type == "number" and node.start_byte in self._literals and not text_of(node).endswith("n"):
            self.operations.append(self._literals[node.start_byte])
            return len(self.operations) - 1
        name, arguments = callee_of(node), parts(node)
        if name:
            arguments = parts(field(node, "arguments"))
        elif node.type == "binary_expression":
            name = text_of(field(node, "operator"))
        elif node.type == "unary_expression" and text_of(field(node, "operator")) == "-":
            name = "negative"
        if name not in _OPERATIONS:
            raise NotPlain
        self.operations.append((name, [self._read(argument) for argument in arguments]))
        return len(self.operations) - 1
