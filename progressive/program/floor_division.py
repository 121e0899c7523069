"""Finds Python's `a // b`, which JavaScript runs as `a` and a comment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from progressive.program.syntax import ASSIGNMENTS, callee_of, field, parse, parts, text_of, walk

ADVICE = (
    "// starts a comment. To divide and round down, write Math.floor(a / b). "
    "If it is a comment, put ; before it."
)
_OPERANDS = frozenset(
    {
        "identifier",
        "number",
        "member_expression",
        "subscript_expression",
        "call_expression",
        "parenthesized_expression",
    }
)
_HAS_CONDITION = frozenset({"if_statement", "while_statement", "do_statement", "switch_statement"})


@dataclass(frozen=True)
class Suspect:
    """A comment that can be read as a divisor.

    In `7 * 2 // 14` it may only state the value of the `calculation` before it, which running will show.
    """

    comment: Node
    divisor: str
    calculation: Node | None


def suspects(root: Node) -> Iterator[Suspect]:
    """Each `//` that has a value before it on its line, and after it an expression of known names."""
    nodes = list(walk(root))
    names = {text_of(node) for node in nodes if node.type.endswith("identifier")} | {"Math"}
    operands = {node.end_byte: node for node in reversed(nodes) if node.type in _OPERANDS}
    source = root.text or b""
    for comment in nodes:
        if comment.type != "comment" or not text_of(comment).startswith("//"):
            continue
        before = source[: comment.start_byte - root.start_byte].rstrip(b" \t")
        operand = operands.get(root.start_byte + len(before))
        if operand is None or callee_of(operand).startswith("console."):
            continue
        if operand.parent and operand.parent.type in _HAS_CONDITION:
            continue
        divisor, whole = _first_expression(text_of(comment)[2:].removeprefix("=")), _whole(operand)
        if divisor != _target_of(whole) and _is_expression_of(divisor, names):
            may_state = whole.type in ("binary_expression", "call_expression")
            is_lone_number = re.fullmatch(r" +-?\d+(\.\d+)?\s*", text_of(comment)[2:])
            yield Suspect(comment, divisor, whole if may_state and is_lone_number else None)


def _first_expression(text: str) -> str:
    depth = 0
    for mark in re.finditer(r"[][(){};#]|//|/\*|,(?!\d{3})", text):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if depth < 0 or (depth == 0 and mark[0] not in ")]"):
            return text[: mark.start()].strip()
    return text.strip()


def _is_expression_of(text: str, names: set[str]) -> bool:
    root = parse(f"1 / {text}")
    if root.has_error or len(parts(root)) != 1:
        return False
    nodes = list(walk(root))
    called = {field(node, "function") for node in nodes if node.type == "call_expression"}
    return all(
        node.type not in ("sequence_expression", "regex")
        and (node.type != "identifier" or node in called or text_of(node) in names)
        for node in nodes
    )


def _whole(operand: Node) -> Node:
    """The calculation that ends with this operand."""
    while operand.parent and operand.parent.type in ("binary_expression", "unary_expression"):
        operand = operand.parent
    return operand


def _target_of(value: Node) -> str:
    """`const width = 5 // width` only names the variable again."""
    parent = value.parent
    is_stored = parent is not None and parent.type in (*ASSIGNMENTS, "variable_declarator")
    return text_of(parts(parent)[0]) if parent and is_stored else ""
