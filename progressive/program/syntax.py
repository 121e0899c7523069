"""A program's syntax tree, and the few questions that every pass asks of it."""

import re
from collections.abc import Iterator
from decimal import Decimal

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

_LANGUAGE = Language(tree_sitter_javascript.language())
_MAY_RUN_ON = re.compile(r"[-+}][ \t]*(?://.*)?\n(?:\s|//.*\n)*[([`]")

FUNCTIONS = frozenset(
    {
        "arrow_function",
        "function_declaration",
        "function_expression",
        "generator_function",
        "generator_function_declaration",
        "method_definition",
    }
)
DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
ASSIGNMENTS = frozenset({"assignment_expression", "augmented_assignment_expression"})
LOOPS = frozenset({"for_statement", "for_in_statement", "while_statement", "do_statement"})
ALGEBRA = frozenset(
    """solve solveEquation solveSystem solveInequality simplify expand factor factorise factorize substitute
    subs evaluate differentiate derivative diff integrate integral""".split()  # noqa: SIM905
)


def normalise(program: str) -> str:
    """The same program, with lines that V8, tree-sitter and an editor all count alike."""
    program = program.encode("utf-8", "replace").decode("utf-8").removeprefix("\ufeff")
    program = program.replace("\r\n", "\n").replace("\r", "\n")
    if program.startswith("#!"):
        program = f"//{program[2:]}"
    return _with_implied_semicolons(program) if _MAY_RUN_ON.search(program) else program


def _with_implied_semicolons(program: str) -> str:
    """JavaScript ends a statement after `i++` or `() => {}` even if the next line opens a bracket.

    tree-sitter reads on, and takes the next line for a call or an index.
    """
    source = program.encode("utf-8")
    for _ in _MAY_RUN_ON.findall(program):
        for node in walk(_parse(source)):
            if node.type in ("call_expression", "subscript_expression"):
                head = node.children[0]
                if head.type in ("update_expression", "arrow_function") and _MAY_RUN_ON.match(
                    source[head.end_byte - 1 :].decode("utf-8", "replace")
                ):
                    source = source[: head.end_byte] + b";" + source[head.end_byte :]
                    break
        else:
            break
    return source.decode("utf-8")


def _parse(source: bytes) -> Node:
    return Parser(_LANGUAGE).parse(source).root_node


def parse(program: str) -> Node:
    return _parse(program.encode("utf-8"))


def text_of(node: Node) -> str:
    return (node.text or b"").decode("utf-8")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node, name: str) -> Node:
    """A child that the grammar guarantees."""
    child = node.child_by_field_name(name)
    assert child is not None, f"{node.type} has no {name}"
    return child


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def bare(node: Node) -> Node:
    """An expression without its brackets."""
    while node.type == "parenthesized_expression":
        node = parts(node)[0]
    return node


def walk(node: Node, skip: frozenset[str] = frozenset()) -> Iterator[Node]:
    """The node and all within it in source order, except what is within nodes of the types to `skip`."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if node.type not in skip:
            pending.extend(reversed(node.named_children))


def callee_of(node: Node) -> str:
    """`Math.sqrt` for `Math.sqrt(2)`, and nothing for what is not an ordinary call."""
    if node.type != "call_expression" or field(node, "arguments").type != "arguments":
        return ""
    return text_of(field(node, "function"))


def bound_names(pattern: Node) -> list[str]:
    """The variables that a name or a destructuring pattern stands for."""
    match pattern.type:
        case "identifier" | "shorthand_property_identifier_pattern":
            return [text_of(pattern)]
        case "assignment_pattern" | "object_assignment_pattern":
            return bound_names(field(pattern, "left"))
        case "pair_pattern":
            return bound_names(field(pattern, "value"))
        case "array_pattern" | "object_pattern" | "rest_pattern" | "formal_parameters":
            return [name for part in parts(pattern) for name in bound_names(part)]
    return []


def declared_names(root: Node) -> set[str]:
    """Every name that is declared anywhere within `root`."""
    names: set[str] = set()
    for node in walk(root):
        if node.type in FUNCTIONS or node.type in (
            "variable_declarator",
            "class_declaration",
            "catch_clause",
        ):
            for role in ("name", "parameter", "parameters"):
                if child := node.child_by_field_name(role):
                    names.update(bound_names(child))
        elif node.type == "for_in_statement" and node.child_by_field_name("kind"):
            names.update(bound_names(field(node, "left")))
    return names


def numeral_of(literal: Node) -> str:
    """A number literal as a decimal numeral, which may have an exponent."""
    text = text_of(literal).replace("_", "").removesuffix("n").lower()
    if text.startswith(("0x", "0o", "0b")):
        return str(Decimal(int(text, 0)))
    if re.fullmatch("0[0-7]+", text):
        return str(Decimal(int(text, 8)))
    return re.sub(r"\.(?!\d)", "", f"0{text}" if text.startswith(".") else text)
