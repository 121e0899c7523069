"""Build the tree as the grammar's rules are matched."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from lark import Token, Transformer

from progressive.marking.syntax import Kind, Node, whole
from progressive.marking.verdicts import Unreadable

_INTERVALS = ("()", "[]", "(]", "[)")


def _nodes(items: list[Any]) -> list[Node]:
    return [item.value if isinstance(item, Token) else item for item in items]


def _join(kind: Kind, children: list[Node], text: str = "") -> Node:
    return Node(kind, tuple(children), text, children[0].position)


def _side_by_side(factors: list[Node]) -> Node:
    for left, right in pairwise(factors):
        first = right.children[0] if right.kind is Kind.POWER else right
        if first.kind in (Kind.NUMBER, Kind.MIXED) and left.kind is not Kind.BRACKETS:
            if left.kind is Kind.SYMBOL:
                raise Unreadable("Put the number before the letter, or use ^ for a power.", first.position)
            raise Unreadable(
                "Two numbers are side by side. Put a sign or a comma between them.", first.position
            )
    return factors[0] if len(factors) == 1 else _join(Kind.PRODUCT, factors)


def _apply(function: Node, arguments: list[Node]) -> Node:
    power, *base = function.children
    arguments = [*arguments, *base]
    allowed = {"log": (1, 2), "pow": (2,)}.get(function.text, (1,))
    if len(arguments) not in allowed:
        raise Unreadable(f"Check what is inside the brackets of {function.text}.", function.position)
    if function.text == "pow":
        return _join(Kind.POWER, [Node(Kind.BRACKETS, (arguments[0],), "()"), arguments[1]])
    call = replace(function, children=tuple(arguments))
    return call if power.value == 1 else _join(Kind.POWER, [call, power])


class Builder(Transformer[Token, Node]):
    """One method for each rule of grammar.lark."""

    def leaf(self, items: list[Any]) -> Node:
        return _nodes(items)[0]

    def alternatives(self, items: list[Any]) -> Node:
        return _join(Kind.LIST, items[::2], "or")

    def listing(self, items: list[Any]) -> Node:
        return _join(Kind.LIST, items[::2], items[-2].value.text)

    def statement(self, items: list[Any]) -> Node:
        return _join(Kind.RELATION, items[::2], "".join(sign.text for sign in _nodes(items[1::2])))

    def bound(self, items: list[Any]) -> Node:
        sign, side = _nodes(items)
        if sign.text in "=≈":
            return side
        return _join(Kind.RELATION, [Node(Kind.SYMBOL, position=sign.position), side], sign.text)

    def sets(self, items: list[Any]) -> Node:
        return _join(Kind.SETS, items[::2], items[1].value.text)

    def ratio(self, items: list[Any]) -> Node:
        return _join(Kind.RATIO, items[::2])

    def remainder(self, items: list[Any]) -> Node:
        return _join(Kind.REMAINDER, items[::2])

    def compound(self, items: list[Any]) -> Node:
        return _join(Kind.COMPOUND, items)

    def measure(self, items: list[Any]) -> Node:
        amount, suffix = _nodes(items)
        return replace(suffix, children=(amount,), position=amount.position)

    scaled = measure

    def sum(self, items: list[Any]) -> Node:
        terms = [self.signed(items[index : index + 2]) for index in range(1, len(items), 2)]
        return _join(Kind.SUM, [items[0], *terms])

    def signed(self, items: list[Any]) -> Node:
        sign, operand = _nodes(items)
        return Node(Kind.SIGNED, (operand,), sign.text, sign.position)

    def times(self, items: list[Any]) -> Node:
        left, _, right = items
        factors = left.children if left.kind is Kind.PRODUCT and left.text else (left,)
        return _join(Kind.PRODUCT, [*factors, right], "×")

    def divide(self, items: list[Any]) -> Node:
        top, sign, bottom = _nodes(items)
        if top.kind is Kind.SIGNED:
            return replace(top, children=(self.divide([top.children[0], sign, bottom]),))
        is_coefficient = top.kind is Kind.NUMBER and bottom.kind is Kind.PRODUCT and not bottom.text
        if is_coefficient and sign.text == "/" and bottom.children[0].kind is Kind.NUMBER:
            # 1/2x is half of x, although x/2y is x over 2y.
            return _join(
                Kind.PRODUCT, [_join(Kind.QUOTIENT, [top, bottom.children[0]], "/"), *bottom.children[1:]]
            )
        return _join(Kind.QUOTIENT, [top, bottom], sign.text)

    def product(self, items: list[Any]) -> Node:
        return _side_by_side(items)

    def application(self, items: list[Any]) -> Node:
        return _apply(items[0].value, [_side_by_side(items[1:])])

    def call(self, items: list[Any]) -> Node:
        return _apply(items[0].value, list(items[1].children))

    def power(self, items: list[Any]) -> Node:
        return _join(Kind.POWER, items[::2])

    def postfix(self, items: list[Any]) -> Node:
        operand, sign = _nodes(items)
        if sign.text == operand.text == "factorial":
            raise Unreadable("Use one ! for a factorial, and none otherwise.", sign.position)
        return _join(Kind.CALL, [operand], sign.text)

    def pair(self, items: list[Any]) -> Node:
        command, *arguments = _nodes(items)
        for argument in arguments:
            if not argument.is_group:
                raise Unreadable("One value belongs in these brackets.", argument.position)
        children = tuple(argument.children[0] for argument in arguments)
        if command.text == "binom":
            return Node(Kind.CALL, children, "binomial", command.position)
        return Node(Kind.QUOTIENT, children, "/", command.position)

    def root(self, items: list[Any]) -> Node:
        sign, radicand = _nodes(items)
        return Node(Kind.ROOT, (radicand, whole(int(sign.text))), position=sign.position)

    def row(self, items: list[Any]) -> Node:
        return _join(Kind.LIST, items[::2], ",")

    def matrix(self, items: list[Any]) -> Node:
        rows = items[1::2]
        for row in rows:
            if len(row.children) != len(rows[0].children):
                raise Unreadable("Each row of a matrix needs the same number of entries.", row.position)
        return _join(Kind.MATRIX, rows)

    def brackets(self, items: list[Any]) -> Node:
        opening, *inside, closing = _nodes(items)
        pair = opening.text + closing.text
        if inside and inside[0].kind is Kind.LIST and inside[0].text == ",":
            inside = list(inside[0].children)
        if pair == "||" and len(inside) == 1:
            return Node(Kind.CALL, tuple(inside), "abs", opening.position)
        if not inside and pair in ("{}", "[]"):
            return Node(Kind.NAMED_SET, (), "∅", opening.position)
        if not inside:
            raise Unreadable("These brackets are empty.", opening.position)
        if pair not in ("()", "[]", "{}", "⟨⟩") and not (pair in _INTERVALS and len(inside) == 2):
            raise Unreadable("This bracket does not match the one that it closes.", closing.position)
        return Node(Kind.BRACKETS, tuple(inside), pair, opening.position)
