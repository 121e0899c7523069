"""Turns each operator into a call to the runtime, so that arithmetic is exact.

Line breaks stay where they were, so a line in V8's errors is a line of the program as it was written.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping

from tree_sitter import Node

from progressive.program import floor_division
from progressive.program.execution import ErrorKind, ProgramError
from progressive.program.syntax import (
    ALGEBRA,
    bare,
    callee_of,
    field,
    line_of,
    numeral_of,
    parts,
    text_of,
    walk,
)

_BINARY = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "%": "modulo",
    "**": "raise",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "shiftLeft",
    ">>": "shiftRight",
    ">>>": "shiftUnsigned",
    "<": "less",
    "<=": "atMost",
    ">": "greater",
    ">=": "atLeast",
    "===": "same",
    "!==": "notSame",
    "==": "equal",
    "!=": "notEqual",
    "instanceof": "instance",
}
_UNARY = {"-": "negate", "+": "positive", "~": "invert", "typeof": "type"}
_ENDS_IN_SEMICOLON = frozenset(
    {
        "expression_statement",
        "lexical_declaration",
        "variable_declaration",
        "return_statement",
        "throw_statement",
    }
)
_TESTS = ("if_statement", "while_statement", "do_statement", "for_statement", "ternary_expression")
_SECOND_ARGUMENT = {
    "Math.round": "To round to 2 decimal places, write round(x, 2).",
    "Math.log": "For a logarithm to base b, write Math.log(x) / Math.log(b).",
}
_MEMBERS = frozenset({"member_expression", "subscript_expression"})


class Refused(Exception):
    """Valid JavaScript that cannot be run exactly, or that surely does not mean what it says."""

    def __init__(self, message: str, node: Node) -> None:
        self.error = ProgramError(ErrorKind.SYNTAX, message, line_of(node))


class Hooks:
    """Code to put around nodes, and the name by which it reaches the runtime."""

    def __init__(self, program: str) -> None:
        self.runtime = "$exact"
        while self.runtime in program:
            self.runtime += "$"
        self._around: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
        self.opening: dict[int, str] = {}

    def surround(self, node: Node, before: str, after: str) -> None:
        """Later code goes outside earlier code."""
        self._around[node.id].append((before, after))

    def pass_through(self, expression: Node, hook: str, *arguments: object) -> None:
        """Hand the expression's value to a hook, which returns it."""
        listed = "".join(f"{argument!r}," for argument in arguments)
        self.surround(expression, f" {self.runtime}.{hook}({listed}(", "))")

    def has(self, node: Node) -> bool:
        return node.id in self._around

    def apply(self, node: Node, code: str) -> str:
        for before, after in self._around.get(node.id, ()):
            code = f"{before}{code}{after}"
        return code


