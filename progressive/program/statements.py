"""Splits a program into the statements whose comments a teacher can rewrite (PInG, step 1)."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from progressive.program.syntax import (
    ASSIGNMENTS,
    DECLARATIONS,
    LOOPS,
    bare,
    bound_names,
    callee_of,
    field,
    line_of,
    parse,
    parts,
    text_of,
)
from progressive.program.wording import comment_on, comments_above, spelt_out

_WRAPPERS = {"program", "statement_block", "else_clause", "try_statement", "catch_clause", "finally_clause"}


@dataclass(frozen=True)
class Statement:
    """`start` is where its code begins, and `cut` where its comment does. Both count bytes of UTF-8.

    The `code` of a loop, a condition or a function is its header. `quiet` marks one that works nothing out.
    """

    start: int
    cut: int
    line: int
    depth: int
    code: str
    words: str
    quiet: bool = False


def statements(program: str) -> list[Statement]:
    """A header comes before its body, and that before its else. What does not parse is split into lines."""
    root = parse(program)
    try:
        return list(_lines(program) if root.has_error else _within(root, 0))
    except RecursionError:
        return list(_lines(program))


def _within(node: Node, depth: int) -> Iterator[Statement]:
    if node.type in _WRAPPERS:
        for inner in parts(node):
            if inner.type not in {"identifier", "empty_statement"}:
                yield from _within(inner, depth)
        return
    declarators = parts(node) if node.type in DECLARATIONS else []
    for place in [node, *declarators[1:]]:
        bodies = list(_bodies(declarators[0] if declarators and place == node else place))
        end = bodies[0].start_byte if bodies else declarators[0].end_byte if declarators[1:] else None
        size = end - place.start_byte if end and end > place.start_byte else None
        label = _label(place)
        yield Statement(
            place.start_byte,
            next(iter(comments_above(place)), place).start_byte,
            line_of(place),
            depth,
            (place.text or b"")[:size].decode("utf-8").strip(),
            comment_on(place, label) or label,
            _is_quiet(place),
        )
        for body in bodies:
            yield from _within(body, depth + 1)


def _bodies(node: Node) -> Iterator[Node]:
    if node.type == "if_statement":
        yield from parts(node)[1:]
    elif node.type in LOOPS:
        yield field(node, "body")
    elif node.type == "switch_statement":
        for case in parts(field(node, "body")):
            yield from case.children_by_field_name("body")
    else:
        for part in parts(node):
            yield from [part] if part.type == "statement_block" else _bodies(part)


def _label(node: Node) -> str:
    if node.type in LOOPS:
        return "Repeat"
    if node.type in {"if_statement", "switch_statement"}:
        return "Check the condition"
    subject = bare(parts(node)[0]) if node.type in {*DECLARATIONS, "expression_statement"} else node
    roles = {**dict.fromkeys(ASSIGNMENTS, "left"), "update_expression": "argument"}
    target = subject.child_by_field_name(roles.get(subject.type, "name"))
    return ", ".join(map(spelt_out, bound_names(target) or [text_of(target)])) if target else "Result"


def _is_quiet(node: Node) -> bool:
    if node.type in DECLARATIONS:
        return not any(declarator.child_by_field_name("value") for declarator in parts(node))
    if node.type not in {"expression_statement", "return_statement"} or not parts(node):
        return node.type in {"break_statement", "continue_statement"}
    inner = bare(parts(node)[0])
    return inner.type in {"identifier", "string"} or callee_of(inner).startswith("console.")


def _lines(program: str) -> Iterator[Statement]:
    offset, comment_start = 0, 0
    comments: list[str] = []
    for number, line in enumerate(program.split("\n"), 1):
        code = line.strip()
        start = offset + len(line.encode()) - len(line.lstrip().encode())
        offset += len(line.encode()) + 1
        if code.startswith("//"):
            comment_start = comment_start if comments else start
            comments.append(code.lstrip("/ "))
        elif code.strip("{}();"):
            words = " ".join(comments) or f"Line {number}"
            yield Statement(start, comment_start if comments else start, number, 0, code, words)
            comments = []
        elif code:
            comments = []
