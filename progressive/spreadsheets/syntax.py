"""A formula's tree. The engine's own parser gives no positions or reasons, and reads no semicolons."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from progressive.limits import FORMULA_CHARS, FORMULA_NESTING
from progressive.program.execution import ErrorKind
from progressive.spreadsheets.addresses import Area
from progressive.spreadsheets.tokens import BadFormula, Token, Type, tokens_of

COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
_PRECEDENCE = {
    **dict.fromkeys(COMPARISONS, 1),
    "&": 2,
    "+": 3,
    "-": 3,
    "*": 4,
    "/": 4,
    "^": 5,
    "%": 6,
    ":": 8,
}
# Above a power's: in a spreadsheet -2^2 is 4.
_SIGN_PRECEDENCE = 7
_DEEPEST_TREE = 3 * FORMULA_NESTING


class Form(Enum):
    NUMBER = auto()
    TEXT = auto()
    BOOLEAN = auto()
    ERROR = auto()
    REFERENCE = auto()
    NAME = auto()
    LIST = auto()
    OMITTED = auto()
    CALL = auto()
    OPERATION = auto()


@dataclass(frozen=True)
class Node:
    """`code` is its text, tidied. `name` is its function or operator. `A1+A2+A3` is one node."""

    form: Form
    code: str
    position: int
    name: str = ""
    children: tuple["Node", ...] = ()

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @property
    def area(self) -> Area:
        return Area.of(self.code)

    @property
    def text(self) -> str:
        return self.code[1:-1].replace('""', '"')

    @property
    def is_computed(self) -> bool:
        return self.form in (Form.CALL, Form.OPERATION)

    def walk(self) -> Iterator["Node"]:
        """Inner nodes come first."""
        for child in self.children:
            yield from child.walk()
        yield self

    def areas(self) -> list[Area]:
        return [node.area for node in self.walk() if node.form is Form.REFERENCE]

    def calls(self, *names: str) -> bool:
        return any(node.form is Form.CALL and node.name in names for node in self.walk())


def parse(typed: str) -> Node:
    """Raises `BadFormula`."""
    if len(typed) > FORMULA_CHARS:
        raise BadFormula(
            f"The formula has more than {FORMULA_CHARS:,} characters, which is the limit. Shorten it.",
            FORMULA_CHARS,
            ErrorKind.TOO_LONG,
        )
    return _Parser(tokens_of(typed)).formula()


def is_readable(typed: str) -> bool:
    try:
        parse(typed)
    except BadFormula:
        return False
    return True


def tidy(typed: str) -> str:
    """In capitals, with commas and no spaces. One that cannot be read stays as it was typed."""
    if not is_readable(typed):
        return typed.strip()
    tidied = "=" + "".join(token.text for token in tokens_of(typed))
    return tidied if len(tidied) <= FORMULA_CHARS else typed.strip()


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._at = 0
        self._nesting = 0

    def formula(self) -> Node:
        if self._tokens[0].type is Type.END:
            raise BadFormula("The formula is empty. Write one such as =SUM(B2:B6).", 0)
        node = self._expression(0)
        if self._next.type is not Type.END:
            raise self._unexpected()
        return node

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self, *signs: str) -> bool:
        taken = self._next.type is Type.SIGN and self._next.text in signs
        self._at += taken
        return taken

    def _node(self, form: Form, start: int, name: str = "", children: tuple[Node, ...] = ()) -> Node:
        code = "".join(token.text for token in self._tokens[start : self._at])
        node = Node(form, code, self._tokens[start].position, name, children)
        if node.depth > _DEEPEST_TREE:
            raise self._too_deep()
        return node

    def _expression(self, above: int) -> Node:
        start = self._at
        node = self._operand()
        while _PRECEDENCE.get(sign := self._next.text, 0) > above:
            operands = [node]
            self._take(sign)
            if sign != "%":
                operands.append(self._expression(_PRECEDENCE[sign]))
            while sign in "+*&" and self._take(sign):
                operands.append(self._expression(_PRECEDENCE[sign]))
            node = self._node(Form.OPERATION, start, sign, tuple(operands))
        return node

    def _operand(self) -> Node:
        self._nesting += 1
        if self._nesting > FORMULA_NESTING + 1:
            raise self._too_deep()
        node = self._bare_operand()
        self._nesting -= 1
        return node

    def _bare_operand(self) -> Node:
        start, token = self._at, self._next
        if self._take("+"):
            return self._expression(_SIGN_PRECEDENCE)
        if self._take("-"):
            inner = self._expression(_SIGN_PRECEDENCE)
            if inner.form is Form.NUMBER and self._at == start + 2:
                return self._node(Form.NUMBER, start)
            return self._node(Form.OPERATION, start, "-", (inner,))
        if self._take("("):
            inner = self._expression(0)
            self._close(")", token)
            return inner
        if self._take("{"):
            return self._list(start)
        if token.type in (Type.SIGN, Type.END):
            where = f"before {token.text}" if token.text else "at the end"
            raise BadFormula(
                f"A value is missing {where}. Add a number, a cell or a function.", token.position
            )
        self._at += 1
        if token.type is Type.CALL:
            return self._node(Form.CALL, start, token.text[:-1], self._arguments(token))
        if token.type is Type.NUMBER and not math.isfinite(float(token.text)):
            raise BadFormula(
                "This number is too large for a spreadsheet. Write a smaller one.", token.position
            )
        return self._node(Form.BOOLEAN if token.text in ("TRUE", "FALSE") else Form[token.type.name], start)

    def _arguments(self, opening: Token) -> tuple[Node, ...]:
        if self._take(")"):
            return ()
        arguments: list[Node] = []
        while not arguments or self._take(","):
            is_omitted = self._next.text in (",", ")")
            arguments.append(self._node(Form.OMITTED, self._at) if is_omitted else self._expression(0))
        self._close(")", opening)
        return tuple(arguments)

    def _list(self, start: int) -> Node:
        items: list[Node] = []
        while not items or self._take(",", ";"):
            items.append(item := self._expression(0))
            if item.form not in (Form.NUMBER, Form.TEXT, Form.BOOLEAN):
                raise BadFormula(
                    "A list in braces holds only numbers and text, as in {1,2,3}.", item.position
                )
        self._close("}", self._tokens[start])
        return self._node(Form.LIST, start, children=tuple(items))

    def _close(self, sign: str, opening: Token) -> None:
        if self._next.type is Type.END:
            raise BadFormula(f"The bracket {opening.text} is never closed. Add {sign}.", opening.position)
        if not self._take(sign):
            raise self._unexpected()

    def _unexpected(self) -> BadFormula:
        token, before = self._next, self._tokens[self._at - 1]
        if token.text in (")", "}"):
            message = f"This {token.text} closes no bracket. Remove it, or add the one that opens it."
        elif token.text in (",", ";"):
            message = "A comma or a semicolon belongs between a function's values. Check the brackets."
        elif token.text in ("AND", "OR", "AND(", "OR("):
            message = f"{token.text.rstrip('(')} is a function. Write it as {token.text.rstrip('(')}(a, b)."
        else:
            message = (
                f"Something is missing between {before.text[:40]} and {token.text[:40]}. "
                "Add a sign such as *, a comma, or quotation marks around text."
            )
        return BadFormula(message, token.position)

    def _too_deep(self) -> BadFormula:
        return BadFormula(
            f"The formula nests more than {FORMULA_NESTING} levels deep, which is the limit. Simplify it.",
            self._next.position,
        )
