"""Turn typed text into a tree. The text is never evaluated as Python."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from progressive.limits import ANSWER_CHARS, ANSWER_NESTING
from progressive.marking import words
from progressive.marking.builder import Builder
from progressive.marking.cleaning import Source, clean
from progressive.marking.clock import read_time
from progressive.marking.letters import UnknownWord
from progressive.marking.scanner import scan
from progressive.marking.syntax import Hints, Kind, Node, Unit
from progressive.marking.tape import Lexeme
from progressive.marking.units import SUBDIVISIONS
from progressive.marking.verdicts import Unreadable

NO_HINTS = Hints()

_DEEPEST_TREE = 7 * ANSWER_NESTING  # one bracket may hold a sum of signed products of signed powers
_ROWS = re.compile(r"^[\[(]([^\[\]();]+(?:;[^\[\]();]+)+)[\])]$")
_LONE_SIGNS = frozenset("<>=≤≥≠")  # the answer to "Which sign goes in the box?"
_PLAIN_WORDS = re.compile(r"(?:[^\W_]|[ '\",;&.()\[\]!-])+")

_BUILDER = Builder()
# The commonest answers. The grammar would take a dozen steps for each token to call the same method.
SHORTCUTS: dict[tuple[str, ...], Callable[[list[Node]], Node]] = {
    ("NUMBER",): _BUILDER.leaf,
    ("SIGN", "NUMBER"): _BUILDER.signed,
    ("NUMBER", "UNIT"): _BUILDER.measure,
    ("NUMBER", "NAME"): _BUILDER.product,
    ("NUMBER", "DIVIDE", "NUMBER"): _BUILDER.divide,
    ("NUMBER", "COLON", "NUMBER"): _BUILDER.ratio,
    ("NAME", "RELATION", "NUMBER"): _BUILDER.statement,
}


@lru_cache(maxsize=512)  # a class's answers are all marked against the same keys
def parse(typed: str, hints: Hints = NO_HINTS, longest: int = ANSWER_CHARS) -> Node:
    """The tree of `typed`. Raises `Unreadable`."""
    if len(typed) > longest:
        raise Unreadable(f"An answer can have {longest:,} characters at most. Shorten it.", longest)
    source = clean(typed)
    if not source.text:
        raise Unreadable("Type an answer.", 0)
    if hints.is_code:
        return _parse_maths(source, hints)
    if source.text in _LONE_SIGNS:
        return Node(Kind.WORDS, text=source.text)
    hedge = words.HEDGE.search(source.text)
    if hedge and re.search(r"\d", source.text):
        raise words.Hedged("Give one definite answer.", source.origins[hedge.start()])
    drop_lead_in(source)
    source.substitute(words.CHANGE_OF, lambda match: f"{match[2]} {match[1]}")
    source.substitute(words.BELOW_ZERO, lambda match: f"-{match[1]}")
    if not hints.decimal_comma:
        source.substitute(_ROWS, _nested_rows)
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


def _nested_rows(match: re.Match[str]) -> str:
    """Write [1 2; 3 4] as [[1, 2], [3, 4]]."""
    rows = [row.split(",") if "," in row else row.split() for row in match[1].split(";")]
    if len(rows[0]) < 2 or len({len(row) for row in rows}) > 1 or re.search(r" [-+×/] ", match[1]):
        return match[0]
    return "[" + ", ".join(f"[{', '.join(cell.strip() for cell in row)}]" for row in rows) + "]"


def _parse_maths(source: Source, hints: Hints) -> Node:
    lexemes = scan(source, hints)
    if letters := _units_that_are_letters(lexemes):
        lexemes = scan(source, replace(hints, variables=hints.variables | letters))
    if build := SHORTCUTS.get(tuple(token for token, _ in lexemes)):
        return build([node for _, node in lexemes])
    _complete_last_unit(lexemes)
    try:
        tree: Node = _PARSER.parse(lexemes)  # type: ignore[assignment]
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
            shown = {"penny": "pence", "inch": "inches", "foot": "feet"}.get(smaller, f"{smaller}s")
            unit = Unit(((smaller, 1),), text=shown.replace("meter", "metre").replace("liter", "litre"))
            lexemes.append(Lexeme("UNIT", Node(Kind.MEASURE, unit=unit)))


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


_PARSER = Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer=_Scanned, transformer=_BUILDER)
