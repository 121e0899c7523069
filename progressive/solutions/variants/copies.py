"""The numbers that are written in a program, and the ways in which one can be a copy of a given."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from tree_sitter import Node

from progressive.marking.numerals import LARGE_NUMBERS
from progressive.program.syntax import DECLARATIONS, callee_of, field, numeral_of, parts, text_of, walk
from progressive.solutions.numerals import Numeral, decimal_text

_IN_STRING = re.compile(rb"(?<![\w.])\d+(?:\.\d+)?")
_LONGEST = 400


@dataclass(frozen=True)
class Literal:
    """`start` and `end` count bytes. One that `is_named` is all that a variable is set to.

    One that `is_technical` says how to round, or picks an item of a list.
    """

    start: int
    end: int
    value: Fraction
    is_named: bool = False
    is_technical: bool = False


@dataclass(frozen=True)
class Form:
    """A given x is written in the program as `scale` × x + `shift`."""

    scale: Fraction = Fraction(1)
    shift: Fraction = Fraction(0)

    def of(self, value: Fraction) -> Fraction:
        return self.scale * value + self.shift


def literals_in(root: Node) -> list[Literal]:
    """Those in strings count too, since algebra is written there. What is only logged does not."""
    found = []
    for node in walk(root):
        text = text_of(node) if node.type in ("number", "string_fragment") else ""
        if not text or _is_logged_text(node):
            continue
        if node.type == "string_fragment":
            found += [
                Literal(
                    node.start_byte + match.start(),
                    node.start_byte + match.end(),
                    Fraction(match[0].decode()),
                )
                for match in _IN_STRING.finditer(text.encode())
                if len(match[0]) <= _LONGEST
            ]
        elif len(text) <= _LONGEST and not re.search(r"e[+-]?\d{4}", numeral_of(node)):
            is_named = node.parent is not None and node.parent.type == "variable_declarator"
            end = node.end_byte - text.endswith("n")
            found.append(
                Literal(
                    node.start_byte, end, Fraction(Decimal(numeral_of(node))), is_named, _is_technical(node)
                )
            )
    return found


def without_dead(literals: list[Literal], root: Node) -> list[Literal]:
    """Leave out those that are only stored in a variable, which the answer does not depend on."""
    declared = [d for node in parts(root) if node.type in DECLARATIONS for d in parts(node)]
    mentions = Counter(text_of(node) for node in walk(root) if node.type.endswith("identifier"))
    for declarator in reversed(declared if mentions["answer"] else declared[:-1]):
        name = text_of(field(declarator, "name"))
        if name != "answer" and mentions[name] == 1:
            mentions.subtract(text_of(node) for node in walk(declarator) if node.type.endswith("identifier"))
            literals = [
                lit for lit in literals if not declarator.start_byte <= lit.start < declarator.end_byte
            ]
    return literals


def forms_of(numeral: Numeral) -> list[Form]:
    """Itself; a percentage as a share or a multiplier; money in its other unit; "3 million" in full."""
    hundredth = Fraction(1, 100)
    forms = [Form()]
    if numeral.is_percentage:
        forms += [Form(hundredth), Form(hundredth, Fraction(1)), Form(-hundredth, Fraction(1))]
    elif re.match(r" ?(?:cents?|pence|p|¢)(?![a-z])", numeral.after):
        forms.append(Form(hundredth))
    elif numeral.is_money and numeral.places:
        forms.append(Form(Fraction(100)))
    if scale := re.match(rf" ({'|'.join(LARGE_NUMBERS)})\b", numeral.after):
        forms.append(Form(Fraction(LARGE_NUMBERS[scale[1]])))
    return forms


def rewritten(program: str, values: dict[Literal, Fraction]) -> str:
    source = program.encode()
    for literal in sorted(values, key=lambda literal: -literal.start):
        source = source[: literal.start] + decimal_text(values[literal]).encode() + source[literal.end :]
    return source.decode()


def list_lengths(root: Node) -> set[int]:
    """How many items each of the program's lists has, and how many terms each of its sums."""

    def terms(node: Node) -> int:
        count = 1
        while node.type == "binary_expression" and text_of(node.children[1]) == "+":
            count, node = count + 1, parts(node)[0]
        return count

    return {len(parts(node)) if node.type == "array" else terms(node) for node in walk(root)}


def _is_technical(number: Node) -> bool:
    outer = number.parent
    if outer is None or outer.parent is None or outer.type == "subscript_expression":
        return outer is not None and outer.type == "subscript_expression"
    if outer.type == "arguments":
        is_last = parts(outer)[-1] == number
        rounds = r".*\.to(?:Fixed|Precision)" + ("|round|roundSignificant" if len(parts(outer)) == 2 else "")
        return is_last and bool(re.fullmatch(rounds, callee_of(outer.parent), re.DOTALL))
    # Both hundreds of Math.round(x * 100) / 100.
    call = outer.parent.parent if outer.parent.type == "arguments" else None
    whole = call.parent if call else outer
    rounding = re.fullmatch(r"Math\.round\(.*\* ?(10+)\) ?/ ?\1", text_of(whole) if whole else "")
    return rounding is not None and rounding[1] == text_of(number) and parts(outer)[-1] == number


def _is_logged_text(node: Node) -> bool:
    outer = node.parent if node.type == "string_fragment" else None
    while outer and outer.type != "call_expression":
        outer = outer.parent
    return outer is not None and text_of(outer).startswith("console.")
