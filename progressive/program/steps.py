"""Splits a program into steps, and places the hooks that record their values."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from tree_sitter import Node

from progressive.program.formulas import ARITHMETIC, Formula, FormulaReader
from progressive.program.rewrite import Hooks
from progressive.program.syntax import (
    ALGEBRA,
    ASSIGNMENTS,
    DECLARATIONS,
    FUNCTIONS,
    LOOPS,
    bare,
    bound_names,
    callee_of,
    declared_names,
    field,
    line_of,
    parts,
    text_of,
    walk,
)
from progressive.program.wording import comment_on, spelt_out

_MUTATORS = frozenset({"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "add", "set"})
_WORKS_OUT = frozenset({"binary_expression", "call_expression", "ternary_expression", "subscript_expression"})
_DEFINITIONS = frozenset({"function_declaration", "generator_function_declaration", "class_declaration"})


@dataclass(frozen=True)
class PlannedStep:
    line: int
    code: str
    comment: str
    label: str
    name: str = ""
    formula: Formula | None = None
    is_algebra: bool = False
    is_loop: bool = False
    # The number of the function that the step is in, and of the function that it defines; 0 for none.
    owner: int = 0
    defines: int = 0
    # The variables that it sets, whether it only writes a value down, and the byte at which it ends.
    sets: tuple[str, ...] = ()
    is_given: bool = False
    end: int = 0


class Plan:
    """Statements that run at most once are steps: those at the top level, in the branch of an `if` that is
    taken, and in a function that is called once. A loop is one step."""

    def __init__(self, root: Node, hooks: Hooks) -> None:
        self.steps: list[PlannedStep] = []
        self.uncalled_function = ""
        self._hooks = hooks
        self._runtime = hooks.runtime
        self._slots = self._functions = self._owner = 0
        self._own_names = declared_names(root)
        self._formulas = FormulaReader(self._own_names, self._record)
        self._mentions = Counter(text_of(node) for node in walk(root) if node.type == "identifier")
        self._definitions = {
            text_of(field(node, "name")): node for node in parts(root) if node.type == "function_declaration"
        }
        self._variables: dict[int, str] = {}
        self._root = root
        for statement in parts(root):
            self._statement(statement)
        self._find_results()

    @property
    def prologue(self) -> str:
        variables = {} if self.uncalled_function else self._variables
        readers = ",".join(f"{step}:()=>{name}" for step, name in variables.items())
        return f"{self._runtime}.watch(()=>answer,{{{readers}}});"

    def _record(self, node: Node) -> int:
        self._slots += 1
        self._hooks.pass_through(node, "operand", self._slots, self._owner)
        return self._slots

    def _add(self, statement: Node, label: str, name: str = "", code: str = "", **details: Any) -> int:
        step = PlannedStep(
            line_of(statement),
            code or text_of(statement),
            comment_on(statement, label),
            label,
            name,
            owner=self._owner,
            sets=tuple(dict.fromkeys(self._changed_in(statement) or filter(None, name.split(", ")))),
            end=statement.end_byte,
            **details,
        )
        self.steps.append(step)
        return len(self.steps) - 1

    def _computed(self, statement: Node, value: Node, label: str, name: str = "", code: str = "") -> int:
        """A step whose value is that of an expression."""
        callee = callee_of(bare(value))
        is_algebra = callee in ALGEBRA and callee not in self._own_names
        is_given = not any(node.type in _WORKS_OUT for node in walk(value))
        formula = None if is_algebra else self._formulas.read(value)
        step = self._add(
            statement, label, name, code, formula=formula, is_algebra=is_algebra, is_given=is_given
        )
        self._hooks.pass_through(value, "step", step, self._owner)
        return step

    def _afterwards(self, statement: Node, step: int, name: str) -> None:
        """Record what a statement leaves in a variable."""
        hook = f";{self._runtime}.stepAfter({step},{self._owner},()=>{name or 'void 0'});"
        is_scoped = statement.type in _DEFINITIONS or statement.type in DECLARATIONS
        self._hooks.surround(statement, *(("", hook) if is_scoped else ("{", hook + "}")))
        self._offer(step, name)

    def _offer(self, step: int, name: str) -> None:
        if name and self._owner == 0:
            self._variables[step] = name

    def _statement(self, node: Node) -> None:
        if node.type in DECLARATIONS:
            self._declaration(node)
        elif node.type == "expression_statement":
            self._expression(node, bare(parts(node)[0]))
        elif node.type in _DEFINITIONS:
            self._definition(node, text_of(field(node, "name")), node)
        elif node.type == "return_statement" and parts(node):
            self._called_at_once(parts(node)[0])
            if bare(parts(node)[0]).type != "identifier":
                self._computed(node, parts(node)[0], "Result")
        elif node.type == "if_statement":
            condition = parts(field(node, "condition"))[0]
            self._computed(node, condition, "Check the condition", code=f"if ({text_of(condition)})")
            for branch in parts(node)[1:]:
                self._statement(branch)
        elif node.type in (
            "statement_block",
            "else_clause",
            "try_statement",
            "finally_clause",
            "catch_clause",
        ):
            for inner in parts(node):
                self._statement(inner)
        elif node.type in LOOPS or node.type in ("switch_statement", "labeled_statement"):
            name = self._changed_by(node)
            step = self._add(node, spelt_out(name) or "Repeat", name, is_loop=node.type in LOOPS)
            if node.type in LOOPS:
                self._hooks.surround(field(node, "body"), f"{{{self._runtime}.turn({step});", "}")
            self._afterwards(node, step, name)

    def _declaration(self, node: Node) -> None:
        declarators = parts(node)
        for declarator in declarators:
            value, names = declarator.child_by_field_name("value"), bound_names(field(declarator, "name"))
            if value is None or not names:
                continue
            if bare(value).type in FUNCTIONS or bare(value).type == "class":
                self._definition(node, names[0], bare(value))
                continue
            self._called_at_once(value)
            # With several declarators, each is a step on its own line, and the first has the comment.
            place = node if declarator == declarators[0] else declarator
            code = text_of(declarator) if len(declarators) > 1 else ""
            label = ", ".join(map(spelt_out, names))
            self._offer(self._computed(place, value, label, ", ".join(names), code), names[-1])

    def _definition(self, statement: Node, name: str, function: Node) -> None:
        number = self._open(function) if self._mentions[name] == 2 else 0
        label = f"Define how to work out “{spelt_out(name).lower()}”"
        self._afterwards(statement, self._add(statement, label, name, defines=number), "")

    def _open(self, function: Node) -> int:
        """Make steps of a function's statements. They are dropped if it turns out to be called again."""
        if function.type not in FUNCTIONS or field(function, "body").type != "statement_block":
            return 0
        body = field(function, "body")
        self._functions += 1
        outer, self._owner = self._owner, self._functions
        number = self._owner
        statements = parts(body)
        enter = f"{self._runtime}.enter({number});"
        if statements and parts(statements[0]) and parts(statements[0])[0].type == "string":
            self._hooks.surround(statements[0], "", enter)
        else:
            self._hooks.opening[body.id] = enter
        self._statement(body)
        self._owner = outer
        return number

    def _called_at_once(self, expression: Node) -> None:
        if bare(expression).type == "call_expression":
            self._open(bare(field(bare(expression), "function")))

    def _expression(self, statement: Node, node: Node) -> None:
        self._called_at_once(node)
        if node.type in ASSIGNMENTS:
            self._assignment(statement, node)
        elif callee_of(node).startswith("console."):
            for argument in parts(field(node, "arguments")):
                for calculation in calculations_in(argument):
                    self._called_at_once(calculation)
                    self._computed(statement, calculation, "Result")
        elif name := self._changed_by(node):
            self._afterwards(statement, self._add(statement, spelt_out(name), name), name)
        elif node.type not in ("string", "identifier"):
            self._computed(statement, node, "Result")

    def _assignment(self, statement: Node, node: Node) -> None:
        target, value = bare(field(node, "left")), field(node, "right")
        name = ", ".join(bound_names(target)) or text_of(target)
        if bare(value).type in FUNCTIONS:
            self._definition(statement, name, bare(value))
            return
        if node.type == "assignment_expression":
            self._called_at_once(value)
            step = self._computed(statement, value, spelt_out(name), name)
        else:
            operator = field(node, "operator").type[:-1]
            formula = None
            if operator in ARITHMETIC:
                formula = Formula(operator, (self._formulas.operand(target), self._formulas.operand(value)))
            step = self._add(statement, spelt_out(name), name, formula=formula)
            self._hooks.pass_through(node, "step", step, self._owner)
        self._offer(step, next(iter(_variables_of(target)), ""))

    def _changed_in(self, statement: Node) -> list[str]:
        """The outer variables that a statement changes."""
        code = [statement]
        if callee_of(statement) in self._definitions:
            code.append(self._definitions[callee_of(statement)])
        changed: list[str] = []
        for part in code:
            local = declared_names(part)
            changed += [name for node in walk(part) for name in _changed_variables(node) if name not in local]
        return changed

    def _changed_by(self, statement: Node) -> str:
        """Of the outer variables that a statement changes, the one that the rest of the program uses."""
        changed = self._changed_in(statement)
        if len(set(changed)) > 1:
            for node in walk(self._root):
                if (
                    node.start_byte >= statement.end_byte
                    and node.type == "identifier"
                    and text_of(node) in changed
                ):
                    return "answer" if "answer" in changed else text_of(node)
        return "answer" if "answer" in changed else changed[-1] if changed else ""

    def _find_results(self) -> None:
        """Hook what can stand in for a missing `answer`."""
        root = self._root
        for node in walk(root, skip=FUNCTIONS):
            if node.type == "return_statement" and parts(node):
                self._hooks.pass_through(parts(node)[0], "returned")
        if self._mentions["answer"]:
            for node in walk(root):
                is_answer = node.type == "variable_declarator" and field(node, "name").text == b"answer"
                if is_answer and (value := node.child_by_field_name("value")):
                    self._hooks.surround(value, f" {self._runtime}.innerAnswer(()=>answer,(", "))")
        statements = [node for node in parts(root) if node.type != "empty_statement"]
        if statements and statements[-1].type == "function_declaration":
            name = text_of(field(statements[-1], "name"))
            self.uncalled_function = name if self._mentions[name] == 1 else ""
        statements = [node for node in statements if node.type not in _DEFINITIONS]
        for statement in statements:
            self._keep_expression(statement, is_last=statement == statements[-1])

    def _keep_expression(self, statement: Node, is_last: bool) -> None:
        if statement.type == "expression_statement":
            node = bare(parts(statement)[0])
            has_effect = node.type in ASSIGNMENTS or callee_of(node).startswith("console.")
            if has_effect or text_of(node)[1:-1] == "use strict":
                return
            if _changed_variables(node) or not (is_last or node.type not in ("call_expression", "string")):
                return
            # A call that changes a variable and gives nothing leaves that variable as the result.
            self._hooks.pass_through(node, "definedExpression" if self._changed_by(node) else "expression")
        elif is_last and statement.type in (
            "if_statement",
            "else_clause",
            "statement_block",
            "try_statement",
        ):
            inner = parts(statement)
            for branch in inner[-1:] if statement.type == "statement_block" else inner:
                self._keep_expression(branch, is_last)


def calculations_in(logged: Node) -> list[Node]:
    """What a logged value works out, apart from the words around it."""
    node = bare(logged)
    if node.type in ("template_string", "template_substitution") or _joins_text(node):
        return [calculation for part in parts(node) for calculation in calculations_in(part)]
    is_calculation = node.type in ("binary_expression", "call_expression", "ternary_expression")
    return [node] if is_calculation else []


def _joins_text(node: Node) -> bool:
    if node.type != "binary_expression" or field(node, "operator").type != "+":
        return False
    return any(part.type in ("string", "template_string") or _joins_text(part) for part in parts(node))


def _variables_of(target: Node) -> list[str]:
    while target.type in ("member_expression", "subscript_expression"):
        target = bare(field(target, "object"))
    return bound_names(target)


def _changed_variables(node: Node) -> list[str]:
    if node.type in ASSIGNMENTS:
        return _variables_of(bare(field(node, "left")))
    if node.type == "update_expression":
        return _variables_of(bare(field(node, "argument")))
    if "." in callee_of(node) and callee_of(node).rpartition(".")[2] in _MUTATORS:
        return _variables_of(field(node, "function"))
    return []