class Rewriter:
    def __init__(self, program: str, root: Node, hooks: Hooks) -> None:
        self.constants: list[str] = []
        self._root = root
        nodes = list(walk(root))
        self._uses_algebra = any(
            node.type.endswith("identifier") and text_of(node) in ALGEBRA for node in nodes
        )
        # Following values into text, and testing for solutions, would only slow other programs down.
        self.writes_maths = self._uses_algebra or any(
            node.type == "string_fragment" and re.search(r"[²³^]|\*\*", text_of(node)) for node in nodes
        )
        self._source = program.encode("utf-8")
        self._hooks = hooks
        self._runtime = hooks.runtime
        self._rules: dict[str, Callable[[Node], str | None]] = {
            "async": self._asynchronous,
            "augmented_assignment_expression": self._compound_assignment,
            "binary_expression": self._binary,
            "call_expression": self._call_expression,
            "catch_clause": self._catch,
            "import": self._import,
            "member_expression": self._member,
            "new_expression": self._array_of_length,
            "number": self._number,
            "sequence_expression": self._sequence,
            "subscript_expression": self._subscript,
            "switch_case": self._compared_by_identity,
            "switch_statement": self._compared_by_identity,
            "template_string": self._template,
            "throw_statement": self._throw,
            "unary_expression": self._unary,
            "update_expression": self._update,
        }

    def program(self, prologue: str) -> str:
        """A function that takes the runtime and gives the program as a function."""
        root = self._root
        for suspect in floor_division.suspects(root):
            if suspect.calculation is None:
                raise Refused(floor_division.ADVICE, suspect.comment)
            line = line_of(suspect.comment)
            self._hooks.pass_through(
                suspect.calculation, "stated", suspect.divisor, line, floor_division.ADVICE
            )
        for node in walk(root) if self._uses_algebra else ():
            self._watch_test(node)
        statements = parts(root)
        is_strict = bool(statements) and text_of(statements[0]).rstrip(";")[1:-1] == "use strict"
        directive = '"use strict";' if is_strict else ""
        blank_lines = "\n" * root.start_point[0]
        return f"({self._runtime}=>function(){{{directive}{prologue}{blank_lines}{self._code(root)}\n}})"

    def _code(self, node: Node) -> str:
        kind = node.type
        rule = self._rules.get(kind)
        if rule is None and node.child_count == 0:
            return self._hooks.apply(node, text_of(node))
        code = (rule and rule(node)) or self._copy(node)
        if kind in _ENDS_IN_SEMICOLON and node.children[-1].type != ";":
            # The new code may be able to run on into the next line where the old could not.
            code += "\n;" if node.children[-1].type == "html_comment" else ";"
        return self._hooks.apply(node, code)

    def _copy(self, node: Node, changes: Mapping[int, str] = {}) -> str:
        """The node with its children rewritten, or replaced as `changes` says."""
        pieces = []
        position = node.start_byte
        for child in node.children:
            pieces.append(self._source[position : child.start_byte].decode("utf-8"))
            if child.type == "comment":
                pieces.append("\n" * text_of(child).count("\n") or " ")
            else:
                pieces.append(changes[child.id] if child.id in changes else self._code(child))
            position = child.end_byte
        pieces.append(self._source[position : node.end_byte].decode("utf-8"))
        if node.id in self._hooks.opening:
            pieces[1] += self._hooks.opening[node.id]
        return "".join(pieces)

    def _call(self, name: str, arguments: str) -> str:
        # The space keeps the call apart from a keyword, as in `return-x`.
        return f" {self._runtime}.{name}({arguments})"

    def _through(self, name: str, expression: Node) -> str:
        return self._call(name, f"({self._code(expression)})")

    def _number(self, node: Node) -> str | None:
        text = text_of(node)
        if text.endswith("n") or (len(text) < 16 and text.isdigit()):
            return None
        parent = node.parent
        is_key = parent and node in (parent.child_by_field_name(role) for role in ("key", "name", "property"))
        numeral = numeral_of(node)
        if re.search(r"e[+-]?0*[1-9]\d{6}", numeral):
            raise Refused(f"The number {text} has too many digits to work with.", node)
        self.constants.append(numeral)
        constant = f" {self._runtime}.constants[{len(self.constants) - 1}]"
        return f"[{constant}]" if is_key else constant

    def _binary(self, node: Node) -> str | None:
        operator = field(node, "operator")
        name = _BINARY.get(operator.type)
        return name and self._call(name, self._copy(node, {operator.id: ","}))

    def _unary(self, node: Node) -> str | None:
        operator, argument = field(node, "operator"), bare(field(node, "argument"))
        if operator.type not in _UNARY:
            return None
        code = self._copy(node, {operator.id: ""})
        if operator.type == "typeof" and argument.type == "identifier":
            code = f'typeof {text_of(argument)}==="undefined"?void 0:{code}'
        return self._call(_UNARY[operator.type], code)

    def _place(self, target: Node) -> tuple[str, str]:
        """Code that writes to the target, and code that then reads it without evaluating its parts again."""
        place = bare(target)
        if place.type not in _MEMBERS or field(place, "object").type == "super":
            write = read = self._copy(place)
        elif place.type == "member_expression":
            name = text_of(field(place, "property"))
            write = f"{self._call('hold', self._code(field(place, 'object')))}.{name}"
            read = f"{self._runtime}.held.{name}"
        else:
            held = f"{self._code(field(place, 'object'))},{self._through('key', field(place, 'index'))}"
            key = f"[{self._runtime}.heldKey]"
            write, read = self._call("hold", held) + key, f"{self._runtime}.held{key}"
        lost_lines = "\n" * (text_of(target).count("\n") - write.count("\n"))
        return write, self._hooks.apply(place, read.replace("\n", " ")) + lost_lines

    def _compound_assignment(self, node: Node) -> str | None:
        target, operator = field(node, "left"), field(node, "operator")
        name = _BINARY.get(operator.type[:-1])
        if name is None:
            return None
        write, read = self._place(target)
        return f"{write}={self._call(name, self._copy(node, {target.id: read, operator.id: ','}))}"

    def _update(self, node: Node) -> str:
        target, operator = field(node, "argument"), field(node, "operator")
        change, undo = ("increase", "decrease") if operator.type == "++" else ("decrease", "increase")
        write, read = self._place(target)
        assignment = f"{write}={self._call(change, self._copy(node, {target.id: read, operator.id: ''}))}"
        return self._call("itself" if operator.start_byte < target.start_byte else undo, assignment)

    def _inspected(self, node: Node) -> dict[int, str]:
        """Lets the runtime see when a program reads part of a string."""
        owner = field(node, "object")
        outermost = node
        while outermost.parent and outermost.parent.type in _MEMBERS:
            outermost = outermost.parent
        is_constructor = outermost.parent is not None and outermost.parent.type == "new_expression"
        if owner.type == "super" or is_constructor or "?." in text_of(owner):
            return {}
        return {owner.id: self._through("inspect", owner)}

    def _member(self, node: Node) -> str | None:
        return (
            self._copy(node, self._inspected(node)) if text_of(field(node, "property")) == "length" else None
        )

    def _subscript(self, node: Node) -> str:
        index = field(node, "index")
        return self._copy(node, {**self._inspected(node), index.id: self._through("key", index)})

    def _array_of_length(self, node: Node) -> None:
        """`Array(n)` goes by the type of `n`, so it must be given a native number."""
        callee = node.child_by_field_name("function") or field(node, "constructor")
        arguments = node.child_by_field_name("arguments")
        given = parts(arguments) if arguments and callee.text == b"Array" else []
        if len(given) == 1 and given[0].type != "spread_element":
            self._hooks.pass_through(given[0], "count")

    def _call_expression(self, node: Node) -> str | None:
        self._array_of_length(node)
        if (callee := callee_of(node)) in _SECOND_ARGUMENT and len(parts(field(node, "arguments"))) > 1:
            raise Refused(f"{callee} takes one number. {_SECOND_ARGUMENT[callee]}", node)
        if callee_of(node).endswith((".exec", ".test")):
            for text in parts(field(node, "arguments"))[:1]:
                if text.type != "spread_element":
                    self._hooks.pass_through(text, "inspect")
        return self._floor_of_quotient(node)

    def _floor_of_quotient(self, node: Node) -> str | None:
        """`Math.floor(a / b)` is common in long loops, and has no need of a fraction."""
        given = parts(field(node, "arguments")) if callee_of(node) == "Math.floor" else []
        if len(given) != 1 or given[0].type != "binary_expression" or "\n" in text_of(node):
            return None
        operator = field(given[0], "operator")
        if operator.type != "/" or self._hooks.has(given[0]):
            return None
        return self._call("floorOfQuotient", f"Math,{self._copy(given[0], {operator.id: ','})}")

    def _compared_by_identity(self, node: Node) -> str:
        value = field(node, "value")
        return self._copy(node, {value.id: f"({self._through('representative', value)})"})

    def _template(self, node: Node) -> str | None:
        is_tagged = node.parent is not None and node.parent.type == "call_expression"
        if is_tagged or not self.writes_maths:
            return None
        for part in parts(node):
            if part.type == "template_substitution":
                self._hooks.pass_through(parts(part)[0], "piece")
        return self._call("template", self._copy(node))

    def _watch_test(self, node: Node) -> None:
        """What `solve` gives is a list, which JavaScript takes as true whatever it holds."""
        operator = node.child_by_field_name("operator")
        sign = operator.type if operator else ""
        if node.type in _TESTS:
            tested = node.child_by_field_name("condition")
            if tested and tested.type != "empty_statement":
                self._hooks.pass_through(bare(tested), "truth")
        elif sign in ("!", "&&", "||"):
            self._hooks.pass_through(parts(node)[0], "truth")
        elif sign in ("&&=", "||=") and (name := parts(node)[0]).type == "identifier":
            self._hooks.surround(node, f" ({self._call('truth', text_of(name))},", ")")

    def _catch(self, node: Node) -> None:
        self._hooks.opening[field(node, "body").id] = f"{self._runtime}.caught();"

    def _throw(self, node: Node) -> None:
        self._hooks.pass_through(parts(node)[0], "thrown", line_of(node))

    def _sequence(self, node: Node) -> None:
        for left, right in zip(parts(node), parts(node)[1:], strict=False):
            around_comma = self._source[left.end_byte - 1 : right.start_byte + 4]
            if re.fullmatch(rb"\d,\d{3}\D?", around_comma):
                raise Refused("Write numbers without commas: 1250000, not 1,250,000.", right)

    def _asynchronous(self, node: Node) -> None:
        raise Refused("async and await are not available. Use ordinary functions.", node)

    def _import(self, node: Node) -> None:
        raise Refused("Nothing can be imported. Use plain JavaScript.", node)
