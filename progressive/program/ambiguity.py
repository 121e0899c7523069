"""Whether a program that has no `answer` leaves any doubt about which of its values is the result."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from tree_sitter import Node

from progressive.program.execution import Value
from progressive.program.steps import PlannedStep
from progressive.program.syntax import FUNCTIONS, numeral_of, text_of, walk

_NUMERAL = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
_LONGEST_NUMERAL = 400
# A name can raise a doubt, but never settles one.
_NAMES_A_CHECK = re.compile(r"check|verif|valid|confirm|sanity|proof|^test|^ok$", re.IGNORECASE)
_NAMES_A_RESULT = re.compile(r"result|solution|ans|\w*answer", re.IGNORECASE)

Ran = tuple[PlannedStep, Value | None]


def written_numerals(root: Node) -> list[str]:
    """The numbers that the program has in its own text, and so did not work out."""
    found: list[str] = []
    for node in walk(root):
        if node.type == "number" and "e" not in numeral_of(node):
            found.append(numeral_of(node))
        elif node.type == "string_fragment":
            found += [numeral.replace(",", "") for numeral in _NUMERAL.findall(text_of(node))]
    return [numeral for numeral in dict.fromkeys(found) if len(numeral) <= _LONGEST_NUMERAL]


def doubt_about(answer: Value, source: Mapping[str, Any], ran: Sequence[Ran], root: Node) -> str:
    """The reason, or nothing. `source` is where runtime/answer.js found the answer."""
    if source["kind"] == "answer":
        return ""
    named = [(step, value) for step, value in ran if step.name and value and not step.owner]
    if source["kind"] == "variable":
        return _several_results(named, root) or _ends_in_check(named, root)
    for step, value in ran[source["after"] :]:
        is_around = step.is_loop and step.line <= (source.get("line") or 0)
        if (step, value) in named and step.name != "answer" and not (is_around or _is_same(value, answer)):
            return f"It goes on to work out {step.name}."
    if not ran or not _is_same(ran[-1][1], answer):
        return ""
    last = ran[-1][0]
    if (
        not last.name
        and named
        and _is_same(named[-1][1], answer)
        and _NAMES_A_CHECK.search(named[-1][0].name)
    ):
        last = named[-1][0]
    # What is printed was singled out, unless it only tests the working.
    is_test = not last.name and (source["kind"] == "expression" or _is_verdict(answer))
    if not last.owner and (is_test or _NAMES_A_CHECK.search(last.name)):
        return _ends_in_check([*named, *([] if last.name else ran[-1:])], root)
    return ""


def _is_same(value: Value | None, other: Value | None) -> bool:
    if value is None or other is None:
        return False
    return value.text == other.text or (value.rational is not None and value.rational == other.rational)


def _is_verdict(value: Value) -> bool:
    """True, "OK", or a list of zeros."""
    return not value.decimal and value.text != "0" and not re.search("[1-9]", value.text)


def _several_results(named: Sequence[Ran], root: Node) -> str:
    """The last variable is the result only if all the working leads to it."""
    if not named:
        return ""
    last = named[-1][0]
    mentions = ("identifier", "shorthand_property_identifier")
    last_use = {text_of(node): node.start_byte for node in walk(root) if node.type in mentions}
    in_functions = {
        text_of(node) for function in walk(root) if function.type in FUNCTIONS for node in walk(function)
    }
    final = {name: step for step, _ in named for name in step.sets}
    loose = [
        name
        for name, step in final.items()
        if name in last.sets
        or not (step.is_given or name in in_functions or last_use.get(name, 0) >= step.end)
    ]
    return f"It works out {' and '.join(loose[-3:])}." if len(loose) > 1 else ""


def _ends_in_check(steps: Sequence[Ran], root: Node) -> str:
    """A check undoes or tests the working: it gives back an earlier number, zero, or a verdict."""
    if not steps:
        return ""
    last, value = steps[-1]
    earlier = [(step, found) for step, found in steps[:-1] if step.name != last.name]
    worked = [(step, found) for step, found in earlier if not step.is_given and "[" not in step.name]
    if value is None or not worked or _is_same(value, worked[-1][1]):
        return ""
    number = Value(value.text.rpartition(" = ")[2]).rational
    known = {Fraction(0), *map(Fraction, written_numerals(root))}
    is_check = (
        _is_verdict(value)
        or (number is not None and abs(number) in known)
        or any(_is_same(value, found) for _, found in earlier)
        or _NAMES_A_CHECK.search(last.name)
        or any(_NAMES_A_RESULT.fullmatch(step.name) for step, _ in worked)
    )
    return f"{last.name or 'Its last line'} may only be a check of {worked[-1][0].name}." if is_check else ""
