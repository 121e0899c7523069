"""Reads a program's expressions as terms."""

import re
from collections.abc import Callable
from dataclasses import replace

from tree_sitter import Node

from progressive.program.syntax import FUNCTIONS, LOOPS, bare, callee_of, field, parts, text_of
from progressive.workbooks import terms
from progressive.workbooks.terms import Kind, NotPlain, Span, Term

_TOTAL = re.compile(r"\(\((\w+),(\w+)\)=>(?:\1\+\2|\2\+\1)(?:,0)?\)")
_REASONS = {
    **dict.fromkeys(LOOPS, "It repeats steps in a loop, so they do not fit a fixed set of cells."),
    **dict.fromkeys(FUNCTIONS, "It defines a function of its own."),
    **dict.fromkeys(("if_statement", "switch_statement"), "It takes different steps for different numbers."),
    **dict.fromkeys(("string", "template_string"), "It works with algebra or text, and not only numbers."),
}


def not_plain(node: Node) -> NotPlain:
    return NotPlain(_REASONS.get(node.type, "One of its steps is more than arithmetic on numbers."))


class Reader:
    def __init__(self, literal: Callable[[Node], Term]) -> None:
        """`literal` gives the term for a number that is written in the program."""
        self._literal = literal
        self.variables: dict[str, Term | Span] = {}

    def term(self, node: Node) -> Term:
        found = self.read(node)
        if isinstance(found, Span):
            raise not_plain(node)
        return found

    def read(self, expression: Node) -> Term | Span:
        node = bare(expression)
        match node.type:
            case "number":
                kind = Kind.BIGINT if text_of(node).endswith("n") else Kind.NUMBER
                return replace(self._literal(node), kind=kind)
            case "identifier" if text_of(node) in self.variables:
                return self.variables[text_of(node)]
            case "binary_expression":
                left, right = self.term(field(node, "left")), self.term(field(node, "right"))
                return terms.binary(field(node, "operator").type, left, right)
            case "unary_expression":
                return self._unary(node)
            case "ternary_expression":
                roles = ("condition", "consequence", "alternative")
                return terms.choice(*(self.term(field(node, role)) for role in roles))
            case "array" if parts(node):
                items = tuple(map(self.term, parts(node)))
                return Span(",".join(item.text for item in items), items)
            case "spread_element":
                return self._list(parts(node)[0])
            case "member_expression" if text_of(node) in terms.CONSTANTS:
                return terms.CONSTANTS[text_of(node)]
            case "member_expression" if text_of(field(node, "property")) == "length":
                return replace(terms.function("COUNT", self._list(field(node, "object"))), noisy=False)
            case "subscript_expression" if (index := text_of(field(node, "index"))).isdecimal():
                for item in self._list(field(node, "object")).items[int(index) :]:
                    return item
            case "call_expression" if callee_of(node):
                return self._call(node)
        raise not_plain(node)

    def _list(self, node: Node) -> Span:
        found = self.read(node)
        if isinstance(found, Term):
            raise not_plain(node)
        return found

    def _unary(self, node: Node) -> Term:
        term = self.term(field(node, "argument"))
        match field(node, "operator").type:
            case "-":
                return terms.negative(term)
            case "+":
                return replace(term, kind=Kind.NUMBER)
            case "!":
                return replace(terms.function("NOT", term), kind=Kind.TRUTH)
        raise not_plain(node)

    def _call(self, node: Node) -> Term:
        callee, arguments = field(node, "function"), field(node, "arguments")
        if callee.type != "member_expression" or text_of(field(callee, "object")) in {"Math", "Number"}:
            return terms.call(callee_of(node), [self.read(each) for each in parts(arguments)])
        owner = field(callee, "object")
        match text_of(field(callee, "property")), parts(arguments):
            case "toFixed", given:
                places = self.term(given[0]) if given else terms.number("0")
                return replace(terms.to_places(self.term(owner), places), kind=Kind.NUMERAL)
            case "toPrecision", [figures]:
                return replace(terms.to_figures(self.term(owner), self.term(figures)), kind=Kind.NUMERAL)
            case "toString", []:
                return replace(self.term(owner), kind=Kind.NUMERAL)
            case "reduce", _ if _TOTAL.fullmatch("".join(text_of(arguments).split())):
                return terms.function("SUM", self._list(owner))
        raise not_plain(node)
