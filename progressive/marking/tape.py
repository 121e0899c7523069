"""The state that the scanner's rules share."""

import re
from dataclasses import replace
from typing import NamedTuple

from progressive.marking import units
from progressive.marking.cleaning import Source
from progressive.marking.syntax import Hints, Kind, Node, Unit
from progressive.marking.verdicts import Unreadable

ENDS_OPERAND = {"NUMBER", "NAME", "CLOSE", "POSTFIX", "END", "SCALE"}
SEPARATORS = {"", "COMMA", "AND", "OR", "RELATION", "COLON", "SET_OPERATOR"}


class Lexeme(NamedTuple):
    token: str
    node: Node


class Tape:
    """The text, how far it has been read, and the tokens so far."""

    def __init__(self, source: Source, hints: Hints) -> None:
        self.text, self.origins, self.hints = source.text, source.origins, hints
        self.index = 0
        self.lexemes: list[Lexeme] = []
        self.open: list[tuple[str, bool]] = []  # each open bracket, and whether commas in it group digits
        self.currency: tuple[str, int] | None = None  # a sign waiting for its amount to end, and its depth

    @property
    def last(self) -> str:
        return self.lexemes[-1].token if self.lexemes else ""

    def unreadable(self, message: str) -> Unreadable:
        return Unreadable(message, self.origins[self.index])

    def emit(self, token: str, node: Node | str, end: int) -> bool:
        if token in SEPARATORS or (token == "CLOSE" and self.currency and len(self.open) < self.currency[1]):
            self.end_money()
        position = self.origins[self.index]
        if isinstance(node, str):
            named = (
                Kind.NAMED_SET
                if node in ("ℝ", "∅")
                else Kind.CONSTANT
                if node in ("π", "∞", "e", "i")
                else None
            )
            node = Node(named or Kind.SYMBOL, (), node, position)
        elif position:
            node = replace(node, position=position)
        if token in ("AND", "OR") and self.last == "COMMA":
            self.lexemes.pop()
        self.lexemes.append(Lexeme(token, node))
        self.index = end
        return True

    def end_money(self) -> None:
        if self.currency:
            unit = Unit(((units.NAMES[self.currency[0]], 1),), sign=self.currency[0])
            self.currency = None
            self.emit("UNIT", Node(Kind.MEASURE, unit=unit), self.index)

    def join_amounts(self) -> None:
        """Read "2 hours and 5 minutes" as one amount."""
        if self.hints.is_list or self.last not in ("AND", "COMMA") or len(self.lexemes) < 2:
            return
        larger = self.lexemes[-2].node.unit
        smaller = re.match(r"\d+ ?([a-z¢]+)", self.text[self.index :])
        if larger and larger.powers and smaller:
            subdivision = units.SUBDIVISIONS.get(larger.powers[0][0])
            if subdivision and subdivision == units.unit_name(smaller[1]):
                self.lexemes.pop()
