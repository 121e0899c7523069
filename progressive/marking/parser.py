"""Turn typed text into a tree. The text is never evaluated as Python."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from progressive.limits import ANSWER_CHARS, ANSWER_NESTING
from progressive.marking import words
from progressive.marking.cleaning import Source, clean
from progressive.marking.clock import read_time
from progressive.marking.scanner import Lexeme, UnknownWord, scan
from progressive.marking.syntax import Hints, Kind, Node, Unit, whole
from progressive.marking.units import SUBDIVISIONS
from progressive.marking.verdicts import Unreadable

NO_HINTS = Hints()

_DEEPEST_TREE = 5 * ANSWER_NESTING + 10  # a bracket may hold a sum of signed products of powers
_INTERVALS = ("()", "[]", "(]", "[)")
_PLAIN_WORDS = re.compile(r"(?:[^\W_]|[ '\",;&.()\[\]!-])+")


def parse(typed: str, hints: Hints = NO_HINTS, longest: int = ANSWER_CHARS) -> Node:
    """The tree of `typed`. Raises `Unreadable`."""
    if len(typed) > longest:
        raise Unreadable(f"An answer can have {longest:,} characters at most. Shorten it.", longest)
    source = clean(typed)
    if not source.text:
        raise Unreadable("Type an answer.", 0)
    if hints.is_code:
        return _parse_maths(source, hints)
    hedge = words.HEDGE.search(source.text)
    if hedge and re.search(r"\d", source.text):
        raise words.Hedged("Give one definite answer.", source.origins[hedge.start()])
    drop_lead_in(source)
    if not hints.variables and (time := read_time(source.text)):
        return time
    try:
        return _parse_maths(source, hints)
    except Unreadable as error:
        is_phrase = isinstance(error, UnknownWord) or re.fullmatch(r"[a-zA-Z ]{2,}", source.text)
        if is_phrase and _PLAIN_WORDS.fullmatch(source.text):
            return Node(Kind.WORDS, text=source.text, position=error.position)
        raise


def drop_lead_in(source: Source) -> None:
    """Remove "The answer is" and the like."""
    lead_in = words.LEAD_IN.match(source.text)
    if lead_in and 0 < lead_in.end() < len(source.text) and not words.CHANGES_MEANING.search(lead_in[0]):
        source.replace(0, lead_in.end(), "")


def _parse_maths(source: Source, hints: Hints) -> Node:
    lexemes = scan(source, hints)
    if letters := _units_that_are_letters(lexemes):
        lexemes = scan(source, replace(hints, variables=hints.variables | letters))
    _complete_last_unit(lexemes)
    try:
        tree: Node = _PARSER.parse(lexemes)  # type: ignore[arg-type, assignment]
    except UnexpectedToken as error:
        raise _explain(error.token, lexemes, source) from None
    level = [tree]
    for _ in range(_DEEPEST_TREE):
        if not (level := [child for node in level for child in node.children]):
            return tree
    raise Unreadable(f"An answer can be nested {ANSWER_NESTING} deep at most.", level[0].position)


def _units_that_are_letters(lexemes: list[Lexeme]) -> frozenset[str]:
    """In "2n + 5 m" the m is a variable like the n. In "x = 5 m" and "2x cm" there is a unit."""
    doubtful = [node.unit.text for _, node in lexemes if node.unit and node.unit.could_be_letters]
    letters = {text[0] for text in doubtful if not text[1:2].isalpha()}
    if not letters:
        return frozenset()
    tokens = ["", *(token for token, _ in lexemes), ""]
    for index, (token, node) in enumerate(lexemes):
        is_subject = "RELATION" in (tokens[index], tokens[index + 2]) and not {"NUMBER", "SIGN", "NAME"} & {
            tokens[index],
            tokens[index + 2],
        }
        if token == "NAME" and node.kind is Kind.SYMBOL and not is_subject:
            return frozenset(letters)
    return frozenset()


def _complete_last_unit(lexemes: list[Lexeme]) -> None:
    """Supply the minutes of "2 hours 30" and the inches of "5 ft 3"."""
    if len(lexemes) > 2 and lexemes[-1].token == "NUMBER" and (unit := lexemes[-2].node.unit):
        name = unit.powers[0][0] if len(unit.powers) == 1 else ""
        if name in SUBDIVISIONS and (len(lexemes[-1].node.text) == 2 or name == "foot"):
            smaller = SUBDIVISIONS[name]
            lexemes.append(Lexeme("UNIT", Node(Kind.MEASURE, unit=Unit(((smaller, 1),), text=smaller))))


def _explain(token: Token, lexemes: list[Lexeme], source: Source) -> Unreadable:
    if token.type != "$END":
        position = token.value.position
        if token.type == "CLOSE":
            return Unreadable("Something is missing before this bracket.", position)
        shown = re.match(r"\\?[a-zA-Z]+|[\d.]+|.", source.text[source.origins.index(position) :])
        return Unreadable(
            f"“{shown[0] if shown else ''}” was not expected here. Check what is next to it.", position
        )
    opened = []
    for kind, node in lexemes:
        if kind in ("OPEN", "BEGIN"):
            opened.append(node.position)
        elif kind in ("CLOSE", "END") and opened:
            opened.pop()
    if opened:
        return Unreadable("This bracket is never closed. Add its partner.", opened[-1])
    return Unreadable("The answer stops too soon. Finish it or remove the last sign.", source.origins[-1])


class _Scanned(Lexer):
    """Hands Lark the scanner's tokens, each with its node as its value."""

    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, lexemes: list[Lexeme]) -> Iterator[Token]:  # type: ignore[override]
        for kind, node in lexemes:
            token = Token(kind, "")
            token.value = node
            yield token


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


class _Builder(Transformer[Token, Node]):
    """One method for each rule of grammar.lark."""

    def leaf(self, items: list[Any]) -> Node:
        return _nodes(items)[0]

    def alternatives(self, items: list[Any]) -> Node:
        return _join(Kind.LIST, items[::2], "or")

    def listing(self, items: list[Any]) -> Node:
        return _join(Kind.LIST, items[::2], items[-2].value.text)

    def statement(self, items: list[Any]) -> Node:
        return _join(Kind.RELATION, items[::2], "".join(sign.value.text for sign in items[1::2]))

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


_PARSER = Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer=_Scanned, transformer=_Builder())
